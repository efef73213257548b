# A blast wave, which the magnetic field channels along a diagonal.
problem:
  name: mhd3d_blast
io:
  save_dir: ../runs/mhd3d_blast
time:
  tend: 0.2
  dt_output: 0.05
grid:
  i_size: 64
  j_size: 64
  k_size: 64
domain:
  periodic: {x: true, y: true, z: true}
eos:
  gm: 1.6666666666666667
blast:
  inner_pressure: 10
  pressure: 0.1
  field: [0.7071067811865476, 0.7071067811865476, 0]
