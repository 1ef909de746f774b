#!/bin/sh
# papi_report on several runs: passes, repeats, and folders that hold more than one.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

passes_become_columns() {
    simple a.json 100 600
    simple pass.json 300 200
    sed 's/"E"/"F"/' pass.json >b.json
    echo 'metric e_for_f = E / F' >mine.txt
    expect_json 'region("work") | [.calls, .elapsed_time_nsec.total, .events.E.total, .events.F.total, .events.F.quality,
        .events.F.stddev, .metrics.e_for_f]' '[1,200,600,200,"exact",null,3]' --combine --metrics mine.txt a.json b.json
}

repeats_become_a_mean_and_a_spread() {
    for run in 1:90 2:100 3:110; do simple "runs/run_${run%:*}/papi_hl_output/rank_0.json" 1000 "${run#*:}"; done
    echo 'metric twice = 2 * E' >runs/metrics.txt
    expect_json '[.runs, (region("work") | .metrics.twice, (.events.E | .total, .runs, .stddev))]' '[3,200,100,3,10]' runs
    run_ok papi_report runs
    expect_out '^work .* 100 \+-10.0%'
    run_ok papi_report --csv runs
    expect_out ',E runs,E stddev$'
    run_ok papi_report --csv --raw runs
    expect_out '^3,.*,E,110,'
    expect_json 'region("work").events.E.total' 300 --merge runs
    expect_json 'region("work") | [.rank, .events.E.total]' '[0,100]' --per-rank runs
}

a_ratio_of_repeats_is_that_of_the_means() {
    variant b.json '.threads."0".regions."1".PAPI_TOT_CYC = "12000"'
    expect_json 'region("solve/sweep").events.INS_PER_KCYC.total' 700 --combine "$sample" b.json
}

runs_that_differ_are_refused_with_the_difference() {
    simple a.json 1 1
    while read -r words filter; do
        simple b.json 1 1 "$filter"
        run papi_report --combine a.json b.json
        expect_status 1
        expect_err "cannot combine.*$words"
    done <<'LIST'
'work'.has.1.calls.in.a.json.but.3 .threads[].regions[].region_count = 3
'work/more'.is.in.b.json.but .threads[].regions."1" = entry("more"; 0; 1; 1)
rank.0.is.in.a.json .rank = 1
domain.is.'user' .domain = "all"
another.kind .event_definitions.E.kind = "level"
LIST
    run papi_report --combine a.json ./a.json
    expect_status 1
    expect_err 'a.json is given twice'
}

never_picks_one_run_in_silence() {
    simple papi_hl_output/rank_0.json 100 10
    simple papi_hl_output-earlier/rank_0.json 100 20
    for operand in '' .; do
        # shellcheck disable=SC2086
        run_ok papi_report $operand
        expect_out 'holds 1 more run, such as ./papi_hl_output-earlier'
    done
    expect_json 'region("work").events.E.total' 15 --combine
    simple trials/one/papi_hl_output/rank_0.json 100 10
    simple trials/two/rank_0.json 100 30
    run papi_report trials
    expect_status 1
    expect_err 'trials holds 2 runs.*--combine'
    expect_json 'region("work").events.E.total' 20 --combine trials
}

a_run_that_left_nothing_is_not_passed_over() {
    simple runs/run_1/rank_0.json 1 1
    mkdir runs/run_2
    run papi_report runs
    expect_status 1
    expect_err 'runs/run_2'
}

says_which_processes_are_incomplete() {
    simple run/rank_0.json 1 1 '.lost_processes = [7, 8]'
    simple run/rank_0_7.json 1 1 '.pid = 7 | .cut_short = "SIGTERM"'
    simple run/rank_0_5120.json 1 1 '.copy = "yes"'
    simple run/rank_1.json 1 1 '.cut_short = "checkpoint" | .event_definitions = {} | .threads = {} | .notes = ["Early"]'
    run_ok papi_report run
    expect_out '^work +3 '
    expect_out 'in 1 of 4 processes: cut short by SIGTERM'
    expect_out 'only a checkpoint'
    expect_out '^1 process with regions left no report, such as pid 8$'
    expect_out '^Early$'
    expect_json .complete false run
}

run_cases passes_become_columns repeats_become_a_mean_and_a_spread a_ratio_of_repeats_is_that_of_the_means \
    runs_that_differ_are_refused_with_the_difference never_picks_one_run_in_silence \
    a_run_that_left_nothing_is_not_passed_over says_which_processes_are_incomplete
