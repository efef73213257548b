# A magnetised vortex (Balsara 2004) that crosses the box once and returns unchanged.
problem:
  name: mhd2d_magnetic_vortex
io:
  save_dir: ../runs/mhd2d_magnetic_vortex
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
  gm: 1.6666666666666667
