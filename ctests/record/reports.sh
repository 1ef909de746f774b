#!/bin/sh
# papi_report on a profile whose figures are known.
# shellcheck disable=SC2016 # jq expands these
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"
. "$(dirname "$0")/support.sh"

_report() {
    need_json
    run_ok papi_report "$@"
}

functions_have_self_and_total_shares() {
    _report "$sample"
    expect_out '^\./solver --size 9: 2\.00 s on node1, sampled every 1000 events$'
    expect_out '^PAPI_L2_DCM: 1000 samples'
    expect_out '^ *60\.0% +\+-3\.0 +60\.0% +\+-3\.0 +600 +solver +dot \(inlined\)$'
    expect_out '^ *30\.0% +\+-2\.8 +99\.0% .* solve\(int, double\)$'
    expect_out '^ *0\.0% +100\.0% .* main$'
    expect_out ' libm\.so\.6\+0x1234$'
    expect_no_out Note
}

inlined_functions_can_count_as_their_callers() {
    _report --json --no-inline "$sample"
    expect_json '.events[0].functions | (.[0] | .function == "solve(int, double)" and .self == 900000) and length == 4'
}

an_error_shrinks_with_more_samples() {
    edited 's/^\(samples.*\)\t\([0-9]*\)\t\([0-9]*\)\t\([0-9]*\)$/\1\t\20000\t\30000\t\40000/' >many.prof
    _report many.prof
    expect_out '^ *60\.0% +60\.0% '
    edited '/^samples/d; /^totals/d; s/^end/samples\t1\t0\t3\t2\t2\t2\nend/' >two.prof
    _report --json two.prof
    expect_json '.events[0].functions[0] | .self_percent == 100 and .self_error > 30'
}

lines_regions_and_callers_add_up() {
    _report --json --lines "$sample"
    expect_json '[.events[0].lines[] | select(.line == 8) | .self] == [600000, 300000]'
    _report --json --regions "$sample"
    expect_json '[.events[0].regions[] | select(.function == null) | [.region, .self_percent, .total_percent]] ==
        [["step", 59, 99], ["step/halo", 40, 40], [null, 1, 1]]'
    _report --regions "$sample"
    expect_out '40\.0% .*   region halo$'
    _report --json --in-region halo "$sample"
    expect_json '.events[0].functions[0] | .function == "solve(int, double)" and .self_percent == 75'
    _report --json --callers solve "$sample"
    expect_json '[.events[0].callers[] | [.depth, .line, .total_percent]] == [[0, null, 99], [1, 3, 69], [1, 7, 30], [2, 3, 30]]'
}

folded_stacks_keep_their_separators() {
    _report --folded "$sample"
    expect_out '^main;solve\(int, double\);dot 600000$'
    expect_out '^main;solve\(int, double\);solve\(int, double\) 300000$'
    expect_out '^main;=cmd[^;]* 10000$'
    expect_equal "$(lines .)" 4
}

names_stay_text() {
    for format in --csv --html --folded --lines; do
        _report "$format" "$sample"
        [ "$format" = --csv ] || expect_no_out "$(printf '\033')"
    done
    _report --csv "$sample"
    expect_out ",\"'=cmd\\|\"\"x\"\";"
    _report --json "$sample"
    expect_json '.events[0].functions | any(.function == "=cmd|\"x\";<img src=x onerror=alert(1)>\n\u001b[2J")'
    _report --html "$sample"
    expect_no_out '<img'
}

source_is_shown_only_if_it_is_the_recorded_one() {
    _report --html "$sample"
    expect_out 'This file is missing'
    mkdir -p copy/src
    cp "$TALLY_SOURCE/ctests/record/solver.txt" copy/src
    _report --html --source copy "$sample"
    expect_out '<td>90\.0%</td><td>90\.0%</td><td>8</td><td class="text">    x = 1;'
    expect_no_out '<script>document'
    echo '/* changed */' >>copy/src/solver.txt
    _report --html --source copy "$sample"
    expect_no_out 'x = 1'
    echo secret >private
    edited "s,/build/src/solver.txt,$PWD/private,; s/^place\t1\t1\t3/place\t1\t1\t1/" >greedy.prof
    _report --html greedy.prof
    expect_no_out secret
}

