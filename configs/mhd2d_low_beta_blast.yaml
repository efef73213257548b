# The blast of Balsara & Spicer (1999), at β = 2.5e-4.
problem:
  name: mhd3d_blast
io:
  save_dir: ../runs/mhd2d_low_beta_blast
time:
  tend: 0.01
  dt_output: 0.0025
grid:
  i_size: 256
  j_size: 256
  x_min: -0.5
  x_max: 0.5
  y_min: -0.5
  y_max: 0.5
domain:
  periodic: {x: true, y: true}
eos:
  gm: 1.4
blast:
  inner_pressure: 1000
  pressure: 0.1
  field: [28.209479177387816, 0, 0]  # 100 in Gaussian units
