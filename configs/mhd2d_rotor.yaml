# A dense spinning disc winds up the field (Tóth 2000, JCP 161, 605).
problem:
  name: mhd2d_rotor
io:
  save_dir: ../runs/mhd2d_rotor
time:
  tend: 0.15
  dt_output: 0.05
grid:
  i_size: 256
  j_size: 256
  x_min: -0.5
  x_max: 0.5
  y_min: -0.5
  y_max: 0.5
domain:
  periodic: {x: false, y: false}
eos:
  gm: 1.4
