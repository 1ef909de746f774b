# shellcheck shell=sh disable=SC2154
# What the tests of papi_report share. It follows check.sh.
samples=$TALLY_SOURCE/ctests/regions/samples
sample=$samples/version-2.json
unset COLUMNS

# variant FILE FILTER: the sample, changed by jq.
variant() {
    need jq
    need_json
    mkdir -p "$(dirname "$1")"
    jq "$2" "$sample" >"$1"
}

# simple FILE NSEC COUNT [FILTER]: a thread with the one region "work" and the one event E. In FILTER,
# `entry(NAME; PARENT; NSEC; COUNT)` is another entry.
simple() {
    variant "$1" "def entry(\$name; \$parent; \$nsec; \$count):
            {name: \$name, parent_region_id: \$parent, real_time_nsec: \$nsec, E: \$count};
        del(.ratio_definitions, .uncounted_events, .ranks) | .event_definitions = {E: {kind: \"total\", scope: \"thread\"}} |
        .threads = {\"0\": {regions: {\"0\": entry(\"work\"; -1; $2; \"$3\")}}} | ${4:-.}"
}

# expect_json FILTER EXPECTED OPERAND...: `region(PATH)` picks one.
expect_json() {
    need jq
    need_json
    filter=$1 expected=$2
    shift 2
    run_ok papi_report --json "$@"
    expect_equal "$(jq -cr "def region(\$path): .regions[] | select(.path == \$path); $filter" "$out")" "$expected"
}
