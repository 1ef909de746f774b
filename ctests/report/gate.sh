#!/bin/sh
# papi_report --diff --fail-above.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

# gate STATUS A B [FLAG...], at 5%.
gate() {
    wanted=$1
    shift
    run papi_report --diff --fail-above 5 "$@"
    expect_status "$wanted"
}

judges_elapsed_time() {
    simple one.json 800 1
    # shellcheck disable=SC2016
    simple six.json 200 1 '.threads."0" as $thread | .threads = ([range(6) | {key: tostring, value: $thread}] | from_entries)'
    gate 0 one.json six.json
    gate 3 six.json one.json
    expect_err "regression in 'work': elapsed_time_nsec grew from 200 to 800"
    gate 3 one.json six.json -e real_time_nsec
}

judges_every_event_named() {
    simple a.json 1000 200
    simple b.json 900 210
    simple c.json 900 211
    simple zero.json 900 0
    gate 0 a.json b.json -e e -e time
    gate 3 a.json c.json -e E -e time
    gate 3 a.json c.json -e time,e
    gate 3 a.json c.json -e time -e E
    gate 3 zero.json b.json -e E
    gate 1 a.json a.json -e time -e TYPO
    expect_err "no event 'TYPO'; choose from time, E"
}

says_why_it_cannot_judge() {
    simple a.json 1000 200
    while read -r words filter; do
        simple b.json 1000 200 "$filter"
        gate 1 a.json b.json -e E
        expect_err "cannot judge.*$words"
    done <<'LIST'
b.json.it.is.missing .threads[].regions[].name = "other"
a.json.it.is.missing .threads[].regions."1" = entry("new"; 0; 1; 1)
rank.0 .rank = 1
Only.1.of .ranks = 2
SIGTERM .cut_short = "SIGTERM"
checkpoint .cut_short = "checkpoint"
exit.status.2 .exit_status = 2
exit.status.9 del(.exit_status) | .stat = {exit_status: 9}
no.report .lost_processes = [7]
domain .domain = "all"
CPU.is .cpu_info = "Another"
CPUs.counted .cpus = "0-3"
PAPI_HL_SCOPE .region_scope = "process"
not.counted .threads[].coverage = {"0": {E: 0}}
lower.bound .threads[].lower_bounds = {"0": {E: "throttled"}}
left.open .threads[].faults = [{kind: "left_open", region_id: 0}]
interrupted .threads[].faults = [{kind: "interrupted", region_id: 0}]
lost .threads[].faults = [{kind: "lost"}]
LIST
}

minds_a_region_that_some_ranks_lack() {
    for file in a/rank_0 a/rank_1 b/rank_0; do simple "$file.json" 100 1; done
    simple b/rank_1.json 100 1 '.threads[].regions = {}'
    gate 1 a b
    expect_err 'missing from some ranks'
}

a_region_that_is_always_left_open_can_be_judged() {
    simple a.json 100 1 '.threads[].faults = [{kind: "left_open", region_id: 0}]'
    gate 0 a.json a.json
}

a_lower_bound_can_prove_a_regression() {
    simple a.json 1 100
    simple b.json 1 200 '.threads[].lower_bounds = {"0": {E: "throttled"}}'
    gate 3 a.json b.json -e E
    gate 0 b.json a.json -e E
}

# repeats FOLDER NSEC...
repeats() {
    folder=$1
    shift
    for nsec; do simple "$folder/run_$nsec/rank_0.json" "$nsec" 1; done
}

raises_no_alarm_over_noise() {
    repeats noisy 800 1000 1200
    repeats noisy_later 900 1100 1300
    repeats steady 999 1000 1001
    repeats steady_later 1099 1100 1101
    gate 0 noisy noisy_later
    expect_err "no alarm for 'work'.*noise"
    gate 3 steady steady_later
    gate 3 steady steady_later/run_1100
    for spread in 0:200 3:1; do
        simple a.json 1000 1 ".stat.spread.real_time_nsec = {runs: 5, stddev: ${spread#*:}}"
        gate "${spread%:*}" a.json steady_later/run_1100
    done
}

allows_for_estimates() {
    simple a.json 1 1000
    for case in 0:1100 3:1500; do
        simple b.json 1 "${case#*:}" '.threads[].coverage = {"0": {E: 0.5}}'
        gate "${case%:*}" a.json b.json -e E
    done
}

leaves_out_tiny_regions_on_request() {
    simple a.json 10000 100 '.threads[].regions += {"1": entry("tiny"; 0; 10; 50), "2": entry("gone"; 0; 1; 0)}'
    simple b.json 10000 100 '.threads[].regions."1" = entry("tiny"; 0; 30; 90)'
    gate 1 a.json b.json
    gate 0 a.json b.json --ignore-below 1%
    expect_err 'left out 2 regions below 1% of both runs'
    gate 3 a.json b.json --ignore-below 1 -e E
    gate 1 a.json b.json --ignore-below 101
}

run_cases judges_elapsed_time judges_every_event_named says_why_it_cannot_judge minds_a_region_that_some_ranks_lack \
    a_region_that_is_always_left_open_can_be_judged a_lower_bound_can_prove_a_regression raises_no_alarm_over_noise \
    allows_for_estimates leaves_out_tiny_regions_on_request
