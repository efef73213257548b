# Toro's third test: a pressure ratio of 100,000.
problem:
  name: hd1d_shock_tube
io:
  save_dir: ../runs/hd1d_strong_shock
time:
  tend: 0.012
  dt_output: 0.012
grid:
  i_size: 400
domain:
  periodic: {x: false}
eos:
  gm: 1.4
shock_tube:
  rol: 1
  vvl: 0
  prl: 1000
  ror: 1
  vvr: 0
  prr: 0.01
  position: 0.5
