# Starts from the last snapshot of mhd2d_vortex.yaml, so run that first. The clock starts at 0.
problem:
  name: from_file
  file: ../runs/mhd2d_vortex/snapshot.00000010.h5
io:
  save_dir: ../runs/from_file
time:
  tend: 0.3
  dt_output: 0.05
grid:
  i_size: 256
  j_size: 256
domain:
  periodic: {x: true, y: true}
eos:
  gm: 1.6666666666666667
