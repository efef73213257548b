# A uniform flow, which must stay as it is.
problem:
  name: uniform
io:
  save_dir: ../runs/uniform
time:
  tend: 1
  dt_output: 0.5
grid:
  i_size: 32
  j_size: 32
domain:
  periodic: {x: true, y: true}
eos:
  gm: 1.4
uniform:
  velocity: [1, 0.5, 0]
