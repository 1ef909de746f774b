#!/bin/sh
# The region calls, judged by the report that they leave.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

PAPI_EVENTS=perf::PAGE-FAULTS
export PAPI_EVENTS

writes_papis_layout_and_nothing_else() {
    measure +outer +inner -inner +inner -inner -outer
    expect_empty "$out"
    expect_empty "$err"
    expect_query '[entries | [.name, .parent_region_id]]' '[["outer","-1"],["inner","0"],["inner","0"]]'
    expect_query 'first(entries) | keys_unsorted' '["name","parent_region_id","cycles","real_time_nsec","perf::PAGE-FAULTS"]'
    expect_query '[.. | scalars | type] | unique' '["string"]'
    expect_query '[.tally_format, .rank, .host, .command[1]]' "[\"2\",\"0\",\"$(uname -n)\",\"+outer\"]"
    expect_equal "$(ls -A papi_hl_output)" rank_000000.json
}

measures_time() {
    measure +nap sleep=50 -nap
    expect_range "$(query 'named("nap").real_time_nsec')" 50000000 60000000000
    expect_query 'named("nap").cycles | tonumber > 0' true
}

defaults_to_events_that_count() {
    unset PAPI_EVENTS
    measure +work spin=5000000 -work
    expect_empty "$err"
    expect_query 'named("work") | (.PAPI_TOT_INS // ."perf::TASK-CLOCK") | tonumber > 0' true
}

names_a_bad_event_once_and_counts_the_rest() {
    PAPI_EVENTS=' NO_SUCH_EVENT, perf::PAGE-FAULTS,,nopmu/event=1,umask=2/ ,perf::PAGE-FAULTS'
    measure threads=3 [ +work touch=100 -work ]
    expect_equal "$(grep -c 'count NO_SUCH_EVENT: .' "$err") $(wc -l <"$err")" '1 2'
    expect_query '.uncounted_events | map_values(.error | length > 0) | keys_unsorted' '["NO_SUCH_EVENT","nopmu/event=1,umask=2/"]'
    expect_query '[entries, .event_definitions | has("NO_SUCH_EVENT")] | any' false
    expect_faults work 100
}

falls_back_on_the_defaults_if_every_event_is_bad() {
    PAPI_EVENTS=NO_SUCH_EVENT
    measure +work -work
    expect_query 'named("work") | has("PAPI_TOT_INS") or has("perf::TASK-CLOCK")' true
}

a_refusal_that_regions_get_around_ends_no_program() {
    need jq
    export SIM_MACHINE=server SIM_WORK_PER_READ=1000
    PAPI_EVENTS=NO_SUCH_EVENT,r01c4,r02c4,r04c4,r08c4,r10c4,r20c4
    run_ok scripted_steps exit-on-errors +work -work
    expect_err multiplexed
    expect_query '.event_definitions.r01c4.multiplexed' yes
    run scripted_steps exit-on-errors +work -other
    expect_status 1
    expect_err "Invalid argument: no region named 'other'"
}

a_ratio_is_stored_as_its_terms() {
    printf 'CPU,*\nEVENT,SHARE,DERIVED_INFIX,100*N0/N1,perf::MINOR-FAULTS,perf::PAGE-FAULTS\n' >events.csv
    printf 'EVENT,BYTES,DERIVED_INFIX,4096*N0,perf::PAGE-FAULTS\n' >>events.csv
    export PAPI_USER_EVENTS_FILE=events.csv PAPI_EVENTS=SHARE,BYTES,perf::PAGE-FAULTS
    measure repeat=3 [ +work touch=10 -work ]
    expect_empty "$err"
    expect_query '.ratio_definitions.SHARE | [.kind, .terms[1]]' '["ratio","perf::PAGE-FAULTS"]'
    expect_query '[.event_definitions[.ratio_definitions.SHARE.terms[]].term]' '["yes",null]'
    expect_query 'first(named("work")) | [has("SHARE"), (.BYTES | total >= 40960)]' '[false,true]'
    need_papi_report
    run_ok papi_report --csv
    expect_equal "$(column_of SHARE work)" 100
}

