#!/bin/sh
# papi_stat --regions.
# shellcheck disable=SC2086 # no name of an event holds a blank
# shellcheck disable=SC2016 # the quoted scripts are for the command's shell
# shellcheck source=helpers.sh
. "$(dirname "$0")/helpers.sh"

need_regions() {
    need_software_events
    need_json
    need_plain_build
}

repeats_become_one_table_and_are_kept() {
    need_regions
    run_ok papi_stat --regions -r 3 -e $faults --csv -o table two_regions
    expect_range "$(cell table small $faults | cut -d. -f1)" 200 220
    expect_range "$(cell table large $faults | cut -d. -f1)" 800 840
    expect_equal "$(echo papi_runs/*)" 'papi_runs/run_1 papi_runs/run_2 papi_runs/run_3'
    expect_err 'kept in papi_runs'
    run_ok papi_report --csv papi_runs
    expect cmp table "$out"
}

a_missing_pmu_is_named_once_for_all_runs() {
    need_regions
    need_no_pmu
    run_ok papi_stat --regions -r 2 -g cache,software two_regions
    expect_equal "$(cat "$out" "$err" | grep -c papi_doctor)" 1
}

earlier_runs_are_never_mixed_in() {
    need_regions
    export PAPI_EVENTS=$faults
    run_ok papi_stat --regions two_regions
    run_ok papi_stat --regions --passes two_regions
    expect_err 'large.* 8[0-3][0-9]'
    expect_equal "$(echo papi_runs*/*)" 'papi_runs/run_1 papi_runs_2/run_1'
    run papi_stat --regions --keep papi_runs touch ran
    expect_status 125
    expect_err 'holds earlier runs'
    expect [ ! -e ran ]
}

a_metric_is_worked_out_for_each_region() {
    need_regions
    echo "metric kib = 4 * {$faults}" >mine.txt
    run_ok papi_stat --regions --metrics mine.txt --keep runs --csv two_regions
    expect_range "$(cell "$err" large kib | cut -d. -f1)" 3200 3360
}

a_program_without_regions_is_said_to_have_none() {
    need_regions
    run papi_stat --regions -r 5 -e $faults sh -c 'echo >>ran'
    expect_status 125
    expect_err 'left no report'
    expect_equal "$(echo *) $(wc -l <ran)" 'ran 1'
}

ten_events_come_out_exact_in_passes() {
    need_guest
    need_json
    ten=INST_RETIRED:u=1,INST_RETIRED:k=1,INST_RETIRED:u=1:k=1
    ten=$ten,perf::INSTRUCTIONS:k=1,perf::INSTRUCTIONS:u=1:k=1,CPU_CYCLES:u=1
    ten=$ten,CPU_CYCLES:u=1:k=1,perf::CYCLES:u=1:k=1,perf::INSTRUCTIONS:u=1,perf::CYCLES:u=1
    run_ok papi_stat --regions --passes -e $ten two_regions
    expect_equal "$(echo papi_runs/*)" 'papi_runs/run_1 papi_runs/run_2'
    expect_no_err 'estimate|not counted|multiplexed|~'
    run_ok papi_report --csv papi_runs
    # The first and the last are of different passes. The library's own part differs a little with the set's size.
    for region in small large; do
        first=$(cell "$out" $region INST_RETIRED:u=1)
        expect_range "$first" 800000 100000000
        for event in CPU_CYCLES:u=1 perf::INSTRUCTIONS:u=1 perf::CYCLES:u=1; do
            expect_range "$(cell "$out" $region $event)" $((first - first / 200)) $((first + first / 200))
        done
    done
}

run_cases repeats_become_one_table_and_are_kept earlier_runs_are_never_mixed_in a_metric_is_worked_out_for_each_region \
    a_program_without_regions_is_said_to_have_none ten_events_come_out_exact_in_passes a_missing_pmu_is_named_once_for_all_runs
