#!/bin/sh
# One metric, written by hand, in perf's JSON and as a LIKWID group, gives what arithmetic gives on the counts.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

PATH=$TALLY_BUILD/obj/ctests/regions:$PATH

# _write_all FIRST SECOND: defines mix = (3 * FIRST + 1) / SECOND in hand/, perf/ and likwid/.
_write_all() {
    need_json
    mkdir hand
    echo "metric mix = (3 * {$1} + 1) / {$2}" >hand/metrics.txt
    echo "[{\"MetricName\": \"mix\", \"ScaleUnit\": \"2x\", \"MetricExpr\": \"d_ratio(1.5 * $1 + 0.5, $2)\"}]" |
        sed 's/-/\\\\-/g' >perf.json
    printf 'SHORT Mix\n\nEVENTSET\nPMC0 %s\nPMC1 %s\n\nMETRICS\nmix [x] (3.E0*PMC0+1)/PMC1\n' "$1" "$2" >group.txt
    run_ok papi_import -o perf perf.json
    run_ok papi_import -o likwid group.txt
}

# _expect_mix FIRST SECOND MIX
_expect_mix() {
    awk -v a="$1" -v b="$2" -v mix="$3" 'BEGIN { off = mix * b / (3 * a + 1) - 1; exit !(a > 0 && off * off < 1e-10) }' ||
        fail "mix is $3 for counts of $1 and $2"
}

# _column NAME: of the last output's second line.
_column() {
    awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i } NR == 2 { print $at }' "$out"
}

_row() {
    awk -F, -v name="$1" '$1 == name { print $2 }' "$out"
}

_check() {
    _write_all "$1" "$2"
    for source in hand perf likwid; do
        run_ok papi_stat --csv -o - --metrics "$source/metrics.txt" -M mix -- true
        _expect_mix "$(_row "$1")" "$(_row "$2")" "$(_row mix)"
        rm -rf papi_hl_output
        run_ok env PAPI_METRICS_FILE="$source/metrics.txt" steps +work touch=100 -work
        run_ok papi_report --csv
        _expect_mix "$(_column "$1")" "$(_column "$2")" "$(_column mix)"
    done
}

over_software_events() {
    need_software_events
    _check page-faults task-clock
}

over_instructions_and_cycles() {
    need_guest
    _check INST_RETIRED CPU_CYCLES
}

the_time_alone_makes_a_metric() {
    need_software_events
    echo 'waited = 1000 * seconds' >time.txt
    run_ok papi_stat --csv -o - --metrics time.txt -M waited -- sleep 0.1
    expect_range "$(_row waited | cut -d. -f1)" 100 100000
}

a_metric_is_added_to_a_stored_report() {
    need_software_events
    _write_all page-faults task-clock
    run_ok env PAPI_EVENTS=perf::PAGE-FAULTS,perf::TASK-CLOCK steps +work touch=100 -work
    run_ok papi_report --csv --metrics perf/metrics.txt
    _expect_mix "$(_column perf::PAGE-FAULTS)" "$(_column perf::TASK-CLOCK)" "$(_column mix)"
    echo 'metric major = {perf::MAJOR-FAULTS} * 2' >more.txt
    run_ok papi_report --metrics more.txt
    expect_out '^Left out major: .*MAJOR-FAULTS'
}

the_groups_are_listed_with_formulas_or_reasons() {
    need_software_events
    printf 'm = {perf::PAGE-FAULTS} / 2\n about: Half\nnone = NO_SUCH\ngroup mine = m none\ngroup dead = none\n' >mine.txt
    run_ok papi_avail --groups --metrics mine.txt
    expect_out '^  m = \{perf::PAGE-FAULTS\}/2$'
    expect_out '^  Left out: none: mine.txt:3: .*NO_SUCH'
    expect_out '^  dead: mine.txt:3: .*NO_SUCH'
    run_ok papi_avail --groups
    has_pmu || expect_range "$(grep -c papi_doctor "$out")" 0 2
    on_machine ice-lake papi_avail --groups
    expect_out '^  topdown_backend \[%\] = .*topdown-be-bound'
    expect_out '^      An estimate: it counts the cores'
    need_json
    on_machine ice-lake papi_avail --groups --json
    expect_json '[.groups[] | select(.name | test("^topdown")) | [.available, .multiplexed]] == [[true, true], [true, false]]'
}

run_cases over_software_events over_instructions_and_cycles the_time_alone_makes_a_metric \
    a_metric_is_added_to_a_stored_report the_groups_are_listed_with_formulas_or_reasons
