!> kmiso for Fortran 2008, over the C interface of kmiso.h. Each call that can fail takes an optional
!> `status`; without it, a failure prints its message and stops the program.
module kmiso
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none
  private

  public :: kmiso_runtime, kmiso_simulation, kmiso_last_error
  integer, parameter, public :: kmiso_ok = 0, kmiso_failed = 1, kmiso_bad_input = 2

  type :: kmiso_runtime
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: create => create_runtime
    procedure :: destroy => destroy_runtime
  end type

  type :: kmiso_simulation
    type(c_ptr), private :: handle = c_null_ptr
  contains
    procedure :: create, create_from_file, destroy, step, advance_to, get_field, set_field
    procedure :: time, steps, finished, resumed, cells, offset
  end type

  interface
    type(c_ptr) function c_last_error() bind(c, name="kmiso_last_error")
      import
    end function
    integer(c_size_t) function c_length(text) bind(c, name="strlen")
      import
      type(c_ptr), value :: text
    end function
    integer(c_int) function c_runtime_create(comm, runtime) bind(c, name="kmiso_runtime_create_fortran")
      import
      type(c_ptr), value :: comm
      type(c_ptr) :: runtime
    end function
    subroutine c_runtime_destroy(runtime) bind(c, name="kmiso_runtime_destroy")
      import
      type(c_ptr), value :: runtime
    end subroutine
    integer(c_int) function c_create(runtime, yaml, simulation) bind(c, name="kmiso_create")
      import
      type(c_ptr), value :: runtime
      character(kind=c_char), intent(in) :: yaml(*)
      type(c_ptr) :: simulation
    end function
    integer(c_int) function c_create_from_file(runtime, path, simulation) bind(c, name="kmiso_create_from_file")
      import
      type(c_ptr), value :: runtime
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr) :: simulation
    end function
    subroutine c_destroy(simulation) bind(c, name="kmiso_destroy")
      import
      type(c_ptr), value :: simulation
    end subroutine
    integer(c_int) function c_step(simulation) bind(c, name="kmiso_step")
      import
      type(c_ptr), value :: simulation
    end function
    integer(c_int) function c_advance_to(simulation, time) bind(c, name="kmiso_advance_to")
      import
      type(c_ptr), value :: simulation
      real(c_double), value :: time
    end function
    integer(c_int) function c_get_clock(simulation, time, steps, finished) bind(c, name="kmiso_get_clock")
      import
      type(c_ptr), value :: simulation
      real(c_double) :: time
      integer(c_int64_t) :: steps
      integer(c_int) :: finished
    end function
    integer(c_int) function c_get_resumed(simulation, resumed) bind(c, name="kmiso_get_resumed")
      import
      type(c_ptr), value :: simulation
      integer(c_int) :: resumed
    end function
    integer(c_int) function c_get_block(simulation, cells, offset) bind(c, name="kmiso_get_block")
      import
      type(c_ptr), value :: simulation
      integer(c_int) :: cells(3), offset(3)
    end function
    integer(c_int) function c_get_field(simulation, name, values, count) bind(c, name="kmiso_get_field")
      import
      type(c_ptr), value :: simulation
      character(kind=c_char), intent(in) :: name(*)
      real(c_double) :: values(*)
      integer(c_int64_t), value :: count
    end function
    integer(c_int) function c_set_field(simulation, name, values, count) bind(c, name="kmiso_set_field")
      import
      type(c_ptr), value :: simulation
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(in) :: values(*)
      integer(c_int64_t), value :: count
    end function
  end interface

