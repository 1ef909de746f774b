#!/bin/sh
# Compares with the vendors' own files, where these variables name them. vendor_files.py says how.
. "$(dirname "$0")/../support/check.sh"

_compare() {
    need_json
    need python3
    [ -e "$2" ] || skip "needs the vendor's file, which is not part of Tally"
    run_ok python3 "$TALLY_SOURCE/ctests/metrics/vendor_files.py" "$TALLY_BUILD/obj/ctests/metrics/evaluate" "$@"
    expect_out '[0-9]{2} (metrics|shares) agree'
}

sapphire_rapids_metrics_keep_their_values() {
    _compare intel "${INTEL_EVENTS_JSON-}" "${INTEL_METRICS_JSON-}"
}

neoverse_metrics_keep_their_values() {
    _compare arm "${ARM_TELEMETRY_JSON-}"
}

top_down_is_as_the_kernels_files_have_it() {
    _compare kernel "${KERNEL_PMU_EVENTS-}"
}

run_cases sapphire_rapids_metrics_keep_their_values neoverse_metrics_keep_their_values \
    top_down_is_as_the_kernels_files_have_it
