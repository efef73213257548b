# Smooth Kelvin-Helmholtz layers (Lecoanet et al. 2016, MNRAS 455, 4274).
problem:
  name: hd2d_shear_layers
io:
  save_dir: ../runs/hd2d_shear_layers
time:
  tend: 2
  dt_output: 0.5
grid:
  i_size: 128
  k_size: 256
  z_max: 2
domain:
  periodic: {x: true, z: true}
eos:
  gm: 1.6666666666666667
shear_layers:
  density_jump: 1
  amplitude: 0.01