ranks_merge_and_a_file_counts_once() {
    mkdir run
    cp "$sample" run/0.prof
    edited 's/^run\t1\t2\t3\t4\t5\t0/run\t1\t2\t3\t4\t5\t1/' >run/1.data
    _report --json run "$sample"
    expect_json '.events[0].amount == 2000000 and [.recordings[].rank] == [0, 1] and (.notes | length == 1)'
    expect_out 'has been read already'
    edited 's/job1/job2/' >other.prof
    _report "$sample" other.prof
    expect_out 'not of one run'
}

a_difference_matches_functions_by_name() {
    edited 's,/build/solver$,/new/solver2,; s/\t500\t500000\t500000000/\t100\t100000\t100000000/' >after.prof
    _report --diff "$sample" after.prof
    expect_out '^-400,000 +\+-55,[0-9]+ +600,000 +60\.0% +200,000 +33\.3% .* dot'
    _report --diff --json --regions "$sample" after.prof
    expect_json '.events[0] | .after == 600000 and (.regions[0] | .region == "step" and .change == -400000)'
    _report --diff --csv --lines "$sample" after.prof
    expect_equal "$(cell change function dot)" -400000
    _report --diff --html "$sample" after.prof
    expect_out '<td>-400,000</td>'
    edited 's/PAPI_L2_DCM/PAPI_TOT_CYC/' >cycles.prof
    run papi_report --diff "$sample" cycles.prof
    expect_failure
    expect_err 'no event in common'
}

losses_throttling_and_multiplexing_are_noted() {
    edited 's/^progress.*/progress\t1\t5\t42/; s/^totals.*/totals\t1\t2000000\t3\t100\t50/' >p.prof
    _report p.prof
    expect_out 'lost 42 samples'
    expect_out 'throttled PAPI_L2_DCM 3 times'
    expect_out 'had a counter for 50% of the time'
    expect_out 'stand for 50% of its count'
    _report --csv p.prof
    expect_err 'lost 42 samples'
}

a_file_that_went_through_windows_reads_the_same() {
    _report "$sample"
    mv "$out" expected
    { printf '\357\273\277' && sed 's/$/\r/' "$sample" && printf '\r\n'; } >moved
    _report moved
    expect cmp -s expected "$out"
}

_damaged() {
    run papi_report p.prof
    expect_status 1
    cat "$err" >>"$out"
    expect_out "$1"
}

damage_is_named_and_the_rest_shown() {
    need_json
    sed 's/\t500\t500000\t/\t500\t900000\t/' "$sample" >p.prof
    _damaged 'checksum is wrong'
    edited 's/^samples\t1\t2\t6/samples\t1\t2\t7/' >p.prof
    _damaged 'damaged at line 46'
    expect_out '^PAPI_L2_DCM: 700 samples'
    edited '1s/1/2/' >p.prof
    _damaged 'use a newer papi_report'
    : >p.prof
    _damaged 'does not begin as'
    cat "$sample" "$sample" >p.prof
    _damaged 'damaged at line'
    { edited '/^end/d' && seq 6 4200 | sed 's/.*/stack\t&\t1/'; } >p.prof
    _damaged 'damaged at line 4140'
}

a_file_may_be_cut_anywhere() {
    need_json
    for size in $(seq 1 41 "$(($(wc -c <"$sample") - 1))"); do
        head -c "$size" "$sample" >p.prof
        run papi_report p.prof
        expect_range "$status" 0 1
        cat "$err" >>"$out"
        expect_out 'has no end|does not begin as'
    done
}

_refused() {
    message=$1
    shift
    run papi_report "$@"
    expect_failure
    expect_err "$message"
    expect_empty "$out"
}

what_is_not_there_is_refused() {
    need_json
    _refused "no sample is in a function 'sol'" --callers sol "$sample"
    _refused "no sample is in a region 'x'" --in-region x "$sample"
    _refused "'PAPI_TOT_INS' was not recorded" -e PAPI_TOT_INS "$sample"
    _refused 'choose one of --lines' --lines --regions "$sample"
    _refused 'a format of its own' --folded --csv "$sample"
    _refused 'Cannot read papi.prof' --lines
}

run_cases functions_have_self_and_total_shares inlined_functions_can_count_as_their_callers \
    an_error_shrinks_with_more_samples lines_regions_and_callers_add_up folded_stacks_keep_their_separators \
    names_stay_text source_is_shown_only_if_it_is_the_recorded_one ranks_merge_and_a_file_counts_once \
    a_difference_matches_functions_by_name losses_throttling_and_multiplexing_are_noted \
    a_file_that_went_through_windows_reads_the_same damage_is_named_and_the_rest_shown a_file_may_be_cut_anywhere \
    what_is_not_there_is_refused
