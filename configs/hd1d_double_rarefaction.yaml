# Einfeldt's two rarefactions, which leave a near vacuum.
problem:
  name: hd1d_shock_tube
io:
  save_dir: ../runs/hd1d_double_rarefaction
time:
  tend: 0.15
  dt_output: 0.15
grid:
  i_size: 400
domain:
  periodic: {x: false}
eos:
  gm: 1.4
shock_tube:
  rol: 1
  vvl: -2
  prl: 0.4
  ror: 1
  vvr: 2
  prr: 0.4
  position: 0.5