keeps_the_value_at_the_end_of_an_instant_event() {
    PAPI_EVENTS=perf::PAGE-FAULTS=instant,perf::MINOR-FAULTS=delta
    export PAPI_HL_CALLS=1
    measure repeat=3 [ +work touch=1000 -work ]
    expect_query '[.event_definitions[].type]' '["instant","delta"]'
    expect_query '[entries | (."perf::PAGE-FAULTS", ."perf::MINOR-FAULTS") | total / 1000 | floor]' '[1,1,3,2]'
    expect_query '[.event_definitions[] | .kind, .scope]' '["level","thread","total","thread"]'
    expect_query '.threads."0" | [.means."1"[], .extremes."1"."perf::PAGE-FAULTS"[] | tonumber / 500 | floor]' '[5,4,6]'
}

counts_several_components() {
    need jq
    export SIM_MACHINE=server SIM_WORK_PER_READ=1000 PAPI_EVENTS=uncore_imc_0/event=4,umask=3/,PAPI_TOT_INS
    run_ok scripted_steps +work -work
    expect_empty "$err"
    expect_query '[.event_definitions[].component]' '["perf_event_uncore","perf_event"]'
    expect_query 'named("work") | [(.PAPI_TOT_INS | total > 0), has("uncore_imc_0/event=4,umask=3/")]' '[true,true]'
    expect_query '[.event_definitions[].scope, (.threads."0".begins | keys)]' '["socket","thread",["0"]]'
}

measures_time_where_nothing_counts() {
    need jq
    unset PAPI_EVENTS
    run_ok env SIM_MACHINE=container scripted_steps +work -work
    expect_err 'only time: .'
    expect_query 'named("work") | keys' '["cycles","name","parent_region_id","real_time_nsec"]'
}

reads_count_from_the_beginning() {
    measure +work touch=1000 '?work' +inner touch=1000 '?work' -inner touch=1000 -work
    expect_query 'named("work")."perf::PAGE-FAULTS" | map_values(tonumber / 1000 | floor)' \
        '{"region_value":3,"read_1":1,"read_2":2}'
    expect_query 'named("work").real_time_nsec | keys' '["read_1","read_2","region_value"]'
}

keeps_a_bounded_number_of_reads() {
    measure +work repeat=5000 [ '?work' ] -work
    expect_query 'named("work").cycles | length' 1001
    expect_query faults reads_dropped:work:4000
}

the_first_region_counts_only_its_own_faults() {
    need_plain_build
    measure +first touch=1000 -first
    expect_faults first 1000
}

a_parent_is_not_charged_for_its_childrens_entries() {
    need_plain_build
    measure +parent touch=1000 names=10000 repeat=2000 [ +child '?child' -child ] -parent
    expect_faults parent 1000
    expect_query '[entries.name] | unique | length' 10002
}

folds_later_calls() {
    export PAPI_HL_CALLS=2
    measure repeat=2 [ +a -a ] +a touch=1000 -a +a touch=3000 -a +b +a -a -b
    expect_query '[entries | [.name, .region_count]]' '[["a",null],["a",null],["a","2"],["b",null],["a",null]]'
    expect_query '.threads."0" | [.regions."2"."perf::PAGE-FAULTS", .extremes."2"."perf::PAGE-FAULTS"[]] |
        map(tonumber / 1000 | floor)' '[4,1,3]'
}

papi_hl_calls_sets_the_number_of_entries() {
    for setting in all:1500 0:1 :1001 many:1001; do
        export PAPI_HL_CALLS="${setting%:*}"
        measure repeat=1500 [ +a -a ]
        expect_query '[entries | .region_count // 1 | tonumber] | [length, add]' "[${setting#*:},1500]"
    done
    expect_err "PAPI_HL_CALLS is 'many'"
}

many_calls_stay_small() {
    need_plain_build
    measure repeat=200000 [ +a -a ] usage
    expect_range "$(cut -d' ' -f2 "$out")" 1 20000
    expect_range "$(wc -c <"$report")" 1 2000000
    expect_query 'last(entries).region_count' 199000
}

short_threads_leave_no_descriptor() {
    measure +main usage threads=400 [ +work -work ] usage -main
    expect_equal "$(cut -d' ' -f1 "$out" | uniq | wc -l)" 1
    expect_query '[(.threads | length), .threads."0".tid == .pid]' '[401,true]'
}

