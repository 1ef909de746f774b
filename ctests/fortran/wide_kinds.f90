! What a program sees that is built with -fdefault-integer-8 and -fdefault-real-8, or that mixes kinds.
program wide_kinds
  use papi
  implicit none
  integer(8) :: check, set, code, codes(3), count, table(1, 2), ncpu, nnodes, cpus, vendor, model
  integer(4) :: short_check
  real(8) :: revision, mhz
  character(len=64) :: name, text
  logical :: any_failed = .false.
  integer :: refused

  check = PAPI_VER_CURRENT
  call PAPIF_library_init(check)
  set = PAPI_NULL
  call PAPIF_create_eventset(set, check)
  call verdict('results_fill_all_eight_bytes', check == PAPI_OK .and. set == 0)
  call PAPIF_start(set + 2_8**32, check)
  call verdict('a_number_that_does_not_fit_is_refused', check == PAPI_ENOEVST)
  call PAPIF_event_name_to_code('PAPI_TOT_INS', code, check)
  call PAPIF_event_code_to_name(code, name, short_check)
  call PAPIF_event_code_to_name(PAPI_TOT_INS, text, check)
  call verdict('kinds_may_be_mixed', code == PAPI_TOT_INS .and. name == 'PAPI_TOT_INS' .and. text == name)
  mhz = -1
  call PAPIF_get_hardware_info(ncpu, nnodes, cpus, vendor, name, model, text, revision, mhz)
  call verdict('reals_may_be_wide', cpus >= 1 .and. cpus < 100000 .and. mhz >= 0 .and. mhz < 100000)

  refused = 0
  call execute_command_line('"$TALLY_BUILD"/obj/ctests/support/bin/kernel_can count-software', exitstat=refused)
  if (refused == 1) then
    print '(a)', 'SKIP fortran/wide_arrays_count: software events cannot count here'
  else
    call PAPIF_event_name_to_code('perf::TASK-CLOCK', code, check)
    call PAPIF_add_events(set, [code], 1_8, check)
    codes = 7
    count = 3
    call PAPIF_list_events(set, codes, count, check)
    table = -1
    call PAPIF_start(set, check)
    call PAPIF_read(set, table, check)
    call PAPIF_stop(set, table(1, 2), check)
    call verdict('wide_arrays_count', count == 1 .and. all(codes == [code, 7_8, 7_8]) .and. all(table >= 0))
  end if
  call PAPIF_shutdown()
  if (any_failed) stop 1

contains

  subroutine verdict(title, holds)
    character(len=*), intent(in) :: title
    logical, intent(in) :: holds

    print '(3a)', merge('PASS', 'FAIL', holds), ' fortran/', title
    any_failed = any_failed .or. .not. holds
  end subroutine

end program
