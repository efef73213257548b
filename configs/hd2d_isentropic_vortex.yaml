# A vortex (Yee et al. 1999) that crosses the box once and returns unchanged.
problem:
  name: hd2d_isentropic_vortex
io:
  save_dir: ../runs/hd2d_isentropic_vortex
time:
  tend: 20
  dt_output: 5
grid:
  i_size: 128
  j_size: 128
  x_min: -10
  x_max: 10
  y_min: -10
  y_max: 10
domain:
  periodic: {x: true, y: true}
eos:
  gm: 1.4
