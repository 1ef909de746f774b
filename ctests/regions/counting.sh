#!/bin/sh
# Regions on the emulated PMU, where the number of instructions is known.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

TEN_EVENTS=INST_RETIRED:u=1,INST_RETIRED:k=1,INST_RETIRED:u=1:k=1,perf::INSTRUCTIONS:u=1,perf::INSTRUCTIONS:k=1
TEN_EVENTS=$TEN_EVENTS,perf::INSTRUCTIONS:u=1:k=1,CPU_CYCLES:u=1,CPU_CYCLES:u=1:k=1,perf::CYCLES:u=1,perf::CYCLES:u=1:k=1

# field REGION COLUMN: from the CSV of papi_report.
field() {
    papi_report --csv >"$out" 2>/dev/null
    column_of "$2" "$1"
}

count() {
    need_guest
    need_papi_report
    run_ok steps "$@"
}

the_defaults_count_instructions() {
    count +warm spin=2 -warm +outer spin=1000000 +inner spin=2000000 -inner -outer
    expect_empty "$err"
    expect_range "$(field inner PAPI_TOT_INS)" 2000000 2004000
    expect_range "$(field outer PAPI_TOT_INS)" 3000000 3010000
    expect [ -n "$(field inner ipc)" ]
}

an_event_named_cycles_keeps_clear_of_the_timer() {
    export PAPI_EVENTS=cycles,perf::cycles
    count +work spin=1000000 -work
    expect_equal "$(grep -c '"cycles":' "$report") $(grep -c '"perf::cycles":' "$report")" '1 2'
    expect_range "$(field work perf::cycles)" 1000000 1010000
}

the_programs_own_set_finds_a_counter() {
    export OWN_EVENT=PAPI_TOT_INS
    count +work own-start spin=10000000 own-stop=10000000 -work
    expect_equal "$(field work 'PAPI_TOT_INS coverage')" 1
}

events_that_do_not_fit_are_multiplexed() {
    export PAPI_EVENTS="$TEN_EVENTS"
    count +outer +nap sleep=300 -nap +long spin=200000000 -long -outer
    expect_err 'multiplexed'
    for event in INST_RETIRED:u=1 perf::INSTRUCTIONS:u=1; do
        expect_range "$(field long "$event")" 196000000 204000000
        expect_range "$(field outer "$event")" 196000000 204000000
        field long "$event coverage" >coverage
        expect_in coverage '^0\.[1-9]'
    done
}

short_multiplexed_calls_add_up() {
    export PAPI_EVENTS="$TEN_EVENTS" PAPI_HL_CALLS=200
    count repeat=400 [ +short spin=400000 -short spin=100000 ]
    expect_in "$report" '^ +"[0-9]+":\{"[^n].*u=1":"0"'
    expect_not_in "$report" '":"-[0-9]{2}'
    expect_range "$(field short INST_RETIRED:u=1)" 150000000 170000000
}

papi_multiplex_scales_nothing_that_fits() {
    export PAPI_MULTIPLEX=1
    count +work spin=20000000 -work
    expect_empty "$err"
    expect_range "$(field work PAPI_TOT_INS)" 20000000 20020000
    expect_equal "$(field work 'PAPI_TOT_INS coverage')" 1
}

run_cases the_defaults_count_instructions an_event_named_cycles_keeps_clear_of_the_timer \
    the_programs_own_set_finds_a_counter events_that_do_not_fit_are_multiplexed \
    short_multiplexed_calls_add_up papi_multiplex_scales_nothing_that_fits
