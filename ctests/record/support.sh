# shellcheck shell=sh disable=SC2154,SC2034
# What the tests of papi_record share. Source it after check.sh.

helpers=$TALLY_BUILD/obj/ctests/record
workload=$helpers/workload
faults='perf::PAGE-FAULTS'

need_recording() {
    [ -n "${HAVE_DW:-}" ] || skip "built without libdw"
    need_json
    need_software_events
}

# record ARGUMENT...: into the file p.prof.
record() {
    need_recording
    run_ok papi_record -o p.prof "$@"
}

# cell WANTED KEY VALUE [KEY VALUE]: that column, rounded, of the first row of the last CSV that has those values.
cell() {
    awk -F, -v wanted="$1" -v key="$2" -v value="$3" -v key2="${4:-$2}" -v value2="${5-$3}" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        $at[key] == value && $at[key2] == value2 { printf "%.0f\n", $at[wanted]; exit }' "$out"
}

# line_of COMMENT: its line in work.c.
line_of() {
    grep -n "/\* the $1 \*/" "$TALLY_SOURCE/ctests/record/work.c" | cut -d: -f1
}

expect_three_to_one() {
    run_ok papi_report --lines --csv p.prof
    expect_range "$(cell self_percent function heavy line "$(line_of 'heavy line')")" 73 77
    expect_range "$(cell self_percent function inner line "$(line_of 'light line')")" 23 27
    expect_out ',heavy,0,[^,]*,[^,]*ctests/record/work\.c,'
}

# await FILE...: for up to a minute.
await() {
    for awaited; do
        tries=0
        until [ -e "$awaited" ]; do
            [ $((tries += 1)) -le 3000 ] || fail "$awaited never appeared"
            sleep 0.02
        done
    done
}

# A file of format 1 with round numbers, a recursion, and names and source that are hard to keep as text.
sample=$TALLY_SOURCE/ctests/fuzz/profile.seeds/version-1.prof

# edited SED-SCRIPT: the sample, without its checksum.
edited() {
    sed -e 's/^end.*/end/' -e "$1" "$sample"
}
