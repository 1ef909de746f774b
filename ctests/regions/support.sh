# shellcheck shell=sh
# What the tests of regions share. steps.c explains the words that `steps` takes.
set -f
PATH=$TALLY_BUILD/obj/ctests/regions:$PATH
# shellcheck disable=SC2034
report=papi_hl_output/rank_000000.json samples=$TALLY_SOURCE/ctests/regions/samples
unset OMPI_COMM_WORLD_RANK ALPS_APP_PE PMI_RANK PMIX_RANK PALS_RANKID SLURM_PROCID
unset PMIX_NAMESPACE PALS_APID ALPS_APP_ID SLURM_JOB_ID

need_papi_report() {
    [ -n "$HAVE_JANSSON" ] || skip "papi_report is not built without jansson"
}

# query FILTER [FILE]: asks jq. In FILTER, `entries` are all entries, `named(N)` those of one name, `total` makes a
# number of a value, and `faults` are "KIND:NAME:COUNT".
query() {
    jq -cr 'def entries: .threads[].regions[];
        def named($name): entries | select(.name == $name);
        def total: (.region_value? // .) | tonumber;
        def faults: [.threads[] | .regions as $all | .faults[] |
                     "\(.kind):\(.name // $all[.region_id // ""].name // ""):\(.count)"] | sort | join(" ");
        '"$1" "${2:-$report}"
}

# expect_query FILTER EXPECTED [FILE]
expect_query() {
    expect_equal "$(query "$1" "${3:-$report}")" "$2"
}

# count_files PATTERN
count_files() {
    find . -path "./$1" | wc -l
}
