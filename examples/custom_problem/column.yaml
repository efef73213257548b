time:
  tend: 8
  dt_output: 1
grid:
  k_size: 256
  z_max: 10
domain:
  periodic: {z: false}
eos:
  gm: 1.6666666666666667
column:
  shake: 0.1
