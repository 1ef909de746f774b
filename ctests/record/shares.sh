#!/bin/sh
# Work that is split 3 to 1 shows as 75% and 25%, on the right lines, however the program runs it.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

# _in_every_way KIND ROUNDS FLAG...
_in_every_way() {
    kind=$1 rounds=$2
    shift 2
    for way in plain threads fork "$helpers/work.so"; do
        record "$@" -- "$workload" "$kind" "$rounds" "$way"
        expect_three_to_one
    done
    expect_out ',heavy,0,[^,]*/work\.so,'
}

# _in_regions KIND ROUNDS FLAG...
_in_regions() {
    kind=$1 rounds=$2
    shift 2
    for way in plain threads fork; do
        PAPI_EVENTS=perf::TASK-CLOCK record "$@" -- "$helpers/with_regions" "$kind" "$rounds" "$way"
        expect_no_err 'not known'
        run_ok papi_report --regions --csv --in-region all p.prof
        # Of the function's samples: the region calls have some too, and many under a sanitizer.
        three=$(cell self_samples region all/three function inner) one=$(cell self_samples region all/one function inner)
        expect_range $((1000 * three / (three + one))) 730 770
    done
}

_need_steady_clock() {
    [ -z "$TALLY_GUEST" ] || skip "the guest samples cycles instead"
    [ "$(cat /proc/sys/kernel/perf_event_max_sample_rate)" -ge 4000 ] || skip "the kernel allows too few samples"
}

page_faults_are_placed() {
    _in_every_way faults 40 -e "$faults" -c 7
}

cpu_time_is_placed() {
    _need_steady_clock
    _in_every_way time 600 -e perf::CPU-CLOCK -F 3989
}

cycles_are_placed() {
    need_guest
    _in_every_way time 16 -c 40009
    expect_out '^PAPI_TOT_CYC,'
}

regions_that_call_one_function_share_its_faults() {
    _in_regions faults 20 -e "$faults" -c 7
}

regions_that_call_one_function_share_its_time() {
    _need_steady_clock
    _in_regions time 600 -e perf::CPU-CLOCK -F 3989
}

regions_that_call_one_function_share_its_cycles() {
    need_guest
    _in_regions time 8 -c 20011
}

a_region_ends_with_its_program() {
    PAPI_EVENTS=perf::TASK-CLOCK record -e "$faults" -c 7 "$helpers/with_regions" faults 0 exec "$workload" faults 10
    run_ok papi_report --regions --csv p.prof
    expect_range "$(cell self region '' function heavy)" 2950 3050
}

# _expect_stack WAY PATTERN: all of heavy's faults have a whole stack that matches.
_expect_stack() {
    record -g -e "$faults" -c 37 "$workload" faults 10 "$1"
    run_ok papi_report --folded p.prof
    expect_equal "$(grep -c ';heavy ' "$out")" 1
    expect_out "^[^[].*$2;heavy [0-9]+$"
    # Each of the ten rounds can be one period off.
    expect_range "$(sed -n 's/.*;heavy //p' "$out")" 2630 3370
}

stacks_need_no_frame_pointers() {
    _expect_stack plain ';main;run;run_rounds'
    expect_out ';main;run;run_rounds;light;inner [0-9]+$'
    _expect_stack fork ';main;run;in_child;run_rounds'
    _expect_stack "$helpers/work.so" ';main;run;in_library;run_rounds'
    _expect_stack threads ';in_thread;run_rounds'
    _expect_stack qsort ';main;run;.*qsort.*;compare_slowly;run_rounds'
    run_ok papi_report --callers heavy --csv p.prof
    expect_equal "$(cell line function run_rounds depth 1)" "$(line_of 'heavy call')"
}

stacks_of_cycles_are_whole() {
    need_guest
    record -g -c 200003 "$workload" time 16 qsort
    run_ok papi_report --csv p.prof
    expect_range "$(cell total_percent function main)" 97 100
    expect_range "$(cell total_percent function heavy)" 72 77
}

stacks_pass_through_a_signal_handler() {
    [ "$(uname -m)" = x86_64 ] || skip "only here does a signal's frame have unwind tables on every kernel"
    _expect_stack signal ';main;run;.*raise.*;run_rounds'
}

run_cases page_faults_are_placed cpu_time_is_placed cycles_are_placed regions_that_call_one_function_share_its_faults \
    regions_that_call_one_function_share_its_time regions_that_call_one_function_share_its_cycles \
    a_region_ends_with_its_program stacks_need_no_frame_pointers stacks_of_cycles_are_whole \
    stacks_pass_through_a_signal_handler