any_bytes_in_a_name_are_kept() {
    odd=$(printf 'a "quote", a \\ and a\nnewline \001 caf\303\251')
    set --
    for name in "$odd" '' "$(printf '\351')" "$(printf '\350')" "$(printf '\357\277\275E9')" "$(printf '\355\240\200\342')"; do
        set -- "$@" "+$name" "-$name"
    done
    measure "$@"
    expect iconv -f UTF-8 -t UTF-16 -o utf16 "$report"
    expect_query 'first(entries).name' "$odd"
    expect_query '[entries.name] | unique | length' 6
}

a_region_left_open_is_measured_and_marked() {
    measure +done -done +open touch=1000 threads=1 [ +gone touch=500 ]
    expect_query faults 'left_open:gone:1 left_open:open:1'
    expect_faults gone 500
    expect_range "$(query 'named("open")."perf::PAGE-FAULTS"')" 1000 3000
    expect_equal "$(grep -c 'never ended' "$err")" 1
}

crossed_regions_both_keep_their_counts() {
    measure +a touch=100 +b touch=200 -a =-1 touch=400 -b +c -c
    expect_query faults 'crossed:a:1 crossed:b:1'
    expect_faults a 300
    expect_faults b 600
    expect_query 'named("c").parent_region_id' -1
}

nests_100_deep() {
    measure nest=100
    expect_query '[entries.parent_region_id | tonumber] == [range(-1; 99)]' true
    expect_query faults ''
}

a_forgotten_end_in_a_loop_costs_only_that_region() {
    measure repeat=3000 [ +step +forgotten -step =-1 ] +after touch=100 -after
    expect_query '[named("step", "forgotten") | .region_count // 1 | tonumber] | add' 6000
    expect_query 'named("after").parent_region_id' -1
    expect_faults after 100
}

nesting_past_the_limit_loses_only_the_deepest_calls() {
    measure +main nest=1500 +after -after -main
    expect_query faults lost::477
    expect_query 'named("after").parent_region_id' 0
}

bad_calls_are_refused_and_listed() {
    long=$(printf '%070000d' 0)
    measure -early =-1 +work +NULL =-1 -NULL =-1 '?NULL' =-1 "+$long" =-1 -typo =-1 -typo =-1 '?typo' =-1 touch=100 -work
    expect_query faults 'bad_name::4 unmatched_end:early:1 unmatched_end:typo:2 unmatched_read:typo:1'
    expect_range "$(query 'named("work")."perf::PAGE-FAULTS"')" 100 2000
    measure strays=1000
    expect_query '[.threads[].faults[].count | tonumber] | [length, add]' '[65,1000]'
}

stop_releases_the_counters_until_the_next_begin() {
    measure stop =-7 usage +a -a stop stop =-7 usage +b touch=100 -b
    expect_equal "$(cut -d' ' -f1 "$out" | uniq | wc -l)" 1
    expect_faults b 100
    expect_query faults ''
}

shutdown_loses_nothing() {
    measure background [ +idle touch=300 ready sleep=600000 ] await=1 \
        +across touch=100 shutdown touch=5000 +later touch=200 -later -across shutdown
    expect_query faults 'interrupted:across:1 interrupted:idle:1 left_open:idle:1'
    expect_faults later 200
    expect_faults idle 300
    expect_range "$(query 'named("across")."perf::PAGE-FAULTS"')" 300 2000
    expect_query '.threads."0".lower_bounds' '{"0":{"perf::PAGE-FAULTS":"interrupted"}}'
}

the_programs_own_set_counts_beside_the_regions() {
    export OWN_EVENT=perf::PAGE-FAULTS
    measure +a -a shutdown own-start +b touch=10000 -b own-stop=10000 +c own-start touch=10000 own-stop=10000 -c
    expect_faults b 10000
}

