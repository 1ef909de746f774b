! Calls every wrapper through the module. bindings.sh checks that none is left out.
program calls
  use papi
  use, intrinsic :: iso_c_binding, only: c_long
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  character(len=*), parameter :: faults = 'perf::PAGE-FAULTS', clock = 'perf::TASK-CLOCK'
  character(len=:), allocatable :: current
  integer :: check, set
  logical :: failed, any_failed = .false.

  if (begins('life_cycle')) call life_cycle()
  if (begins('strings_are_cut_and_padded')) call strings_are_cut_and_padded()
  if (begins('timers')) call timers()
  if (begins('threads')) call threads()
  if (begins('machine_and_program')) call machine_and_program()
  if (begins('devices')) call devices()
  if (begins('rates_refuse_other_events')) call rates_refuse_other_events()
  if (begins('rates', 'PAPI_TOT_INS')) call rates()
  if (begins('sets', faults)) call sets()
  if (begins('counting', clock)) call counting()
  if (begins('options', faults)) call options()
  if (begins('old_calls', clock)) call old_calls()
  if (begins('failures_and_cores')) call failures_and_cores()
  if (begins('descriptions_and_readings', clock)) call descriptions_and_readings()
  if (begins('regions', clock)) call regions()
  call conclude()
  if (any_failed) stop 1

