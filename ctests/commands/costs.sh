#!/bin/sh
# papi_cost, papi_multiplex_cost and papi_clockres.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

cost_times_each_call() {
    need_software_events
    run_ok papi_cost -t 200
    for call in start/stop read read_ts accum reset; do
        expect_out "^Total cost for PAPI_$call \(2 counters\) over 200 iterations$"
    done
    awk '/^min/ { min = $4 } /^max/ { max = $4 } /^mean/ { seen++; bad += $4 < min || $4 > max || max <= 0 }
         END { exit bad || seen < 6 }' "$out" || fail "a mean is not between its extremes"
    if has_pmu; then
        expect_out 'PAPI_TOT_CYC PAPI_TOT_INS'
    else
        expect_err 'using software events: .*PMU'
    fi
}

cost_describes_the_distribution() {
    need_software_events
    run_ok papi_cost -t 200 -p -s -d -b 7 perf::PAGE-FAULTS
    expect_out '^Total cost for PAPI_read \(1 counters\)'
    expect_equal "$(lines '^(25|50|75|99)% cycles   : [0-9]+$')" 24
    expect_equal "$(lines 'Standard Deviations Above the Mean')" 6
    awk '/^min/ { last = $4 } /% cycles/ { bad += $4 < last; last = $4 } END { exit bad }' "$out" ||
        fail "the percentiles are not in order"
    expect_equal "$(awk '/\* [0-9]+ counts$/ { sum += $(NF - 1) } END { print sum }' "$out")" 1200
    expect_range "$(lines '^ *[0-9]+:')" 6 42
}

cost_times_derived_events() {
    need_software_events
    use_events 'EVENT,KIB,DERIVED_POSTFIX,N0|4|*|,perf::PAGE-FAULTS'
    run_ok papi_cost -t 1
    expect_out '^Performing DERIVED_POSTFIX PAPI_read'
    expect_no_out 'nan'
}

a_refused_event_is_explained() {
    for name in papi_cost papi_multiplex_cost; do
        run "$name" -t 10 perf::TASK-CLOK
        expect_status 1
        expect_err 'TASK-CLOCK'
    done
}

multiplex_cost_writes_a_row_for_each_size() {
    need_software_events
    run_ok papi_multiplex_cost -t 20 -m 2 -x 4
    for name in startstop read read_ts accum reset; do
        expect_equal "$(awk '!/^#/ && NF == 9 && $4 > 0 && $8 > 0 { printf "%s ", $1 }' "papi_$name.dat")" '2 3 4 '
    done
    expect_equal "$(lines '^###Multiplexed ')" 5
    run_ok papi_multiplex_cost -t 20 -s perf::TASK-CLOCK perf::PAGE-FAULTS
    expect_equal "$(awk '!/^#/ { printf "%s %s ", $1, $8 }' papi_read.dat)" '1 NaN 2 NaN '
}

multiplex_cost_goes_past_the_counters() {
    need_guest
    run_ok papi_multiplex_cost -t 20 -k -m 8 INST_RETIRED:u INST_RETIRED:k INST_RETIRED:u:k perf::INSTRUCTIONS:u \
        perf::INSTRUCTIONS:k perf::INSTRUCTIONS:u:k CPU_CYCLES:u CPU_CYCLES:u:k
    expect_in papi_read.dat '^ +8.*NaN.*[1-9]'
    expect_empty "$err"
}

multiplex_cost_refuses_what_it_cannot_do() {
    need_software_events
    run papi_multiplex_cost -s -k
    expect_status 2
    run papi_multiplex_cost -m 3 -x 2
    expect_status 2
    run papi_multiplex_cost -m 2 perf::TASK-CLOCK
    expect_status 1
    mkdir papi_read.dat
    run papi_multiplex_cost -t 5 -x 1
    expect_status 1
    expect_err 'cannot write papi_read.dat'
    expect_out '^###Multiplexed PAPI_read\(\)'
}

clockres_gives_latency_and_resolution() {
    run_ok papi_clockres
    expect_equal "$(lines '^PAPI_get_(real|virt)_(cyc|usec): min [0-9]')" 4
    expect_equal "$(tr -d '<' <"$out" | awk '$2 == ":" && $3 > 0 && $4 >= $3 && $4 >= 1' | wc -l)" 4
}

run_cases cost_times_each_call cost_describes_the_distribution cost_times_derived_events \
    a_refused_event_is_explained multiplex_cost_writes_a_row_for_each_size \
    multiplex_cost_goes_past_the_counters multiplex_cost_refuses_what_it_cannot_do \
    clockres_gives_latency_and_resolution
