# Toro's first test: a rarefaction through a sonic point.
problem:
  name: hd1d_shock_tube
io:
  save_dir: ../runs/hd1d_sonic_fan
time:
  tend: 0.2
  dt_output: 0.2
grid:
  i_size: 400
domain:
  periodic: {x: false}
eos:
  gm: 1.4
shock_tube:
  rol: 1
  vvl: 0.75
  prl: 1
  ror: 0.125
  vvr: 0
  prr: 0.1
  position: 0.3
