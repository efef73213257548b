# Leblanc's tube: a pressure ratio of a billion.
problem:
  name: hd1d_shock_tube
io:
  save_dir: ../runs/hd1d_leblanc
time:
  tend: 6
  dt_output: 6
grid:
  i_size: 900
  x_max: 9
domain:
  periodic: {x: false}
eos:
  gm: 1.6666666666666667
shock_tube:
  rol: 1
  vvl: 0
  prl: 0.06666666666666667
  ror: 1.0e-3
  vvr: 0
  prr: 6.666666666666667e-11
  position: 3
