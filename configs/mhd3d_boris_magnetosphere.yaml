# The solar wind meets the Earth's dipole, with the Alfvén speed capped for longer steps.
# Lengths are in Earth radii, and times in 0.935 s.
problem:
  name: mhd3d_magnetosphere
io:
  save_dir: ../runs/mhd3d_boris_magnetosphere
  outputs:
    noon_meridian: {dt: 100, slice: {y: 0}}
    equator: {dt: 100, slice: {z: 0}}
time:
  tend: 15000
  dt_output: 5000
grid:
  i_size: 128
  j_size: 128
  k_size: 128
  x_min: -44.8
  x_max: 44.8
  y_min: -44.8
  y_max: 44.8
  z_min: -44.8
  z_max: 44.8
domain:
  periodic: {x: false, y: false, z: false}
eos:
  gm: 1.6666666666666667
mhd:
  boris:
    light_speed: 0.13
solar_wind:
  mass_density: 5.0e-4
  gas_pressure: 3.56e-8
  x_velocity_field: 0.05
  z_magnetic_field: -1.5e-4
magnetosphere:
  gas_pressure: 5.4e-7
  radius: 3.5
  a0: 100
  gravitational_acceleration: 1.35e-6
floor:
  ro_floor: 1.0e-8
  pr_floor: 1.0e-10
