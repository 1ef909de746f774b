#!/bin/sh
# The table components work wherever events do.
# shellcheck disable=SC2016,SC2086 # inner shells expand their own words; compilers and flags are lists
. "$(dirname "$0")/../support/check.sh"

steps=$TALLY_BUILD/obj/ctests/components/steps
zone=/sys/class/powercap/intel-rapl:0
unset OMPI_COMM_WORLD_RANK PMI_RANK SLURM_PROCID

need_io() {
    need_json
    need jq
    [ -r /proc/self/io ] || skip "this kernel has no /proc/self/io"
}

# with_zone RANGE COMMAND: runs it where the only energy counter is a made-up one, at 1 J.
with_zone() {
    need_json
    need jq unshare
    unshare -Urm mount -t tmpfs none /sys/class 2>/dev/null || skip "this user may not mount in a namespace"
    run_ok unshare -Urm sh -ec 'mount -t tmpfs none /sys/class; mount -t tmpfs none /sys/bus; mount -t tmpfs none /dev/cpu 2>/dev/null || :
        mkdir -p "$0"; echo package-0 >"$0/name"; echo "$1" >"$0/max_energy_range_uj"; echo 1000000 >"$0/energy_uj"
        echo 125000000 >"$0/constraint_0_max_power_uw"; eval "$2"' $zone "$@"
}

value_in() {
    jq -r --arg event "$2" '.threads[].regions[][$event] | .region_value? // .' "$1"
}

a_region_has_its_writes_beside_the_cores_events() {
    need_io
    need_software_events
    PAPI_EVENTS=perf::PAGE-FAULTS,io:::wchar,net:::lo:rx:bytes run_ok "$steps"
    expect_equal "$(value_in papi_hl_output/rank_000000.json io:::wchar)" 10000000
    expect_equal "$(jq -r '.event_definitions["io:::wchar"].scope' papi_hl_output/rank_000000.json)" process
}

papi_stat_counts_the_commands_writes_and_not_its_own() {
    need_io
    run_ok papi_stat --json -o report.json -e io:::wchar -- sh -c 'head -c 6000 /dev/zero >/dev/null; printf 1234 >/dev/null'
    expect_equal "$(value_in report.json io:::wchar)" 6004
}

a_users_event_may_be_made_of_them() {
    need_io
    echo 'EVENT,BYTES_A_WRITE,DERIVED_INFIX,N0/N1,io:::wchar,io:::syscw' >events.csv
    PAPI_USER_EVENTS_FILE=events.csv PAPI_EVENTS=BYTES_A_WRITE run_ok "$steps"
    run_ok papi_report
    expect_out '^work .* 10,000$'
}

fortran_reads_them() {
    need "$FC"
    need_plain_build
    cat >count.F90 <<'END'
program count
#include "f90papi.h"
    integer :: status = PAPI_VER_CURRENT, set = PAPI_NULL
    integer(8) :: values(1)
    call PAPIF_library_init(status)
    call PAPIF_create_eventset(set, status)
    call PAPIF_add_named_event(set, "io:::wchar", status)
    call PAPIF_start(set, status)
    write (6, '(a)') "123456789"
    flush (6)
    call PAPIF_stop(set, values, status)
    print *, "wrote", values(1), status
end program
END
    [ -r /proc/self/io ] || skip "this kernel has no /proc/self/io"
    [ -e "$TALLY_BUILD/lib/libpapi.so" ] || skip "the shared library is turned off"
    run_ok $FC -I"$TALLY_BUILD/obj/include" count.F90 -L"$TALLY_BUILD/lib" -Wl,-rpath,"$TALLY_BUILD/lib" $LDFLAGS -lpapi -o count
    run_ok ./count
    expect_out 'wrote +10 +0$'
}

the_listing_and_the_doctor_show_them() {
    run_ok papi_native_avail
    expect_out '^\| net:::lo:rx:bytes '
    with_zone 262143328850 'chmod 0 "$0/energy_uj"; setpriv --inh-caps=-all --bounding-set=-all papi_doctor || :'
    expect_out 'chmod a\+r /sys/class/powercap/'
}

the_commands_give_a_levels_kind_and_fraction() {
    with_zone 262143328850 'papi_native_avail --json -e rapl:::THERMAL_SPEC:PACKAGE0'
    expect_equal "$(jq -c '.events[0] | [.kind, .scope]' "$out")" '["level","device"]'
    with_zone 262143328850 'papi_command_line rapl:::THERMAL_SPEC:PACKAGE0'
    expect_out '^rapl:::THERMAL_SPEC:PACKAGE0 : .125\.000 W$'
}

the_listings_start_a_component_that_waits() {
    need_plain_build
    export PAPI_NVML_MAIN="$TALLY_BUILD/obj/ctests/components/libnvidia-ml.so.1"
    run_ok papi_component_avail
    expect_equal "$(grep -c '^Name:   nvml ' "$out")" 2
    run_ok papi_native_avail
    expect_out '^\| nvml:::'
    run_ok papi_xml_event_info
    expect_out 'name="nvml:::'
    PAPI_NVML_MAIN=/no/such/library run_ok papi_component_avail
    expect_out 'Disabled: .*/no/such/library'
}

a_nodes_energy_counts_once_for_all_its_ranks() {
    with_zone 262143328850 'export PAPI_EVENTS=energy:::package,rapl:::THERMAL_SPEC:PACKAGE0 OMPI_COMM_WORLD_SIZE=2 PMIX_NAMESPACE=job
        for rank in 0 1; do
            { OMPI_COMM_WORLD_RANK=$rank '"$steps"' ready.$rank go || :; touch ready.$rank; } &
        done
        until [ -e ready.0 ] && [ -e ready.1 ]; do sleep 0.01; done
        echo 3000000 >"$0/energy_uj"; touch go; wait'
    run_ok papi_report --csv
    expect_out '(^|,)2000000000(,|$)'
    expect_out '(^|,)125(\.0*)?(,|$)'
    expect_no_out '4000000000|(^|,)250(\.0*)?(,|$)'
}

papi_stat_reads_a_wrapping_counter_in_time() {
    with_zone 400000000 'papi_stat --json -o report.json -e energy:::package -- sh -c "
        for value in 301000000 200999999 100999998; do echo \$value 1<>$0/energy_uj; sleep 0.6; done"'
    expect_equal "$(value_in report.json energy:::package)" 900000000000
}

run_cases a_region_has_its_writes_beside_the_cores_events papi_stat_counts_the_commands_writes_and_not_its_own \
    a_users_event_may_be_made_of_them fortran_reads_them the_listing_and_the_doctor_show_them \
    the_commands_give_a_levels_kind_and_fraction the_listings_start_a_component_that_waits \
    a_nodes_energy_counts_once_for_all_its_ranks papi_stat_reads_a_wrapping_counter_in_time