contains

  function kmiso_last_error() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_last_error(), letters, [c_length(c_last_error())])
    message = transfer(letters, repeat(" ", size(letters)))
  end function

  subroutine report(result, status)
    integer(c_int), intent(in) :: result
    integer, intent(out), optional :: status
    if (present(status)) then
      status = result
    else if (result /= kmiso_ok) then
      write (error_unit, "(2a)") "kmiso: error: ", kmiso_last_error()
      if (result == kmiso_bad_input) error stop kmiso_bad_input
      error stop kmiso_failed
    end if
  end subroutine

  !> `comm` is an integer handle; with mpi_f08, pass comm%MPI_VAL. The default is MPI_COMM_WORLD.
  subroutine create_runtime(self, comm, status)
    class(kmiso_runtime), intent(inout) :: self
    integer(c_int), intent(in), optional, target :: comm
    integer, intent(out), optional :: status
    type(c_ptr) :: address
    address = c_null_ptr
    if (present(comm)) address = c_loc(comm)
    call report(c_runtime_create(address, self%handle), status)
  end subroutine

  subroutine destroy_runtime(self)
    class(kmiso_runtime), intent(inout) :: self
    call c_runtime_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine create(self, runtime, yaml, status)
    class(kmiso_simulation), intent(inout) :: self
    type(kmiso_runtime), intent(in) :: runtime
    character(*), intent(in) :: yaml
    integer, intent(out), optional :: status
    call self%destroy()
    call report(c_create(runtime%handle, yaml//c_null_char, self%handle), status)
  end subroutine

  subroutine create_from_file(self, runtime, path, status)
    class(kmiso_simulation), intent(inout) :: self
    type(kmiso_runtime), intent(in) :: runtime
    character(*), intent(in) :: path
    integer, intent(out), optional :: status
    call self%destroy()
    call report(c_create_from_file(runtime%handle, trim(path)//c_null_char, self%handle), status)
  end subroutine

  subroutine destroy(self)
    class(kmiso_simulation), intent(inout) :: self
    call c_destroy(self%handle)
    self%handle = c_null_ptr
  end subroutine

  subroutine step(self, status)
    class(kmiso_simulation), intent(inout) :: self
    integer, intent(out), optional :: status
    call report(c_step(self%handle), status)
  end subroutine

  subroutine advance_to(self, time, status)
    class(kmiso_simulation), intent(inout) :: self
    real(c_double), intent(in) :: time
    integer, intent(out), optional :: status
    call report(c_advance_to(self%handle, time), status)
  end subroutine

  !> `values` has the shape of `cells()`, and is indexed (x, y, z).
  subroutine get_field(self, name, values, status)
    class(kmiso_simulation), intent(in) :: self
    character(*), intent(in) :: name
    real(c_double), intent(out) :: values(:, :, :)
    integer, intent(out), optional :: status
    call report(c_get_field(self%handle, trim(name)//c_null_char, values, count_of(self, shape(values))), status)
  end subroutine

  subroutine set_field(self, name, values, status)
    class(kmiso_simulation), intent(inout) :: self
    character(*), intent(in) :: name
    real(c_double), intent(in) :: values(:, :, :)
    integer, intent(out), optional :: status
    call report(c_set_field(self%handle, trim(name)//c_null_char, values, count_of(self, shape(values))), status)
  end subroutine

  !> An array of another shape counts as empty, so that it is refused even if it has the right size.
  integer(c_int64_t) function count_of(self, extents)
    class(kmiso_simulation), intent(in) :: self
    integer, intent(in) :: extents(3)
    integer(c_int) :: own(3), first(3)
    count_of = 0
    if (c_get_block(self%handle, own, first) /= kmiso_ok) return
    if (all(extents == own)) count_of = product(int(own, c_int64_t))
  end function

  real(c_double) function time(self)
    class(kmiso_simulation), intent(in) :: self
    integer(c_int64_t) :: count
    integer(c_int) :: done
    call report(c_get_clock(self%handle, time, count, done))
  end function

  integer(c_int64_t) function steps(self)
    class(kmiso_simulation), intent(in) :: self
    real(c_double) :: now
    integer(c_int) :: done
    call report(c_get_clock(self%handle, now, steps, done))
  end function

  logical function finished(self)
    class(kmiso_simulation), intent(in) :: self
    real(c_double) :: now
    integer(c_int64_t) :: count
    integer(c_int) :: done
    call report(c_get_clock(self%handle, now, count, done))
    finished = done /= 0
  end function

  logical function resumed(self)
    class(kmiso_simulation), intent(in) :: self
    integer(c_int) :: truth
    call report(c_get_resumed(self%handle, truth))
    resumed = truth /= 0
  end function

  !> This rank's cells along x, y and z.
  function cells(self)
    class(kmiso_simulation), intent(in) :: self
    integer(c_int) :: cells(3), first(3)
    call report(c_get_block(self%handle, cells, first))
  end function

  !> The cells of other ranks that lie before this rank's, along x, y and z.
  function offset(self)
    class(kmiso_simulation), intent(in) :: self
    integer(c_int) :: offset(3), own(3)
    call report(c_get_block(self%handle, own, offset))
  end function

end module
