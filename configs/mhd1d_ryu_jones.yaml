# Test 2a of Ryu & Jones (1995, ApJ 442, 228), with all seven waves.
problem:
  name: mhd1d_shock_tube
io:
  save_dir: ../runs/mhd1d_ryu_jones
time:
  tend: 0.2
  dt_output: 0.2
grid:
  i_size: 512
  x_min: -0.5
  x_max: 0.5
domain:
  periodic: {x: false}
eos:
  gm: 1.6666666666666667
shock_tube:
  rol: 1.08
  vvl: 1.2
  prl: 0.95
  ror: 1
  vvr: 0
  prr: 1
  position: 0
  vpl: 0.01
  vql: 0.5
  # These are 2, 3.6, 4, 2 and 2 in Gaussian units.
  bm: 0.5641895835477563
  bpl: 1.0155412503859613
  bpr: 1.1283791670955126
  bql: 0.5641895835477563
  bqr: 0.5641895835477563
