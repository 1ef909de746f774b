#!/bin/sh
# papi_report's ways to show a run.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

flat_counts_recursion_once() {
    simple a.json 100 10 '.threads[].regions += {"1": entry("part"; 0; 60; 6), "2": entry("work"; 1; 40; 4),
        "3": entry("part"; -1; 5; 1)}'
    expect_json '[.regions[] | [.path, .calls, .real_time_nsec.total, .exclusive_time_nsec.total, .events.E.total]]' \
        '[["work",2,100,80,10],["part",2,65,25,7]]' --flat a.json
}

sorts_among_siblings_and_keeps_the_top() {
    expect_json '[.regions[].name] | join(" ")' 'write solve sweep halo' --sort calls "$sample"
    expect_json '[.regions[].name] | join(" ")' 'solve halo sweep write' --sort name "$sample"
    expect_json '[.regions[].name] | join(" ")' 'solve sweep' --sort exclusive --top 1 "$sample"
    expect_json '[[.regions[].name], .notes[-1]]' '[["solve"],"--top leaves out 3 of 4 regions"]' --top 1 "$sample"
    run papi_report --sort typo "$sample"
    expect_status 1
    expect_err "no event 'typo'"
}

shows_each_rank() {
    simple run/rank_0.json 100 1 '.threads."1" = .threads."0"'
    simple run/rank_10.json 300 5
    expect_json '[.regions[] | [.rank, .calls, .elapsed_time_nsec.total, .events.E.total]]' '[[0,2,100,2],[10,1,300,5]]' \
        --per-rank run
    run_ok papi_report --per-rank run
    expect_out '^work +10 +1 +300 ns'
    run_ok papi_report --per-rank --csv run
    expect_out '^work,.*,10$'
}

raw_rows_are_tidy() {
    need_json
    run_ok papi_report --csv --raw -e time -e energy:::node "$sample"
    expect_equal "$(wc -l <"$out")" 11
    expect_out '^run,rank,host,pid,thread,region,path,calls,event,value,units,kind,scope,quality,coverage$'
    expect_out '^1,0,node17,5120,1,sweep,solve/sweep,1,energy:::node,200,nJ,total,node,exact,1$'
}

text_fits_the_terminal() {
    variant a.json '.threads."0".regions."0".name = "long" * 40 | .threads."0".regions."2".name = "書" * 40'
    for width in 40 80; do
        COLUMNS=$width run_ok papi_report a.json
        expect_range "$(LC_ALL=C.UTF-8 wc -L <"$out")" 30 "$width"
        expect_out '^longlong.*\.\.\. '
    done
}

names_cannot_drive_a_terminal() {
    need script
    # shellcheck disable=SC2016
    variant a.json '"\u001b[2J\u009b2J" as $bad | .threads."0".regions."0".name = $bad | .notes = [$bad] | .host = $bad |
        .uncounted_events = {($bad): {}}'
    for flags in '' --csv '--csv --raw' --json --trace --html '-e typo' '--diff a.json --fail-above 1'; do
        script -qc "papi_report $flags a.json" /dev/null >seen </dev/null || true
        expect_in seen '2J'
        expect_not_in seen "$(printf '\033\\[2J|\302\233')"
    done
}

writes_a_trace_with_a_track_for_each_thread() {
    variant run/rank_0.json .
    variant run/rank_1.json '.time_origin_nsec = "1772442904120332500"'
    run_ok papi_report --trace run
    expect_err 'lacks 6 calls'
    expect_equal "$(jq -c '[.traceEvents[] | select(.ph == "X")] | [length, (map([.pid, .tid]) | unique | length), .[0].args,
        .[3].args, map(select(.pid == 2) | [.name, .ts, .dur])[:2]]' "$out")" \
        '[8,4,{"PAPI_TOT_INS (estimate)":9000,"PAPI_TOT_CYC":6000},{"PAPI_TOT_CYC":70},[["solve",1.5,4],["sweep",2.5,2]]]'
    expect_out '"process_name".*"rank 1 \(node17, pid 5120\)"'
    run papi_report --trace "$samples/version-1.json"
    expect_status 1
    expect_err PAPI_HL_TRACE=1
}

