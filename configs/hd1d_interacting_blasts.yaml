# Two blast waves between walls (Woodward & Colella 1984).
problem:
  name: hd1d_interacting_blasts
io:
  save_dir: ../runs/hd1d_interacting_blasts
time:
  tend: 0.038
  dt_output: 0.038
grid:
  i_size: 400
domain:
  periodic: {x: false}
eos:
  gm: 1.4
