# A sharp shear layer rolls up into billows, which then merge.
problem:
  name: hd2d_kelvin_helmholtz
io:
  save_dir: ../runs/hd2d_kelvin_helmholtz
time:
  tend: 2
  dt_output: 0.1
grid:
  i_size: 512
  j_size: 512
  x_min: -0.5
  x_max: 0.5
  y_min: -0.5
  y_max: 0.5
domain:
  periodic: {x: true, y: false}
eos:
  gm: 1.4
kelvin_helmholtz:
  ro_upper: 1
  ro_lower: 2
  pr: 2.5
  v_amp: 1.0e-3
