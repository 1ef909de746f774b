#!/bin/sh
# papi_roofline's file and messages. Its figures are a benchmark's business.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

saves_a_ceiling_of_each_kind() {
    need_json
    need jq taskset
    cpus=$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\)\(-.*\)\{0,1\}.*/\1\2/p' /proc/self/status)
    case $cpus in *-*) cpus=${cpus%%-*},$((${cpus%%-*} + 1)) threads=2 ;; *) threads=1 ;; esac
    run_ok taskset -c "$cpus" papi_roofline --seconds 1 --memory 20
    expect_out '^double precision +[0-9.]+ .*GFLOP/s$'
    expect_out '^memory +[0-9.]+ .*GB/s$'
    run cat roofline.json
    expect_json '.tally_roofline == 1 and all(.ceilings[]; .value > 0)'
    expect_json "[.ceilings[] | select(.name == \"memory\").threads] | min == 1 and max == $threads"
}

refuses_before_it_measures() {
    need_json
    echo precious >roofline.json
    run papi_roofline
    expect_failure
    expect_err 'holds something else'
    expect_in roofline.json precious
    run papi_roofline -o nowhere/file.json
    expect_failure
    expect_err 'cannot write nowhere/file.json'
}

run_cases saves_a_ceiling_of_each_kind refuses_before_it_measures
