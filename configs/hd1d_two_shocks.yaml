# Toro's fourth test: two strong shocks collide.
problem:
  name: hd1d_shock_tube
io:
  save_dir: ../runs/hd1d_two_shocks
time:
  tend: 0.035
  dt_output: 0.035
grid:
  i_size: 400
domain:
  periodic: {x: false}
eos:
  gm: 1.4
shock_tube:
  rol: 5.99924
  vvl: 19.5975
  prl: 460.894
  ror: 5.99242
  vvr: -6.19633
  prr: 46.095
  position: 0.4
