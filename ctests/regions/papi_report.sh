#!/bin/sh
# papi_report on the first format, which every release must read whole, and on PAPI's. ctests/report has the rest.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

sample=$samples/version-1.json

# variant FILE FILTER: the sample, changed by jq.
variant() {
    need jq
    need_papi_report
    mkdir -p "$(dirname "$1")"
    jq "$2" "$sample" >"$1"
}

# simple FILE NSEC COUNT [FILTER]: a rank with the one region "work" and the one event PAPI_TOT_INS.
simple() {
    variant "$1" ".event_definitions |= {PAPI_TOT_INS} | .threads = {\"0\": {regions: {\"0\":
        {name: \"work\", parent_region_id: \"-1\", real_time_nsec: \"$2\", PAPI_TOT_INS: \"$3\"}}}} | ${4:-.}"
}

# expect_json FILTER EXPECTED OPERAND...: `region(PATH)` picks one.
expect_json() {
    need jq
    need_papi_report
    filter=$1 expected=$2
    shift 2
    run_ok papi_report --json "$@"
    expect_query "def region(\$path): .regions[] | select(.path == \$path); $filter" "$expected" "$out"
}

reads_version_1_whole() {
    need_papi_report
    run_ok papi_report "$sample"
    expect diff "$samples/version-1.txt" "$out"
}

gives_exact_figures_in_json() {
    expect_json '[.regions[] | [.path, .calls, .threads]]' \
        '[["solve",1,1],["solve/sweep",502,2],["solve/tiny",1,1]]' "$sample"
    expect_json 'region("solve") | [.real_time_nsec.total, .exclusive_time_nsec.total, .metrics.ipc, .faults]' \
        '[4000000,999920,1.5,{"left_open":1}]' "$sample"
    expect_json 'region("solve").events."vmware:::MEM_USED" | [.total, .max]' '[null,512]' "$sample"
}

an_uncounted_event_is_never_zero() {
    expect_json 'region("solve/tiny") | [.events.PAPI_TOT_CYC, .events.PAPI_L3_TCM, .metrics.ipc]' \
        '[null,null,null]' "$sample"
    run_ok papi_report --csv "$sample"
    expect_out '^tiny,.*,,,,,,,0,'
    expect_err 'PAPI_L3_TCM was not counted: this CPU'
}

uncounted_calls_are_estimated_from_the_others() {
    # The first thread counted 4,000,000 in 2 ms of its 3 ms; the second 1,000,000 in all of its 1 ms.
    expect_json 'region("solve/sweep").events.PAPI_TOT_CYC | [.total, .min, .max, .coverage]' \
        '[7000000,1000000,6000000,0.5]' "$sample"
}

keeps_every_digit() {
    simple a.json 1 9007199254740993
    run_ok papi_report --csv a.json
    expect_out ',9007199254740993,'
}

reads_papis_reports() {
    expect_json '[.regions[] | [.path, .calls, .events."perf::PAGE-FAULTS".total]]' \
        "$(query '[entries | ."perf::PAGE-FAULTS" | total] | [["outer",1,.[0]],["outer/inner",2,.[1]+.[2]]]' \
            "$samples/papi-7.2.json")" "$samples/papi-7.2.json"
    run_ok papi_report "$samples/papi-7.2.json"
    expect_out 'CPU use'
}

reads_what_the_library_writes() {
    need_papi_report
    need_software_events
    export PAPI_EVENTS=perf::PAGE-FAULTS PAPI_OUTPUT_DIRECTORY=place PAPI_REPORT=1
    steps nest=1024 repeat=1500 [ +a '?a' -a ] >printed
    for operand in '' place printed; do
        # shellcheck disable=SC2086
        run_ok papi_report $operand
        expect_out '^a +1,500 '
        expect_out '\[1024\] level'
    done
    PAPI_REPORT='' steps +a fork [ +a -a ] -a >printed
    run_ok papi_report
    expect_out '1 rank, 2 processes'
}

finds_metrics_under_any_spelling() {
    for names in instructions,cpu-cycles perf::INSTRUCTIONS:u,cpu/cycles/u perf_event:::INST_RETIRED:ANY_P,papi_tot_cyc; do
        variant a.json "walk(if type == \"object\" then with_entries(.key |=
            ({PAPI_TOT_INS: \"${names%,*}\", PAPI_TOT_CYC: \"${names#*,}\"}[.] // .)) else . end)"
        expect_json 'region("solve").metrics.ipc' 1.5 a.json
    done
    sed 's/PAPI_TOT_INS/&:k/' "$sample" >kernel.json
    expect_json 'region("solve").metrics | has("ipc")' false kernel.json
}

shows_the_spread_over_ranks() {
    for rank in 0:100 1:300 2:1100 3:500; do simple "run/rank_00000${rank%:*}.json" "${rank#*:}" 7; done
    expect_json 'region("work").real_time_nsec | [.total, .min, .median, .max, .imbalance_percent, .max_rank]' \
        '[2000,100,400,1100,120,2]' run run/rank_000001.json
    run_ok papi_report --event time run
    expect_out '^work +4 +100 ns +400 ns +1.10 us +120% +rank 2$'
    expect_no_out 'PAPI_TOT_INS in each'
    rm run/rank_000003.json
    run_ok papi_report run
    expect_out "Only 3 of the run's 4 ranks"
}

refuses_to_merge_runs_unless_asked() {
    simple a/rank_000000.json 100 1
    simple other_name/rank_000001.json 100 1 '.run = "other"'
    simple other_start/rank_000000.json 100 1 '.started = "later" | .pid = "9"'
    simple copy/rank_000000.json 100 1
    for other in other_name other_start copy; do
        run papi_report a "$other"
        expect_status 1
        expect_err 'not of one run.*--merge'
        expect_json '[region("work").calls, (.notes | any(test("several runs")))]' '[2,true]' --merge a "$other"
    done
}

names_and_skips_damaged_files() {
    simple run/rank_000000.json 100 1
    head -c 700 "$sample" >run/cut.json
    printf '{\000}' >run/binary.json
    printf '%0100000d' 0 | tr 0 '[' >run/deep.json
    echo '{"a": 1}' >run/other.json
    touch run/empty.json
    variant run/newer.json '.tally_format = "3"'
    variant run/word.json '.threads."1".regions."0".PAPI_TOT_INS = "12 k"'
    variant run/huge.json '.threads."1".regions."0".real_time_nsec = "99999999999999999999"'
    variant run/cycle.json '.threads."0".regions."0".parent_region_id = "1"'
    variant run/share.json '.threads."0".coverage."2".PAPI_TOT_CYC = "0,5"'
    variant run/undefined.json 'del(.event_definitions.PAPI_TOT_INS)'
    run papi_report run missing.json
    expect_status 1
    for name in cut binary deep other empty newer word huge cycle share undefined missing; do
        expect_err "skipping .*$name.json: ."
    done
    expect_err 'word.json: thread 1: entry 0: the value of PAPI_TOT_INS'
    expect_out '^work +1 +100 ns'
    expect_no_out solve
}

reads_a_file_that_was_saved_again() {
    variant sorted.json 'walk(if type == "object" then to_entries | reverse | from_entries else . end) |
        walk(if type == "string" and test("^-?[0-9]+(\\.[0-9]+)?$") then tonumber else . end)'
    { printf '\357\273\277' && sed 's/$/\r/' "$sample"; } >windows.json
    for file in sorted.json windows.json; do
        expect_json 'region("solve/sweep") | [.calls, .events.PAPI_TOT_CYC.total]' '[502,7000000]' "$file"
    done
}

names_stay_text() {
    need xmllint
    name='=cmd|" <script>alert(1)</script> &'
    simple a.json 1 1 '.threads[].regions[].name = "=cmd|\" <script>alert(1)</script> &" | .command = ["</title>\u001b[2J"]'
    expect_json '.regions[0].name' "$name" a.json
    run_ok papi_report --csv a.json
    expect_out "^\"'=cmd\|\"\" <script>"
    run_ok papi_report a.json
    expect_out '^</title>\\x1b\[2J'
    run_ok papi_report --html a.json
    expect_equal "$(xmllint --xpath 'concat(count(//script), //td[1])' "$out")" "1$name"
    expect_no_out '(src|href)='
}

compares_two_runs() {
    simple a.json 1000 200
    simple b.json 900 210 '.threads[].regions."1" = {name: "new", parent_region_id: "0", real_time_nsec: "5"}'
    run_ok papi_report --diff a.json b.json
    expect_out '^work +1.00 us +900 ns +-10.0%$'
    expect_out '^work +200 +210 +\+5.00%$'
    expect_out '^  new +absent +5.00 ns +-$'
    expect_json 'region("work").changes.PAPI_TOT_INS | [.a, .b, .change_percent]' '[200,210,5]' --diff a.json b.json
    run_ok papi_report --diff --csv a.json b.json
    expect_out '^work,work,real_time_nsec,1000,900,-10,1,1,exact,exact,,$'
    run_ok papi_report --diff --html a.json b.json
    expect_out '>\+5.00%<'
}

refuses_bad_usage() {
    need_papi_report
    for words in --nonsense '--json --csv' '--diff a' '--fail-above 5' '--diff a b --fail-above 5,5'; do
        # shellcheck disable=SC2086
        run papi_report $words
        expect_status 2
    done
    run papi_report
    expect_status 1
    expect_err 'papi_hl_output'
}

run_cases reads_version_1_whole gives_exact_figures_in_json an_uncounted_event_is_never_zero \
    uncounted_calls_are_estimated_from_the_others keeps_every_digit reads_papis_reports reads_what_the_library_writes \
    finds_metrics_under_any_spelling shows_the_spread_over_ranks \
    refuses_to_merge_runs_unless_asked names_and_skips_damaged_files reads_a_file_that_was_saved_again \
    names_stay_text compares_two_runs \
    refuses_bad_usage
