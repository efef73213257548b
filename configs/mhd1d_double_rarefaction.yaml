# Einfeldt's two rarefactions, across a magnetic field.
problem:
  name: mhd1d_shock_tube
io:
  save_dir: ../runs/mhd1d_double_rarefaction
time:
  tend: 0.16
  dt_output: 0.16
grid:
  i_size: 400
domain:
  periodic: {x: false}
eos:
  gm: 1.4
shock_tube:
  rol: 1
  vvl: -2
  prl: 0.45
  ror: 1
  vvr: 2
  prr: 0.45
  position: 0.5
  bm: 0
  bpl: 0.5
  bpr: 0.5
