#!/bin/sh
. "$(dirname "$0")/../support/check.sh"

page=$TALLY_SOURCE/docs/presets.md
generate=$TALLY_BUILD/obj/ctests/table/preset_tables

is_up_to_date() {
    run_ok "$generate" <"$page"
    cmp -s "$out" "$page" || fail "docs/presets.md is behind papi_events.csv; run make presets-page"
}

a_stale_table_is_rewritten() {
    grep -v '^| PAPI_TOT_INS ' "$page" >stale.md
    run_ok "$generate" <stale.md
    expect_out '^\| PAPI_TOT_INS \| Instructions \|( x \|)+$'
}

a_page_without_the_marker_is_refused() {
    echo '# Presets' >bare.md
    run "$generate" <bare.md
    expect_failure
    expect_err 'lacks the line'
}

run_cases is_up_to_date a_stale_table_is_rewritten a_page_without_the_marker_is_refused
