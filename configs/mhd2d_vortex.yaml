# The Orszag-Tang vortex: shocks form and cross, and a current sheet appears at the centre.
problem:
  name: mhd2d_vortex
io:
  save_dir: ../runs/mhd2d_vortex
time:
  tend: 0.5
  dt_output: 0.05
grid:
  i_size: 256
  j_size: 256
domain:
  periodic: {x: true, y: true}
eos:
  gm: 1.6666666666666667
