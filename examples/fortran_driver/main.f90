! Sets a density wave in a uniform flow, lets kmiso carry it a quarter of the way round, and reads it.
program fortran_driver
  use, intrinsic :: iso_fortran_env, only: real64
  use kmiso
  implicit none
  real(real64), parameter :: pi = acos(-1.0_real64)
  character(*), parameter :: yaml = "{problem.name: uniform, uniform.velocity: [1, 0, 0], eos.gm: 2," &
    //" grid.i_size: 128, domain.periodic.x: true, time: {tend: 1, dt_output: 1}, io.enabled: false}"
  type(kmiso_runtime) :: runtime
  type(kmiso_simulation) :: gas
  real(real64), allocatable :: density(:, :, :), x(:)
  integer :: cells(3), offset(3), i

  call runtime%create()
  call gas%create(runtime, yaml)
  cells = gas%cells()
  offset = gas%offset()
  x = [((offset(1) + i - 0.5_real64)/128, i=1, cells(1))]
  density = reshape(2 + sin(2*pi*x), cells)
  call gas%set_field("density", density)
  call gas%set_field("specific_energy", 1/density)

  call gas%advance_to(0.25_real64)
  call gas%get_field("density", density)
  if (offset(1) == 0) print "(a, f8.6, a, f8.6)", "density ", density(1, 1, 1), ", exact ", 2 - cos(2*pi*x(1))
  call gas%destroy()
  call runtime%destroy()
end program
