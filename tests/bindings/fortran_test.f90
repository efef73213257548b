! What the example leaves out: failures, the clock, and arrays that are not contiguous.
program fortran_test
  use, intrinsic :: iso_fortran_env, only: real64
  use kmiso
  implicit none
  type(kmiso_runtime) :: runtime
  type(kmiso_simulation) :: gas
  real(real64) :: padded(0:7, 0:5, 1), turned(4, 6, 1)
  character(40) :: name = "density"
  integer :: status

  call runtime%create()
  call gas%create_from_file(runtime, "absent.yaml  ", status)
  if (status /= kmiso_bad_input .or. index(kmiso_last_error(), "absent.yaml: No such") == 0) error stop 1
  call gas%create(runtime, "{problem.name: uniform, eos.gm: 2, grid: {i_size: 6, j_size: 4}, io.enabled: no," &
                  //" domain.periodic: {x: on, y: on}, time: {tend: 1, dt_output: 1, max_steps: 1}}")

  padded = -1
  padded(1:6, 1:4, :) = 1
  padded(2, 3, 1) = 5
  call gas%set_field(name, padded(1:6, 1:4, :))
  padded = 0
  call gas%get_field(name, padded(1:6, 1:4, :))
  if (any(maxloc(padded(1:6, 1:4, 1)) /= [2, 3]) .or. nint(sum(padded)) /= 28) error stop 2
  call gas%get_field(name, turned, status)
  if (status /= kmiso_bad_input) error stop 3

  call gas%step()
  if (gas%steps() /= 1 .or. gas%time() <= 0 .or. .not. gas%finished() .or. gas%resumed()) error stop 4
  call gas%destroy()
  call runtime%destroy()
end program
