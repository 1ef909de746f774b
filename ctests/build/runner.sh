#!/bin/sh
# The test runner and the shell harness let no failure pass.
. "$(dirname "$0")/../support/check.sh"

# run_scripts TEXT...: runs one test script for each.
run_scripts() {
    number=0
    for text; do
        number=$((number + 1))
        echo "$text" >"$number.sh"
    done
    run "$TALLY_SOURCE/ctests/run" "$scratch"/*.sh
}

verdicts_are_summed() {
    run_scripts 'echo PASS a/b; echo SKIP a/c: why' 'echo SKIP d/e: why; exit 77'
    expect_status 0
    expect_equal "$(tail -n 1 "$out")" '1 passed, 0 failed, 2 skipped'
}

crash_or_silence_is_a_failure() {
    run_scripts 'echo PASS a/b; exit 3' 'true'
    expect_failure
    expect_equal "$(tail -n 1 "$out")" '1 passed, 2 failed, 0 skipped'
}

case_ends_at_its_first_failing_command() {
    run_scripts ". '$TALLY_SOURCE/ctests/support/check.sh'; a() { false; true; }; b() { true; }; run_cases a b"
    expect_failure
    expect_equal "$(tail -n 1 "$out")" '1 passed, 1 failed, 0 skipped'
}

run_cases verdicts_are_summed crash_or_silence_is_a_failure case_ends_at_its_first_failing_command
