#!/bin/sh
# papi_command_line.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

_count_of() {
    awk -v name="$1" '$1 == name && $2 == ":" { print $3 }' "$out"
}

counts_its_workload() {
    skip_under_tsan 'adds page faults of its own'
    need_software_events
    run_ok papi_command_line perf::PAGE-FAULTS perf::TASK-CLOCK
    expect_out '^Successfully added: perf::PAGE-FAULTS$'
    expect_range "$(_count_of perf::PAGE-FAULTS)" 1000 1020
    expect [ "$(_count_of perf::TASK-CLOCK)" -gt 100000 ]
    run_ok papi_command_line -x perf::PAGE-FAULTS
    expect_out '^perf::PAGE-FAULTS : .0X3[EF][0-9A-F]$'
}

prints_unsigned_numbers() {
    need_software_events
    use_events 'EVENT,MINUS_ONE,DERIVED_INFIX,N0-N0-1,perf::PAGE-FAULTS'
    run_ok papi_command_line MINUS_ONE
    expect_equal "$(_count_of MINUS_ONE)" -1
    run_ok papi_command_line -u MINUS_ONE
    expect_equal "$(_count_of MINUS_ONE)" '18446744073709551615(u)'
}

counts_hardware_events() {
    need_pmu
    need_software_events
    run_ok papi_command_line PAPI_TOT_INS PAPI_TOT_CYC
    expect_range "$(_count_of PAPI_TOT_INS)" 3000000 30000000
    expect [ "$(_count_of PAPI_TOT_CYC)" -gt 1000000 ]
}

a_refused_event_fails_and_the_rest_count() {
    skip_under_tsan 'adds page faults of its own'
    need_software_events
    run papi_command_line perf::PAGE-FAULTZ perf::PAGE-FAULTS
    expect_status 1
    expect_out '^Failed adding: perf::PAGE-FAULTZ$'
    expect_out '^because: .*PAGE-FAULTS'
    expect_err '1 of 2 events could not be counted'
    expect_range "$(_count_of perf::PAGE-FAULTS)" 1000 1020
    run papi_command_line ./a.out
    expect_status 1
    expect_err papi_stat
    run papi_command_line
    expect_status 2
}

no_pmu_is_not_a_typing_error() {
    need_no_pmu
    need_software_events
    run papi_command_line PAPI_TOT_CYC
    expect_status 1
    expect_out '^because: .*PMU'
    expect_no_out '^PAPI_TOT_CYC :'
}

one_event_too_many_is_named() {
    need_guest
    run papi_command_line INST_RETIRED:u INST_RETIRED:k INST_RETIRED:u:k perf::INSTRUCTIONS:u perf::INSTRUCTIONS:k \
        perf::INSTRUCTIONS:u:k CPU_CYCLES:u CPU_CYCLES:u:k
    expect_status 1
    expect_out '^Failed adding: CPU_CYCLES:u:k$'
    expect_equal "$(lines ' : .[1-9]')" 7
}

counts_the_time_stamp_counter_as_root() {
    [ -e /sys/bus/event_source/devices/msr/events/tsc ] || skip "there is no msr PMU"
    [ "$(id -u)" = 0 ] || skip "needs root"
    run_ok papi_command_line msr/tsc/ perf::PAGE-FAULTS
    expect [ "$(_count_of msr/tsc/)" -gt 100000 ]
}

mixes_components() {
    case $COMPONENTS in *uncore*) ;; *) skip "built without perf_event_uncore" ;; esac
    on_machine server papi_command_line PAPI_TOT_INS uncore_imc/cas_count_read/
    expect_status 0
    expect_equal "$(_count_of PAPI_TOT_INS)" 1000000
    expect_out '^uncore_imc/cas_count_read/ : .[0-9]+ [A-Za-z]+$'
}

run_cases counts_its_workload prints_unsigned_numbers counts_hardware_events \
    a_refused_event_fails_and_the_rest_count no_pmu_is_not_a_typing_error \
    one_event_too_many_is_named counts_the_time_stamp_counter_as_root mixes_components