adds_the_users_metrics_and_uses_stored_ones() {
    simple a.json 2000000000 600
    printf 'metric per_second = E / seconds\n' >mine.txt
    printf 'metric twice = 2 * E\n' >more.txt
    expect_json 'region("work").metrics' '{"per_second":300,"twice":1200}' --metrics mine.txt --metrics more.txt a.json
    run_ok papi_report --csv --metrics mine.txt a.json
    expect_out ',per_second,'
    jq --rawfile text mine.txt '.metric_definitions = $text' a.json >stored.json
    expect_json 'region("work").metrics.per_second' 300 stored.json
    printf '\nmetric broken = E +\n' >bad.txt
    run papi_report --metrics bad.txt a.json
    expect_status 1
    expect_err 'bad.txt:2: '
}

names_the_main_limit_under_a_top_down_table() {
    simple a.json 1 1
    for metric in retiring=10 bad_speculation=5 frontend=5 backend=80; do
        echo "metric topdown_${metric%=*} = ${metric#*=} * E"
    done >topdown.txt
    run_ok papi_report --metrics topdown.txt a.json
    expect_out '^work: .*back end'
    expect_json 'region("work").verdict | test("back end")' true --metrics topdown.txt a.json
}

plots_regions_under_the_ceilings() {
    need xmllint
    simple a.json 1000000000 10 '.threads[].regions."1" = entry("<idle>"; -1; 5; 0)'
    printf 'metric arithmetic_intensity = E / 10\nmetric roofline_rate = E / seconds\n' >mine.txt
    echo '{"tally_roofline":1,"cpu":"Other","instructions":"AVX2","ceilings":[
        {"kind":"flops","name":"double","threads":1,"value":10,"unit":"GFLOP/s"},
        {"kind":"bandwidth","name":"memory","threads":1,"value":10,"unit":"GB/s"}]}' >machine.json
    run_ok papi_report --html --roofline machine.json --metrics mine.txt a.json
    # The one point is at the ridge, where the peak begins.
    expect_equal "$(xmllint --xpath 'concat(count(//circle), " M", //circle/@cx, " ", //circle/@cy)' "$out")" \
        "1 $(xmllint --xpath 'substring-before(//g[@class="ceiling"]/path/@d, "L")' "$out")"
    expect_out 'not the CPU of this run.* 1 of the regions'
    run papi_report --html --roofline machine.json a.json
    expect_status 1
    expect_err PAPI_HL_GROUPS=roofline
}

the_heat_maps_data_stays_data() {
    need xmllint
    variant a.json '.threads."1".label = "</script><b>&"'
    run_ok papi_report --html a.json
    expect_equal "$(xmllint --xpath 'string(//script[@id="heat-data"])' "$out" | jq -c '[.threads[1][2], .regions[1][:2]]')" \
        '["rank 0 </script><b>&",[[0,1],[2000,1000]]]'
}

refuses_flags_that_do_not_go_together() {
    need_json
    for words in --raw '--trace --csv' '--top 0' '--roofline f' '--combine --merge' '--ignore-below 1' \
        '--html --per-rank' '--csv --raw --top 1' '--sort a --sort b' '--lines --flat' '--papi-style sum'; do
        # shellcheck disable=SC2086
        run papi_report $words "$sample"
        expect_status 2
    done
}

run_cases flat_counts_recursion_once sorts_among_siblings_and_keeps_the_top shows_each_rank raw_rows_are_tidy \
    text_fits_the_terminal names_cannot_drive_a_terminal writes_a_trace_with_a_track_for_each_thread \
    adds_the_users_metrics_and_uses_stored_ones names_the_main_limit_under_a_top_down_table \
    plots_regions_under_the_ceilings the_heat_maps_data_stays_data refuses_flags_that_do_not_go_together