a_forked_child_reports_only_its_own_regions() {
    measure +before -before +around fork [ -around ] fork [ +child touch=100 -child -around ] touch=1000 -around
    expect_query '[entries.name]' '["before","around"]'
    expect_equal "$(count_files 'papi_hl_output*/*')" 2
    parent=$(query '[.run, .started]')
    report=$(find papi_hl_output -name 'rank_000000_*.json')
    expect_query '[entries.name], faults' '["child"]'
    expect_query '[.run, .started]' "$parent"
    expect_range "$(query 'named("child")."perf::PAGE-FAULTS"')" 100 2000
}

children_forked_before_any_region_are_one_run() {
    measure repeat=3 [ fork [ +child -child ] ]
    expect_equal "$(ls) $(count_files 'papi_hl_output/rank_000000_*.json')" 'papi_hl_output 3'
}

an_exit_handler_may_end_a_region() {
    measure atexit [ -whole ] +whole
    expect_query '[entries.name], faults' '["whole"]'
}

exits_while_other_threads_measure() {
    measure repeat=3 [ background [ +a -a ready repeat=1000000000 [ +a +b -b -a ] ] ] await=3 sleep=20
    expect_query '[.threads[] | select(.regions | length > 0)] | length' 3
}

a_signal_handler_may_exit_in_the_middle_of_a_call() {
    need_plain_build
    export PAPI_HL_CALLS=0
    for delay in 1000 1100 1200 1300 1400 1500 1600 1700; do
        measure +a -a alarm="$delay" repeat=1000000000 [ +a -a ]
        expect_range "$(query 'named("a").real_time_nsec | total')" 1 60000000000
    done
}

closed_descriptors_give_no_count_until_the_next_begin() {
    measure +good touch=100 -good +outer +spoilt close=1024 -spoilt +after touch=200 -after -outer
    expect_faults good 100
    expect_faults after 200
    expect_query '.threads."0" | [.coverage."2"[], (.coverage | keys), .lower_bounds]' \
        '["0",["1","2"],{"1":{"perf::PAGE-FAULTS":"interrupted"}}]'
}

an_event_tied_to_a_cpu_is_never_extrapolated() {
    need taskset
    { taskset -c 0 true && taskset -c 1 true; } 2>/dev/null || skip "this needs CPUs 0 and 1"
    PAPI_EVENTS=perf::PAGE-FAULTS,perf::PAGE-FAULTS:cpu=1
    measure cpu=0 +away touch=1000 -away
    expect_err 'cpu=1: it is tied'
    expect_query '[(.uncounted_events, .event_definitions | keys[])]' '["perf::PAGE-FAULTS:cpu=1","perf::PAGE-FAULTS"]'
    measure cpu=0 +away touch=100 -away +both touch=3000 cpu=1 touch=1000 -both
    expect_range "$(query 'named("both")."perf::PAGE-FAULTS:cpu=1"')" 1000 1900
    expect_query '.threads."0" | [.coverage."0"[], .lower_bounds."1"[]]' '["0","tied"]'
}

one_line_names_the_events_that_lack_a_pmu() {
    need jq
    need_no_pmu
    PAPI_EVENTS=PAPI_TOT_INS,perf::PAGE-FAULTS,PAPI_TOT_CYC,perf::BRANCHES
    measure threads=2 [ +a -a ]
    expect_equal "$(wc -l <"$err")" 1
    expect_err 'PAPI_TOT_INS, PAPI_TOT_CYC, perf::BRANCHES: .'
    PAPI_HL_GROUPS=cache,topdown measure +a -a
    expect_equal "$(wc -l <"$err")" 1
    expect_err 'PAPI_TOT_INS, .* and [0-9]+ more: .*papi_doctor$'
    need_papi_report
    run_ok papi_report papi_hl_output
    expect_equal "$(grep -c papi_doctor "$out")" 1
}

papi_events_takes_512_events() {
    seq 513 | sed 's/.*/EVENT,TIMES_&,DERIVED_INFIX,N0*&,perf::PAGE-FAULTS/' >events.csv
    export PAPI_USER_EVENTS_FILE=events.csv
    PAPI_EVENTS=$(seq -s, -f 'TIMES_%g' 513)
    measure +work touch=10 -work
    expect_err 'TIMES_513: .*512 events'
    expect_query 'named("work") | [length, (.TIMES_512 | total >= 5120)]' '[516,true]'
    # More native events than one set holds, each with a descriptor of its own.
    PAPI_EVENTS=$(seq -s, -f 'perf::PAGE-FAULTS:period=%g' 100001 100512)
    measure +work touch=10 -work
    expect_query '[(named("work") | length, (."perf::PAGE-FAULTS:period=100512" | total >= 10)), .threads[].coverage]' \
        '[516,true,null]'
}

