#!/bin/sh
# What is left of a program that does not simply return from main.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

PAPI_EVENTS=perf::PAGE-FAULTS
export PAPI_EVENTS

# dies_of SIGNAL STEP...
dies_of() {
    need jq
    need_software_events
    number=$1
    shift
    run steps "$@"
    expect_status $((128 + number))
}

the_exit_status_is_kept() {
    need jq
    run steps +a -a exit=3
    expect_query '[.exit_status, .cut_short]' '["3",null]'
}

a_fatal_signal_leaves_the_report_and_still_kills() {
    # shellcheck disable=SC3045
    ulimit -c 0
    for signal in 15:SIGTERM 2:SIGINT 1:SIGHUP 24:SIGXCPU; do
        number=${signal%:*}
        dies_of "$number" default="$number" background [ +worker touch=300 ready sleep=600000 ] await=1 \
            +done touch=100 -done +open touch=200 kill="$number" sleep=600000
        expect_query '.cut_short, faults' "$(printf '%s\n' "${signal#*:}" 'left_open:open:1 left_open:worker:1')"
        expect_faults 'done' 100
        expect_faults open 200
        expect_faults worker 300
    done
}

an_open_region_keeps_the_counts_of_other_components() {
    [ -r /proc/self/io ] || skip "the kernel keeps no count of a process's I/O"
    PAPI_EVENTS=io:::wchar,perf::PAGE-FAULTS
    dies_of 15 +open usage kill=15 sleep=600000
    expect_query 'named("open")."io:::wchar"' "$(wc -c <"$out")"
    expect_query '.threads."0" | has("lower_bounds")' false
}

a_signal_in_the_middle_of_a_call_loses_no_total() {
    need_plain_build
    export PAPI_HL_CALLS=0
    for delay in 1000 1130 1260 1390 1520 1650; do
        dies_of 15 background [ +x -x ready repeat=1000000000 [ +x -x ] ] await=1 \
            +a touch=1 -a terminate="$delay" repeat=1000000000 [ +a touch=1 -a ]
        expect_query .cut_short SIGTERM
        expect_query 'named("a") | (."perf::PAGE-FAULTS" | total) - (.region_count | total) | . >= -1 and . < 20' true
    done
}

a_signal_inside_malloc_leaves_the_report() {
    need_plain_build
    for delay in 1000 1130 1260 1390; do
        dies_of 15 threads=1 [ +gone -gone ] +work terminate="$delay" churn
        expect_query '[.cut_short, (entries.name)]' '["SIGTERM","work","gone"]'
    done
}

a_report_that_hangs_does_not_keep_the_program_alive() {
    need_plain_build
    need mkfifo
    touch plain_file
    mkfifo full
    exec 3<>full
    run env PAPI_OUTPUT_DIRECTORY=plain_file sh -c 'exec steps names=3000 kill=15 sleep=600000 2>&3'
    [ "$status" = 137 ] || expect_status 143 # SIGKILL follows if the machine is too busy for the handler
}

a_signal_that_the_program_handles_or_ignores_is_left_to_it() {
    measure handle=15 ignore=1 +a kill=15 kill=1 -a
    expect_query '[.cut_short, .exit_status]' '[null,"0"]'
}

a_later_handler_may_chain_to_ours() {
    measure +a handle=15 kill=15 sleep=20 -a
    expect_query '[.cut_short, faults]' '[null,""]'
}

papi_hl_signals_0_takes_no_signal() {
    export PAPI_HL_SIGNALS=0
    dies_of 15 +a -a kill=15 sleep=600000
    expect_query '[.cut_short, .threads, (.notes | length)]' '["checkpoint",{},1]'
}

a_checkpoint_survives_sigkill() {
    export PAPI_HL_CHECKPOINT=0.05
    dies_of 9 +main +step touch=1000 sleep=60 -step kill=9
    expect_query '[.cut_short, faults]' '["checkpoint","left_open:main:1"]'
    expect_faults step 1000
    expect_equal "$(ls -A papi_hl_output)" rank_000000.json
}

checkpoints_are_not_counted_and_change_no_result() {
    need_plain_build
    [ ! -r /proc/self/io ] || PAPI_EVENTS=$PAPI_EVENTS,io:::wchar
    export PAPI_HL_CHECKPOINT=0.001 STEP_COMMAND='cp papi_hl_output/rank_000000.json kept.json'
    measure +main names=2000 repeat=10 [ +step touch=100 sleep=5 -step ] -main +copy shell -copy
    expect_query '[.cut_short, first(entries).name]' '["checkpoint","main"]' kept.json
    expect_query '[.cut_short, faults, ([named("step")] | length)]' '[null,"",10]'
    expect_faults main 1000
    expect_query 'named("main")."io:::wchar" // "0"' 0
    expect_equal "$(count_files 'papi_hl_output*')" 2
}

papi_hl_flush_writes_although_no_region_ends() {
    export PAPI_HL_FLUSH=0,02
    export STEP_COMMAND="until grep -q name.:.idle $report; do sleep 0.02; done"
    dies_of 9 threads=4 [ repeat=500 [ +busy -busy ] ] +idle shell kill=9
    expect_query '[.cut_short, faults, ([named("busy")] | length)]' '["checkpoint","left_open:idle:1",2000]'
}

the_flushing_thread_keeps_no_program_alive() {
    need_plain_build
    export PAPI_HL_FLUSH=0.02
    measure +a -a thread-exit
    expect_query '[.cut_short, entries.name]' '[null,"a"]'
}

forked_workers_that_skip_exit_are_reported() {
    for before in +parent sleep=0; do
        measure "$before" repeat=2 [ fork [ +child touch=1000 -child fork [ +grandchild -grandchild +open die ] die ] ]
        find papi_hl_output -name 'rank_000000_*.json' -exec cat {} + >children
        expect_equal "$(query '[.cut_short, faults, entries.name]' children | sort | uniq -c | xargs)" \
            '2 [null,,child] 2 [null,left_open:open:1,grandchild,open]'
        expect_query 'named("child")."perf::PAGE-FAULTS" | total >= 1000' "$(printf 'true\ntrue')" children
    done
}

a_signal_to_the_parent_reports_its_ended_workers() {
    dies_of 15 +parent fork [ +child -child die ] kill=15 sleep=600000
    expect_query 'entries.name' child "$(find papi_hl_output -name 'rank_000000_*.json')"
}

a_worker_that_its_parent_ends_is_cut_short_only_in_a_region() {
    measure dismissed [ +idle -idle ] dismissed [ +busy ]
    find papi_hl_output -type f -exec cat {} + >children
    expect_equal "$(query '[entries.name, .cut_short]' children | sort | xargs)" '[busy,SIGTERM] [idle,null]'
}

run_cases the_exit_status_is_kept a_fatal_signal_leaves_the_report_and_still_kills \
    an_open_region_keeps_the_counts_of_other_components \
    a_signal_in_the_middle_of_a_call_loses_no_total a_signal_inside_malloc_leaves_the_report \
    a_report_that_hangs_does_not_keep_the_program_alive a_signal_that_the_program_handles_or_ignores_is_left_to_it \
    a_later_handler_may_chain_to_ours papi_hl_signals_0_takes_no_signal a_checkpoint_survives_sigkill \
    checkpoints_are_not_counted_and_change_no_result papi_hl_flush_writes_although_no_region_ends \
    the_flushing_thread_keeps_no_program_alive forked_workers_that_skip_exit_are_reported \
    a_signal_to_the_parent_reports_its_ended_workers a_worker_that_its_parent_ends_is_cut_short_only_in_a_region
