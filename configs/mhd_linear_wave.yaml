# One period of a fast wave (Stone et al. 2008, ApJS 178, 137).
problem:
  name: mhd_linear_wave
io:
  save_dir: ../runs/mhd_linear_wave
time:
  tend: 0.5
  dt_output: 0.5
grid:
  i_size: 64
domain:
  periodic: {x: true, y: true, z: true}
eos:
  gm: 1.6666666666666667
linear_wave:
  kind: fast
