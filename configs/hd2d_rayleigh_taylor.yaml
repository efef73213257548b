# Heavy gas sinks into light gas in mushroom-shaped fingers.
problem:
  name: hd2d_rayleigh_taylor
io:
  save_dir: ../runs/hd2d_rayleigh_taylor
time:
  tend: 20
  dt_output: 1
grid:
  i_size: 96
  j_size: 288
  x_min: -0.25
  x_max: 0.25
  y_min: -0.75
  y_max: 0.75
domain:
  periodic: {x: true, y: false}
eos:
  gm: 1.4
rayleigh_taylor:
  ro_upper: 2
  ro_lower: 1
  pr0: 2.5
  g_grav: 0.1
  v_amp: 1.0e-3
