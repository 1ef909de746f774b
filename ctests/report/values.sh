#!/bin/sh
# What papi_report makes of each kind of value, and of files in every format.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

# Each CSV is what release 0.1 printed for the file. New columns follow its last.
older_files_give_what_they_gave() {
    need_json
    for name in version-1 version-1-regions version-1-stat papi-7.2; do
        run_ok papi_report --csv "$samples/$name.json"
        columns=$(awk -F, '{ print NF; exit }' "$samples/$name.csv")
        # CPU use was over the sum of the threads' times, and is now over the elapsed time.
        [ "$name" != version-1-regions ] || columns=$((columns - 2))
        expect_equal "$(cut -d, -f"1-$columns" "$out")" "$(cut -d, -f"1-$columns" "$samples/$name.csv")"
    done
}

time_is_the_slowest_threads_and_rates_are_over_it() {
    expect_json 'region("solve/sweep") | [.elapsed_time_nsec.total, .real_time_nsec.total]' '[2000,3000]' "$sample"
    sed 's/PAPI_TOT_CYC/perf::TASK-CLOCK/g' "$sample" >clock.json
    expect_json 'region("solve/sweep").metrics.cpu_use' 250 clock.json
}

a_ratio_comes_from_the_totals_of_its_terms() {
    expect_json 'region("solve/sweep").events.INS_PER_KCYC | [.total, .min, .max]' '[1400,333,3000]' "$sample"
    expect_json '[.regions[].events.INS_PER_KCYC | .quality]' '["estimate","exact",null,"estimate"]' "$sample"
    run_ok papi_report "$sample"
    expect_out INS_PER_KCYC
    expect_no_out PAPI_TOT_CYC
}

a_level_has_a_last_value_and_a_mean_and_no_total() {
    expect_json '[.regions[].events."sde:::heat::residual" | [.total, .median, .mean]]' \
        '[[null,0.25,0.25],[null,1.75,1.75],[null,2,2],[null,1,4.5]]' "$sample"
    expect_json 'region("solve/sweep").events."vmware:::MEM_USED".mean' null "$samples/version-1.json"
}

what_was_not_counted_has_no_value() {
    expect_json 'region("solve/halo") | [.events.PAPI_TOT_INS, .events.PAPI_L3_TCM, .metrics.ipc]' '[null,null,null]' \
        "$sample"
    run_ok papi_report --csv --raw "$sample"
    expect_out ',solve/halo,1,PAPI_TOT_INS,,,total,thread,not_counted,0$'
    expect_err 'PAPI_L3_TCM was not counted: this CPU'
}

short_calls_are_added_raw_and_scaled_once() {
    # 10 were counted in a tenth of the first call, 90 in nine tenths of the second, and none in the third.
    simple a.json 100 100 '.threads."0" |= (.regions += {"1": entry("work"; -1; 100; 100), "2": entry("work"; -1; 900; 0)} |
        .coverage = {"0": {E: 0.1}, "1": {E: 0.9}, "2": {E: 0}} | .wanted = {"2": 200})'
    expect_json 'region("work").events.E | [.total, .coverage, .quality]' '[400,0.25,"estimate"]' a.json
    jq '.event_definitions.E.tied = "yes" | .threads."0".coverage |= {"2"}' a.json >tied.json
    expect_json 'region("work").events.E | [.total, .quality]' '[200,"lower_bound"]' tied.json
}

marks_reach_every_output() {
    variant a.json 'del(.event_definitions.PAPI_TOT_CYC.term)'
    run_ok papi_report a.json
    expect_out '^solve .* ~9,000 \(50%\) '
    expect_out '^write .* >1,000 .* partial$'
    expect_out 'PAPI_HL_SCOPE=process'
    expect_json '[[.regions[].partial], region("write").estimated_metrics]' '[[false,false,false,true],["ipc"]]' a.json
    run_ok papi_report --csv a.json
    expect_out '^write,.*,1000,1,exact,lower_bound,'
    simple whole.json 1 1 '.unwatched = {cpu_nsec: 75, process_cpu_nsec: 100}'
    expect_json '[region("work").partial, (.notes[0] | test("75% of"))]' '[true,true]' whole.json
}

# watcher FILE HOST BEGIN NSEC COUNT [FILTER]
watcher() {
    simple "$1" "$4" "$5" ".event_definitions.E.scope = \"node\" | .host = \"$2\" | .threads[].begins = {\"0\": $3} | ${6:-.}"
}

