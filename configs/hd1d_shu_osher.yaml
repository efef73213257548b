# A Mach 3 shock runs into a density wave (Shu & Osher 1989, JCP 83, 32).
problem:
  name: hd1d_shu_osher
io:
  save_dir: ../runs/hd1d_shu_osher
time:
  tend: 0.47
  dt_output: 0.47
grid:
  i_size: 400
  x_min: -1
  x_max: 1
domain:
  periodic: {x: false}
eos:
  gm: 1.4
