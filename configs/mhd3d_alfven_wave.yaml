# An oblique Alfvén wave of wavelength 1. After one period the exact state is the initial one.
problem:
  name: mhd3d_alfven_wave
io:
  save_dir: ../runs/mhd3d_alfven_wave
time:
  tend: 1
  dt_output: 1
grid:
  i_size: 64
  j_size: 32
  k_size: 32
  x_max: 3
  y_max: 1.5
  z_max: 1.5
domain:
  periodic: {x: true, y: true, z: true}
eos:
  gm: 1.6666666666666667
alfven_wave:
  amplitude: 0.1
  pressure: 0.1
