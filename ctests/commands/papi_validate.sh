#!/bin/sh
# papi_validate. Presets that are redefined as software events give each verdict on any machine.
# shellcheck source=ctests/support/check.sh
. "$(dirname "$0")/../support/check.sh"

# only_presets ROW...: makes these the whole table.
only_presets() {
    printf 'PRESET,%s\n' "$@" >table.csv
    export PAPI_CSV_EVENT_FILE=table.csv
    run papi_validate
    ! grep -q 'arm64 only' "$out" || skip "the workloads are not written for this architecture"
    grep -q '^PAPI_' "$out" || skip "software events cannot be counted here"
}

# constant PRESET COUNT: a row that always reads that count.
constant() {
    echo "$1,DERIVED_INFIX,0*N0+$2,perf::PAGE-FAULTS"
}

both_presets_pass_in_the_guest() {
    need_guest
    run_ok papi_validate
    expect_out '^PAPI_TOT_INS +additions +20000000 +2000[0-9]{4} +\+0\.0[0-9]% +passed$'
    expect_out '^PAPI_TOT_CYC +dependent_chain .* passed$'
    expect_out '^4 passed, 0 failed, 0 not checked$'
}

a_users_wrong_definition_fails_in_the_guest() {
    need_guest
    echo 'PRESET,PAPI_TOT_INS,DERIVED_INFIX,N0*1.02,perf::INSTRUCTIONS' >events.csv
    run env PAPI_USER_EVENTS_FILE=events.csv papi_validate
    expect_status 1
    expect_out '^PAPI_TOT_INS +additions .* \+2\.0[0-9]% +failed$'
    expect_out '^PAPI_TOT_CYC .* passed$'
}

a_wrong_count_fails_with_its_bounds_and_note() {
    only_presets 'PAPI_LD_INS,NOT_DERIVED,perf::PAGE-FAULTS,NOTE,Guessed' "$(constant PAPI_SR_INS 600000)"
    expect_status 1
    expect_out '^PAPI_LD_INS +loads_and_stores +1400000 +[0-9] +-100\.00% +failed$'
    expect_out 'from 1386000 to 1414000'
    expect_out 'Guessed'
    expect_out '^1 passed, 1 failed, 0 not checked$'
}

the_bounds_are_inclusive() {
    only_presets "$(constant PAPI_LD_INS 1414000)" "$(constant PAPI_SR_INS 594000)"
    expect_status 0
    expect_out '^PAPI_LD_INS .* \+1\.00% +passed$'
    expect_empty "$err"
    only_presets "$(constant PAPI_LD_INS 1414001)" "$(constant PAPI_SR_INS 593999)"
    expect_out '^0 passed, 2 failed'
}

# Only a right count of every width and precision passes.
a_preset_meets_each_of_its_workloads() {
    only_presets "$(constant PAPI_DP_OPS 3200000)"
    expect_status 1
    expect_out '^PAPI_DP_OPS +double_128 .* passed$'
    expect_out '^PAPI_DP_OPS +double_scalar .* failed$'
    expect_out '^PAPI_DP_OPS +single_128 +0 +3200000 +- +failed$'
}

what_is_not_checked_has_a_reason() {
    only_presets "$(constant PAPI_L1_ICM 1)" "$(constant PAPI_HW_INT 1)" "$(constant PAPI_LD_INS 1400000)"
    expect_status 0
    expect_out '^PAPI_L1_ICM .* not checked$'
    expect_out 'fetches'
    expect_out '^1 passed, 0 failed, 2 not checked$'
}

field_report_25_checking_nothing_is_no_success() {
    only_presets "$(constant PAPI_HW_INT 1)"
    expect_status 1
    expect_err 'nothing could be checked'
    run papi_validate PAPI_FP_OPS
    expect_status 1
    expect_out '^PAPI_FP_OPS .* not checked$'
}

operands_choose_presets() {
    only_presets "$(constant PAPI_LD_INS 1400000)" "$(constant PAPI_SR_INS 1)"
    run_ok papi_validate papi_ld_ins
    expect_no_out PAPI_SR_INS
    for operand in PAPI_NOPE perf::PAGE-FAULTS --nonsense; do
        run papi_validate "$operand"
        expect_status 2
        expect_err "${operand#--}"
    done
}

json_holds_the_same() {
    need jq
    [ -n "$HAVE_JANSSON" ] || skip "built without jansson"
    only_presets "$(constant PAPI_LD_INS 700000),NOTE,\"a \"\"b\"\" \\\"" "$(constant PAPI_HW_INT 1)"
    run papi_validate --json
    expect_status 1
    expect_equal "$(jq -c '[.passed, .failed, .not_checked]' "$out")" '[0,1,1]'
    expect_equal "$(jq -c '.checks[0] | [.preset, .workload, .measured, .verdict]' "$out")" \
        '["PAPI_HW_INT",null,null,"not checked"]'
    expect_equal "$(jq -c '.checks[1] | [.expected, .measured, .error_percent, .verdict]' "$out")" \
        '[1400000,700000,-50,"failed"]'
    expect_equal "$(jq -r '.checks[1].reason | sub(".*: "; "")' "$out")" "a \"b\" \\"
}

progress_is_shown_on_a_terminal() {
    script --version 2>/dev/null | grep -q util-linux || skip "util-linux's script is not installed"
    only_presets "$(constant PAPI_LD_INS 1400000)"
    run_ok env TERM=xterm script -qec papi_validate /dev/null
    expect_out 'workload 1 of [0-9]+: additions'
}

run_cases both_presets_pass_in_the_guest a_users_wrong_definition_fails_in_the_guest \
    a_wrong_count_fails_with_its_bounds_and_note the_bounds_are_inclusive a_preset_meets_each_of_its_workloads \
    what_is_not_checked_has_a_reason field_report_25_checking_nothing_is_no_success operands_choose_presets \
    json_holds_the_same progress_is_shown_on_a_terminal