contains

  subroutine conclude()
    if (.not. allocated(current)) return
    print '(3a)', merge('FAIL', 'PASS', failed), ' fortran/', current
    any_failed = any_failed .or. failed
    deallocate (current)
  end subroutine

  ! Ends the case before, and gives this one a fresh library and an empty set.
  logical function begins(name, needed_event)
    character(len=*), intent(in) :: name
    character(len=*), intent(in), optional :: needed_event
    integer :: refused

    call conclude()
    failed = .false.
    call PAPIF_shutdown()
    check = PAPI_VER_CURRENT
    call PAPIF_library_init(check)
    call expect(check == PAPI_VER_CURRENT, 'library_init')
    set = PAPI_NULL
    call PAPIF_create_eventset(set, check); call ok('create_eventset')
    refused = 0
    if (present(needed_event)) call execute_command_line('"$TALLY_BUILD"/obj/ctests/support/bin/kernel_can count-' // &
      merge('hardware', 'software', index(needed_event, 'PAPI_') == 1), exitstat=refused)
    begins = refused /= 1 .or. failed
    if (begins) current = name
    if (.not. begins) print '(5a)', 'SKIP fortran/', name, ': ', needed_event, ' cannot count here'
  end function

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(len=*), intent(in) :: what

    if (.not. condition) print '(3a,i0)', '    ', what, ' is wrong; check is ', check
    failed = failed .or. .not. condition
    check = huge(check)
  end subroutine

  subroutine ok(what)
    character(len=*), intent(in) :: what

    call expect(check == PAPI_OK, what)
  end subroutine

  ! Uses a millisecond of CPU time.
  subroutine work()
    integer(int64) :: start, now

    start = 0
    now = 0
    call PAPIF_get_virt_usec(start)
    do while (now < start + 1000)
      call PAPIF_get_virt_usec(now)
    end do
  end subroutine

  subroutine life_cycle()
    integer :: level

    call PAPIF_is_initialized(level); call expect(iand(level, PAPI_LOW_LEVEL_INITED) /= 0, 'is_initialized')
    call PAPIF_set_debug(PAPI_QUIET, check); call ok('set_debug')
    call PAPIF_set_debug(99, check); call expect(check == PAPI_EINVAL, 'set_debug(99)')
    call PAPIF_perror('    as expected   ')
    call PAPIF_shutdown()
    call PAPIF_is_initialized(level); call expect(level == PAPI_NOT_INITED, 'shutdown')
    check = 1
    call PAPIF_library_init(check); call expect(check == PAPI_EINVAL, 'library_init(1)')
  end subroutine

  subroutine strings_are_cut_and_padded()
    character(len=70000) :: long
    character(len=40) :: name, description, short, note
    integer :: code, count

    long = 'PAPI_TOT_CYC'
    call PAPIF_event_name_to_code(long, code, check); call expect(code == PAPI_TOT_CYC, 'a padded name')
    call PAPIF_event_name_to_code('PAPI_L1_DCM'//char(0)//'x', code, check); call expect(code == PAPI_L1_DCM, 'a NUL')
    name = 'PAPI_TOT_INS and more'
    call PAPIF_event_name_to_code(name(1:12), code, check); call expect(code == PAPI_TOT_INS, 'a substring')
    long(70000:) = 'x'
    call PAPIF_event_name_to_code(long, code, check); call expect(check < 0, 'a long name')
    call PAPIF_event_name_to_code('', code, check); call expect(check < 0, 'an empty name')

    name = repeat('#', len(name))
    call PAPIF_event_code_to_name(PAPI_TOT_CYC, name(2:9), check); call expect(name(1:10) == '#PAPI_TOT#', 'cutting')
    call PAPIF_event_code_to_name(PAPI_TOT_CYC, name, check); call expect(name == 'PAPI_TOT_CYC', 'padding')

    code = PAPI_L1_DCM
    call PAPIF_enum_event(code, PAPI_ENUM_EVENTS, check); call expect(code == PAPI_L1_ICM, 'enum_event')
    note = repeat('#', len(note))
    call PAPIF_get_event_info(PAPI_TOT_INS, name, description(1:7), short, count, note, 0, check)
    call expect(name == 'PAPI_TOT_INS' .and. short /= '' .and. index(note, '#') == 0, 'get_event_info')
    call PAPIF_query_event(PAPI_TOT_INS, check); call expect((check == PAPI_OK) .eqv. (count > 0), 'query_event')
    call PAPIF_query_named_event('PAPI_TOT_INS', check)
    call expect((check == PAPI_OK) .eqv. (count > 0), 'query_named_event')
  end subroutine

  subroutine timers()
    integer(int64) :: before(4), after(4)

    call read_timers(before)
    call work()
    call read_timers(after)
    call expect(all(after - before >= [1, 1, 999000, 999]), 'the timers')
  end subroutine

  subroutine read_timers(values)
    integer(int64), intent(inout) :: values(4)

    call PAPIF_get_real_cyc(values(1))
    call PAPIF_get_virt_cyc(values(2))
    call PAPIF_get_real_nsec(values(3))
    call PAPIF_get_real_usec(values(4))
  end subroutine

  subroutine threads()
    integer, external :: seven
    integer(c_long) :: id

    id = -1
    call PAPIF_thread_init(seven, check); call ok('thread_init')
    call PAPIF_thread_id(id); call expect(id == 7, 'thread_id')
    call PAPIF_register_thread(check); call ok('register_thread')
    call PAPIF_unregister_thread(check); call ok('unregister_thread')
    call PAPIF_register_thread(check)
    call PAPIF_unregster_thread(check); call ok('unregster_thread')
    call PAPIF_lock(PAPI_USR2_LOCK, check); call ok('lock')
    call PAPIF_unlock(PAPI_USR2_LOCK, check); call ok('unlock')
    call PAPIF_lock(PAPI_NUM_LOCK, check); call expect(check == PAPI_EINVAL, 'a lock out of range')
  end subroutine

  subroutine machine_and_program()
    character(len=PAPI_HUGE_STR_LEN) :: path, name
    character(len=PAPI_MAX_STR_LEN) :: vendor_name, model_name
    integer(int64) :: at(6), sizes(PAPIF_DMEM_MAXVAL + 1)
    integer :: cpus, nodes, total, vendor, model, rate, counters, same
    real :: revision, mhz

    call PAPIF_get_hardware_info(cpus, nodes, total, vendor, vendor_name, model, model_name, revision, mhz)
    call expect(total > 0 .and. cpus*nodes >= total .and. model_name /= '' .and. vendor_name /= '', 'hardware')
    call PAPIF_get_clockrate(rate); call expect(rate > 0 .and. rate == nint(mhz), 'get_clockrate')
    call PAPIF_num_hwctrs(counters)
    call PAPIF_num_cmp_hwctrs(0, same); call expect(counters >= 0 .and. counters == same, 'num_hwctrs')
    call PAPIF_get_exe_info(path, name, at(1), at(2), at(3), at(4), at(5), at(6), check); call ok('get_exe_info')
    call expect(name == 'calls' .and. index(path, '/calls ') > 0 .and. all(at(2:) >= at(:5)), 'the executable')
    call PAPIF_get_preload(name, check); call expect(name == 'LD_PRELOAD', 'get_preload')
    sizes = -1
    call PAPIF_get_dmem_info(sizes, check); call ok('get_dmem_info')
    call expect(sizes(PAPIF_DMEM_VMSIZE) > sizes(PAPIF_DMEM_RESIDENT) .and. count(sizes < 0) == 1, 'the sizes')
    call expect(any(sizes(PAPIF_DMEM_PAGESIZE) == [4096, 16384, 65536]), 'the page size')
  end subroutine

  subroutine devices()
    character(len=PAPI_MAX_STR_LEN) :: text
    integer :: cpu, gpu, number

    call PAPIF_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, cpu, check); call ok('enum_dev_type')
    call PAPIF_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, gpu, check)
    call PAPIF_get_dev_type_attr(cpu, PAPI_DEV_TYPE_ATTR__INT_COUNT, number, text, check)
    call expect(number == 1, 'the count')
    call PAPIF_get_dev_type_attr(gpu, PAPI_DEV_TYPE_ATTR__CHAR_NAME, number, text, check)
    call expect(text == 'NVIDIA', 'the name of a type')
    call PAPIF_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CPU_CHAR_NAME, number, text, check)
    call expect(text /= 'NVIDIA' .and. text /= '', 'the name of the CPU')
    number = 0
    call PAPIF_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT, number, text, check)
    call expect(number > 0, 'the threads')
    call PAPIF_get_dev_attr(77, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL, number, text, check)
    call expect(check == PAPI_EINVAL, 'a wild handle')
  end subroutine

  ! A call succeeds exactly where its event can count.
  subroutine as_query(code, what)
    integer, intent(in) :: code
    character(len=*), intent(in) :: what
    integer :: verdict

    call PAPIF_query_event(code, verdict)
    call expect(check == verdict, what)
  end subroutine

  subroutine rates_refuse_other_events()
    integer(int64) :: count
    real :: real_time, process_time, rate

    call PAPIF_rate_stop(check); call expect(check == PAPI_ENOEVNT, 'rate_stop')
    call PAPIF_flops_rate(PAPI_TOT_INS, real_time, process_time, count, rate, check)
    call expect(check == PAPI_ENOEVNT, 'flops_rate of instructions')
    call PAPIF_flops_rate(PAPI_DP_OPS, real_time, process_time, count, rate, check)
    call as_query(PAPI_DP_OPS, 'flops_rate')
    call PAPIF_flips_rate(PAPI_FP_INS, real_time, process_time, count, rate, check)
    call as_query(PAPI_FP_INS, 'flips_rate')
    call PAPIF_flops(real_time, process_time, count, rate, check); call as_query(PAPI_FP_OPS, 'flops')
    call PAPIF_flips(real_time, process_time, count, rate, check); call as_query(PAPI_FP_INS, 'flips')
  end subroutine

  subroutine rates()
    integer(int64) :: count, reference, core
    real :: real_time, process_time, rate

    call PAPIF_ipc(real_time, process_time, count, rate, check); call ok('ipc')
    call work()
    call PAPIF_ipc(real_time, process_time, count, rate, check)
    call expect(count > 0 .and. rate > 0 .and. process_time > 0.0009, 'the results of ipc')
    call PAPIF_epc(PAPI_TOT_CYC, real_time, process_time, reference, core, count, rate, check); call ok('epc')
    call work()
    call PAPIF_epc(PAPI_TOT_CYC, real_time, process_time, reference, core, count, rate, check)
    call expect(count > 0 .and. count == core .and. nint(rate) == 1, 'the results of epc')
    call PAPIF_rate_stop(check); call ok('rate_stop')
  end subroutine

  subroutine expect_events(expected)
    integer, intent(in) :: expected(:)
    integer :: codes(4), count, same

    count = size(codes)
    call PAPIF_list_events(set, codes, count, check)
    call PAPIF_num_events(set, same)
    call expect(count == size(expected) .and. same == count, 'the number of events')
    call expect(all(codes(:size(expected)) == expected), 'the list of events')
  end subroutine

  subroutine sets()
    integer :: codes(2)

    call PAPIF_event_name_to_code(faults, codes(1), check)
    call PAPIF_event_name_to_code(clock, codes(2), check)
    call PAPIF_assign_eventset_component(set, 0, check); call ok('assign_eventset_component')
    call PAPIF_add_events(set, codes, 2, check); call expect_events(codes)
    call PAPIF_remove_event(set, codes(1), check); call expect_events(codes(2:))
    call PAPIF_add_event(set, codes(1), check); call expect_events(codes(2:1:-1))
    call PAPIF_remove_named_event(set, clock//'  ', check); call expect_events(codes(:1))
    call PAPIF_add_named_event(set, clock//'  ', check); call expect_events(codes)
    call PAPIF_remove_events(set, codes(2), 1, check); call expect_events(codes(:1))
    call PAPIF_cleanup_eventset(set, check); call expect_events(codes(:0))
    call PAPIF_destroy_eventset(set, check); call expect(set == PAPI_NULL, 'destroy_eventset')
  end subroutine

  subroutine counting()
    integer(int64), parameter :: big = 2_int64**50
    integer(int64) :: values(1), earlier, stamp
    integer :: state

    call PAPIF_add_named_event(set, clock, check)
    call PAPIF_start(set, check); call ok('start')
    call PAPIF_state(set, state, check); call expect(state == PAPI_RUNNING, 'state')
    call work()
    call PAPIF_read(set, values, check); call expect(values(1) > 500000, 'read')
    call PAPIF_write(set, [big], check); call ok('write')
    call PAPIF_get_real_cyc(earlier)
    call PAPIF_read_ts(set, values, stamp, check); call expect(values(1) >= big .and. stamp >= earlier, 'read_ts')
    call PAPIF_reset(set, check); call ok('reset')
    call PAPIF_accum(set, values, check); call expect(values(1) > big .and. values(1) < 2*big, 'accum')
    call PAPIF_stop(set, values, check); call expect(values(1) >= 0 .and. values(1) < big, 'stop')
  end subroutine

  subroutine options()
    integer :: value

    call PAPIF_add_named_event(set, faults, check)
    call PAPIF_set_domain(PAPI_DOM_USER, check); call ok('set_domain')
    call PAPIF_set_cmp_domain(PAPI_DOM_USER, 0, check); call ok('set_cmp_domain')
    call PAPIF_set_event_domain(set, PAPI_DOM_USER, check); call ok('set_event_domain')
    value = 0
    call PAPIF_get_domain(set, value, PAPI_DOMAIN, check); call expect(value == PAPI_DOM_USER, 'the domain')
    value = 0
    call PAPIF_get_domain(set, value, PAPI_DEFDOM, check); call expect(value == PAPI_DOM_USER, 'the default domain')
    call PAPIF_get_domain(set, value, PAPI_GRANUL, check); call expect(check == PAPI_EINVAL, 'a wrong mode')

    call PAPIF_set_granularity(PAPI_GRN_THR, check); call ok('set_granularity')
    call PAPIF_get_granularity(set, value, PAPI_GRANUL, check); call expect(value == PAPI_GRN_THR, 'the granularity')
    call PAPIF_set_cmp_granularity(PAPI_GRN_PROC, 0, check)
    if (check /= PAPI_ENOSUPP) then  ! as it is before Linux 5.13
      call ok('set_cmp_granularity')
      call PAPIF_get_granularity(set, value, PAPI_DEFGRN, check); call expect(value == PAPI_GRN_PROC, 'its default')
    end if

    call PAPIF_set_inherit(PAPI_INHERIT_ALL, check); call ok('set_inherit')
    call PAPIF_multiplex_init(check); call ok('multiplex_init')
    call PAPIF_get_multiplex(set, value); call expect(value == 0, 'get_multiplex before')
    call PAPIF_set_multiplex(set, check); call ok('set_multiplex')
    call PAPIF_get_multiplex(set, value); call expect(value > 0, 'get_multiplex after')
  end subroutine

  subroutine old_calls()
    integer(int64) :: values(1), first
    integer :: codes(1), counters, same

    call PAPIF_num_counters(counters)
    call PAPIF_num_hwctrs(same); call expect(counters == same, 'num_counters')
    call PAPIF_event_name_to_code(clock, codes(1), check)
    call PAPIF_start_counters(codes, 1, check); call ok('start_counters')
    call work()
    call PAPIF_read_counters(values, 1, check); call expect(values(1) > 500000, 'read_counters')
    first = values(1)
    call PAPIF_accum_counters(values, 1, check); call expect(values(1) > first, 'accum_counters')
    call PAPIF_stop_counters(values, 1, check); call ok('stop_counters')
  end subroutine

  subroutine failures_and_cores()
    character(len=200) :: text, name, kernel_pmu, libpfm_pmu
    integer :: number, family, model, stepping

    call PAPIF_get_component_index('perf_event  ', number); call expect(number == 0, 'get_component_index')
    call PAPIF_get_component_index('nothing', number); call expect(number == PAPI_ENOCMP, 'an unknown component')
    call PAPIF_start(99, check)
    call PAPIF_last_error(text); call expect(index(text, '99') > 0, 'last_error')
    call PAPIF_last_cause(number); call expect(number == PAPIX_CAUSE_BAD_USE, 'last_cause')
    text = '#'
    call PAPIF_describe_core(0, text, family, model, stepping, name, kernel_pmu, libpfm_pmu, check)
    call expect(check == PAPI_OK .and. text /= '#', 'describe_core')
    call PAPIF_describe_core(99, text, family, model, stepping, name, kernel_pmu, libpfm_pmu, check)
    call expect(check == PAPI_EINVAL, 'a kind of core past the last')
  end subroutine

  subroutine descriptions_and_readings()
    integer(int64) :: every, attr(32), values(1), wanted(1), running(1), marks(1)
    integer :: code, kind, scope, number, component, cpu, tied, codes(2), count
    character(len=32) :: unit, formula, cpus
    double precision :: coverage(1)

    call PAPIF_event_name_to_code(clock, code, check)
    count = 2
    call PAPIF_describe_event(code, kind, scope, number, unit, component, cpu, tied, every, codes, count, formula, check)
    call expect(kind == PAPIX_KIND_TOTAL .and. scope == PAPIX_SCOPE_THREAD .and. unit == 'ns', 'describe_event')
    call expect(count == 1 .and. codes(1) == code .and. formula == 'N0' .and. cpu == -1, 'its terms')
    call PAPIF_encode_event(code, 0, 0, attr, cpus, count, check)
    call expect(check == PAPI_OK .and. count == 1 .and. attr(2) == 1, 'encode_event')
    call PAPIF_encode_event(code, 0, 1, attr, cpus, count, check); call expect(check == PAPI_EINVAL, 'a second term')

    call PAPIF_attach_cgroup(set, -1, check); call ok('attach_cgroup')
    call PAPIF_add_event(set, code, check)
    call PAPIF_attach(set, -1, check); call expect(check == PAPI_EINVAL, 'attach')
    call PAPIF_start_on_exec(set, check); call expect(check == PAPI_EINVAL, 'start_on_exec')
    call PAPIF_start(set, check)
    call work()
    call PAPIF_read_raw(set, values, wanted, running, marks, check)
    call expect(values(1) > 500000 .and. wanted(1) == running(1) .and. marks(1) == 0, 'read_raw')
    call PAPIF_read_coverage(set, coverage, check); call expect(coverage(1) >= 1, 'read_coverage')
  end subroutine

  subroutine regions()
    character(len=32) :: name = 'solve'

    call PAPIF_hl_region_begin(name, check); call ok('hl_region_begin')
    call PAPIF_hl_read('solve  ', check); call ok('hl_read')
    call PAPIF_hl_region_end('solve', check); call ok('hl_region_end')
    call PAPIF_hl_stop(check); call ok('hl_stop')
    call PAPIF_hl_join_run(1, 1_int64, check); call expect(check == PAPI_EISRUN, 'hl_join_run after a region')
    call PAPIF_hl_checkpoint(check); call ok('hl_checkpoint')
    call PAPIF_hl_finish(0, check); call ok('hl_finish')
    call PAPIF_hl_region_begin(name, check); call expect(check /= PAPI_OK, 'a region after hl_finish')
  end subroutine

end program

integer function seven()
  seven = 7
end function