expect_shared() {
    expect_json 'region("work").events.E | [.total, .quality]' "$1" run
}

a_shared_source_is_counted_once() {
    expect_json 'region("solve/sweep").events."energy:::node" | [.total, .quality]' '[400,"exact"]' "$sample"
    watcher run/rank_0.json a 0 100 1000
    watcher run/rank_1.json a 200 100 500
    expect_shared '[1500,"exact"]'
    watcher run/rank_1.json a 200 100 500 '.time_origin_nsec = "1772442904120330850"'
    expect_shared '[1250,"estimate"]'
    watcher run/rank_1.json a 200 100 500 'del(.threads[].begins)'
    watcher run/rank_2.json b 0 100 70
    expect_shared '[1070,"lower_bound"]'
    watcher run/rank_1.json a 0 100 500 '.event_definitions.E.source = "socket 1"'
    expect_shared '[1570,"exact"]'
}

older_files_share_by_component_and_process_scope_by_process() {
    for rank in 0 1; do simple "run/rank_$rank.json" 100 "5$rank" 'del(.tally_format) | .event_definitions.E = {component: "rapl"}'; done
    expect_shared '[51,"lower_bound"]'
    for rank in 0 1; do
        simple "run/rank_$rank.json" 100 50 '.region_scope = "process" | .threads[].begins = {"0": 0} | .threads."1" = .threads."0"'
    done
    expect_shared '[100,"exact"]'
}

workers_stand_under_the_main_threads_region() {
    expect_json '[.regions[] | [.path, .threads]]' '[["solve",1],["solve/sweep",2],["solve/halo",1],["write",1]]' "$sample"
}

the_order_of_keys_does_not_matter() {
    variant reversed.json 'walk(if type == "object" then to_entries | reverse | from_entries else . end)'
    jq -Sc . "$sample" >sorted.json
    for file in "$sample" reversed.json sorted.json; do
        papi_report --csv --raw "$file" 2>/dev/null | sort | cksum
    done >sums
    expect_equal "$(uniq sums | wc -l)" 1
}

texts_survive_the_end_of_the_buffer() {
    simple a.json 1 1 '.threads[].regions = ([range(3000) | {key: tostring, value: entry("é\"\(. % 2)" + "x" * 40; -1; 1; 12345)}] |
        from_entries) | .notes = ["y" * 200000]'
    expect_json '[[.regions[].events.E.total], (.notes[0] | length)]' '[[18517500,18517500],200000]' a.json
}

unsigned_counts_keep_every_digit() {
    simple a.json 1 18446744073709551615
    run_ok papi_report --csv a.json
    expect_out ',18446744073709551615,'
}

a_report_may_follow_intervals() {
    simple whole.json 1 7
    { echo '{"interval_end":"1.0"}' && echo '{"interval_end":"2.0"}' && jq -c . whole.json; } >a.json
    expect_json 'region("work").events.E.total' 7 a.json
}

damaged_tables_are_named() {
    while read -r words filter; do
        variant a.json "$filter"
        run papi_report --trace a.json
        expect_status 1
        expect_err "skipping a.json: .*$words"
    done <<'LIST'
begins .threads."0".begins."0" = "soon"
means .threads."0".means = []
fractions .threads."0".fractions."0"."sde:::heat::residual" = "1,5"
formula .ratio_definitions[].formula = "N7/"
trace .threads."0".trace[0] = ["1"]
no.entry .threads."0".trace[0][0] = "9"
twice .threads."00" = .threads."0"
fault .threads."0".faults = [{}]
LIST
}

run_cases older_files_give_what_they_gave time_is_the_slowest_threads_and_rates_are_over_it \
    a_ratio_comes_from_the_totals_of_its_terms a_level_has_a_last_value_and_a_mean_and_no_total \
    what_was_not_counted_has_no_value short_calls_are_added_raw_and_scaled_once marks_reach_every_output \
    a_shared_source_is_counted_once older_files_share_by_component_and_process_scope_by_process \
    workers_stand_under_the_main_threads_region the_order_of_keys_does_not_matter texts_survive_the_end_of_the_buffer \
    unsigned_counts_keep_every_digit a_report_may_follow_intervals damaged_tables_are_named
