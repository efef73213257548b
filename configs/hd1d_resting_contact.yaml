# Toro's fifth test: a strong shock, seen from its contact.
problem:
  name: hd1d_shock_tube
io:
  save_dir: ../runs/hd1d_resting_contact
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
  vvl: -19.59745
  prl: 1000
  ror: 1
  vvr: -19.59745
  prr: 0.01
  position: 0.8
