# Sod's shock tube. At the end the contact is at 0.6855 and the shock at 0.8504.
problem:
  name: hd1d_shock_tube
io:
  save_dir: ../runs/hd1d_shock_tube
time:
  tend: 0.2
  dt_output: 0.01
grid:
  i_size: 128
domain:
  periodic: {x: false}
eos:
  gm: 1.4
shock_tube:
  rol: 1
  prl: 1
  vvl: 0
  ror: 0.125
  prr: 0.1
  vvr: 0
