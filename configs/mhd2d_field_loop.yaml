# A weak field loop crosses the box twice (Gardiner & Stone 2005, JCP 205, 509).
problem:
  name: mhd2d_field_loop
io:
  save_dir: ../runs/mhd2d_field_loop
time:
  tend: 2
  dt_output: 0.1
grid:
  i_size: 128
  j_size: 64
  x_min: -1
  x_max: 1
  y_min: -0.5
  y_max: 0.5
domain:
  periodic: {x: true, y: true}
eos:
  gm: 1.6666666666666667
