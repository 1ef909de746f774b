# shellcheck shell=sh
# What the tests of papi_stat share.
# shellcheck source=../support/check.sh
. "$(dirname "$0")/../support/check.sh"

PATH=$TALLY_BUILD/obj/ctests/papi_stat:$PATH
faults=perf::PAGE-FAULTS

# Only the library's refusal of the event is a reason to skip.
need_event() {
    run papi_stat -e "$1" true
    ! grep -q "cannot count $1: " "$err" || skip "$(cat "$err")"
}

need_faults() {
    need_event $faults
}

need_json() {
    [ -n "$HAVE_JANSSON" ] || skip "built without jansson"
}

# cell FILE EVENT COLUMN: from the row of the event's total in a CSV report, or of a region in papi_report's.
cell() {
    awk -F, -v event="$2" -v name="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $1 == event && !("interval_end" in column && $column["interval_end"] != "") { print $column[name]; exit }' "$1"
}

# count_of EVENT: from the CSV that the last command wrote to standard error.
count_of() {
    cell "$err" "$1" count
}

# await COMMAND...: until it succeeds.
await() {
    await_tries=0
    until "$@"; do
        await_tries=$((await_tries + 1))
        [ "$await_tries" -lt 3000 ] || fail "never true: $*"
        sleep 0.01
    done
}