a_group_adds_its_events_and_the_report_keeps_the_definitions() {
    printf 'event touched = perf::MINOR-FAULTS\nmetric touched_mb = touched / 256\n' >mine.txt
    export PAPI_METRICS_FILE=mine.txt PAPI_HL_GROUPS=touched_mb,no_such_group
    measure +work touch=2560 -work
    expect_err 'PAPI_HL_GROUPS: .*no_such_group'
    expect_query '[(.event_definitions | keys_unsorted), (.metric_definitions | contains("touched_mb"))]' \
        '[["perf::PAGE-FAULTS","perf::MINOR-FAULTS"],true]'
    need_plain_build
    need_papi_report
    run_ok papi_report --csv
    expect_equal "$(column_of touched_mb work | cut -d. -f1)" 10
}

a_setting_that_cannot_take_effect_is_named() {
    export PAPI_HL_SCOPE=node PAPI_HL_FLUSH=often PAPI_METRICS_FILE=missing.txt
    measure +work touch=100 -work
    for text in "PAPI_HL_SCOPE is 'node'" "PAPI_HL_FLUSH is 'often'" 'PAPI_METRICS_FILE: .*missing.txt'; do
        expect_err "$text"
    done
    expect_faults work 100
}

an_event_that_is_registered_late_counts_from_the_next_begin() {
    need jq
    need_software_events
    export PAPI_EVENTS=sde:::late::faults,perf::PAGE-FAULTS,sde:::late::never STEP_COMMAND='touch registered'
    run_ok stand_in_steps +main touch=2000 +early -early shell +late touch=1000 -late threads=1 [ +other -other ] -main
    expect_equal "$(grep -c . "$err") $(query '.uncounted_events | keys[]')" '1 sde:::late::never'
    expect_range "$(query 'named("late")."sde:::late::faults"')" 1000 1900
    expect_range "$(query 'named("main")."perf::PAGE-FAULTS"')" 3000 9000
    expect_query '[.threads[] | .coverage."1"[]?, .lower_bounds]' '["0",{"0":{"sde:::late::faults":"interrupted"}},null]'
}

no_callback_of_the_programs_runs_under_the_lock() {
    need jq
    need_software_events
    export PAPI_EVENTS=sde:::late::faults STEP_COMMAND='touch registered' NO_READS_UNDER_LOCK=1 PAPI_HL_TRACE=1
    for ending in touch=1 shutdown; do
        rm -f registered
        run_ok stand_in_steps +early -early shell background [ +other touch=1000 +inner -inner ready sleep=60000 ] await=1 \
            +main touch=2000 "$ending"
        expect_range "$(query 'named("main")."sde:::late::faults"')" 2000 3900
        expect_range "$(query 'named("other")."sde:::late::faults"')" 1000 2900
    done
    expect_query '[.threads[].lower_bounds[][]]' '["interrupted","interrupted"]'
}

a_floating_point_event_keeps_its_fractions() {
    need jq
    need_software_events
    need_plain_build
    run_ok env IN_EIGHTHS=1 PAPI_HL_CALLS=0 stand_in_steps +warm touch=1 -warm +a touch=5 -a +a touch=9 -a
    expect_query '[.event_definitions[].number, named("a")."perf::PAGE-FAULTS"]' '["floating","2"]'
    expect_query '.threads."0" | [.fractions."1"[], .extremes."1"."perf::PAGE-FAULTS"[]] | map(tonumber * 8) |
        [.[0] == .[1] + .[2], .[1] >= 5, .[1] < 9, .[2] >= 9]' '[true,true,true,true]'
}

