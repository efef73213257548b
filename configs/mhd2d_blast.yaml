# A blast at β = 0.2, in a diagonal field.
problem:
  name: mhd3d_blast
io:
  save_dir: ../runs/mhd2d_blast
time:
  tend: 0.2
  dt_output: 0.05
grid:
  i_size: 200
  j_size: 300
  x_min: -0.5
  x_max: 0.5
  y_min: -0.75
  y_max: 0.75
domain:
  periodic: {x: true, y: true}
eos:
  gm: 1.6666666666666667
blast:
  inner_pressure: 10
  pressure: 0.1
  field: [0.7071067811865476, 0.7071067811865476, 0]
