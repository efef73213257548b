# The shock tube of Brio and Wu (1988, JCP 75, 400).
problem:
  name: mhd1d_shock_tube
io:
  save_dir: ../runs/mhd1d_shock_tube
time:
  tend: 0.1
  dt_output: 0.01
grid:
  i_size: 512
domain:
  periodic: {x: false}
eos:
  gm: 2
shock_tube:
  bm: 0.75
  bpl: 1
  bpr: -1
