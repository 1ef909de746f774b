! A user's Fortran program. Prints the nanoseconds of CPU time that a loop took.
program count
  use papi
  implicit none
  integer :: check, set, i
  integer(kind=8) :: counts(1)
  real, volatile :: total = 0

  check = PAPI_VER_CURRENT
  call PAPIF_library_init(check)
  if (check /= PAPI_VER_CURRENT) stop 1
  set = PAPI_NULL
  call PAPIF_create_eventset(set, check)
  call PAPIF_add_named_event(set, 'perf::TASK-CLOCK', check)
  if (check /= PAPI_OK) stop 2
  call PAPIF_start(set, check)
  do i = 1, 1000000
    total = total + 1
  end do
  call PAPIF_stop(set, counts, check)
  if (check /= PAPI_OK) stop 3
  print '(i0)', counts(1)
end program count
