# shellcheck shell=sh disable=SC2154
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
        def faults: [.threads[] | .regions as $all | .faults[]? |
                     "\(.kind):\(.name // $all[.region_id // ""].name // ""):\(.count)"] | sort | join(" ");
        '"$1" "${2:-$report}"
}

# expect_query FILTER EXPECTED [FILE]
expect_query() {
    expect_equal "$(query "$1" "${3:-$report}")" "$2"
}

# measure STEP...
measure() {
    need jq
    need_software_events
    run_ok steps "$@"
}

# expect_faults NAME PAGES: the first entry of that name counted those page faults, and at most 20 more.
expect_faults() {
    most=$(($2 + 20))
    case $CFLAGS in *-fsanitize* | *--coverage*) most=$(($2 + 1500)) ;; esac
    expect_range "$(query "first(named(\"$1\")).\"perf::PAGE-FAULTS\" | total")" "$2" "$most"
}

# column_of COLUMN REGION: from the CSV of papi_report in $out.
column_of() {
    awk -F, -v column="$1" -v region="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == column) found = i }
        $1 == region && found { print $found }' "$out"
}

# count_files PATTERN
count_files() {
    find . -path "./$1" | wc -l
}