a_trace_keeps_each_call() {
    export PAPI_HL_TRACE=1 PAPI_HL_CALLS=0
    measure +outer +inner touch=1000 -inner +inner touch=2000 -inner -outer +open
    expect_query '[.trace_events, (.threads."0".trace[] | [.[0], (.[3] | tonumber / 1000 | floor)])]' \
        '[["perf::PAGE-FAULTS"],["1",1],["1",2],["0",3],["2",0]]'
    expect_query '.threads."0".trace | map(map(tonumber) | [.[1], .[1] + .[2]]) |
        [.[2][0], .[0][], .[1][], .[2][1], .[3][]] | . == sort' true
}

a_full_trace_drops_calls_but_no_total() {
    export PAPI_HL_TRACE=1 PAPI_HL_TRACE_MB=0.01
    measure +outer repeat=5000 [ +inner -inner ] -outer
    expect_query '.threads."0" | [(.trace | length < 500), (.trace | length) + (.trace_dropped | tonumber), .trace[-1][0]]' \
        '[true,5001,"0"]'
    expect_query '[named("inner") | .region_count // 1 | tonumber] | add' 5000
}

the_programs_locale_changes_nothing() {
    need localedef
    localedef -i de_DE -f ISO-8859-1 "$scratch/de_DE" 2>/dev/null || skip "the sources of the locales are not installed"
    need jq
    run_ok env LOCPATH="$scratch" LC_ALL=de_DE steps locale +a sleep=2 -a +b close=1024 -b
    expect_out '^0,5$'
    expect_query '[entries.real_time_nsec, .threads[].coverage[][] | tonumber] | length' 3
}

prints_only_when_asked() {
    export PAPI_REPORT=0 PAPI_HL_VERBOSE=off PAPI_HL_TRACE=0
    measure +work -work
    expect_empty "$out"
    expect_query 'has("trace_events")' false
    export PAPI_REPORT=1
    measure +work -work
    expect_equal "$(head -n 3 "$out" | tr '\n' '|')" '||PAPI-HL Output:|'
    tail -n +4 "$out" | expect cmp - "$report"
    unset PAPI_REPORT
    export PAPI_HL_VERBOSE=1
    measure -work =-1
    expect_out '^PAPI-HL Info: counting perf::PAGE-FAULTS'
    expect_out "^PAPI-HL Error: no region named 'work'"
}

run_cases writes_papis_layout_and_nothing_else measures_time defaults_to_events_that_count \
    names_a_bad_event_once_and_counts_the_rest falls_back_on_the_defaults_if_every_event_is_bad \
    a_refusal_that_regions_get_around_ends_no_program \
    a_ratio_is_stored_as_its_terms keeps_the_value_at_the_end_of_an_instant_event counts_several_components \
    measures_time_where_nothing_counts reads_count_from_the_beginning keeps_a_bounded_number_of_reads \
    the_first_region_counts_only_its_own_faults a_parent_is_not_charged_for_its_childrens_entries folds_later_calls \
    papi_hl_calls_sets_the_number_of_entries many_calls_stay_small short_threads_leave_no_descriptor \
    any_bytes_in_a_name_are_kept a_region_left_open_is_measured_and_marked \
    crossed_regions_both_keep_their_counts nests_100_deep \
    a_forgotten_end_in_a_loop_costs_only_that_region nesting_past_the_limit_loses_only_the_deepest_calls \
    bad_calls_are_refused_and_listed stop_releases_the_counters_until_the_next_begin shutdown_loses_nothing \
    the_programs_own_set_counts_beside_the_regions a_forked_child_reports_only_its_own_regions \
    children_forked_before_any_region_are_one_run an_exit_handler_may_end_a_region exits_while_other_threads_measure \
    a_signal_handler_may_exit_in_the_middle_of_a_call closed_descriptors_give_no_count_until_the_next_begin \
    an_event_tied_to_a_cpu_is_never_extrapolated one_line_names_the_events_that_lack_a_pmu papi_events_takes_512_events \
    a_group_adds_its_events_and_the_report_keeps_the_definitions a_setting_that_cannot_take_effect_is_named \
    an_event_that_is_registered_late_counts_from_the_next_begin a_floating_point_event_keeps_its_fractions \
    a_trace_keeps_each_call a_full_trace_drops_calls_but_no_total no_callback_of_the_programs_runs_under_the_lock \
    the_programs_locale_changes_nothing prints_only_when_asked
