# shellcheck shell=sh
# What the tests of papi_stat share.
# shellcheck source=../support/check.sh
. "$(dirname "$0")/../support/check.sh"

PATH=$TALLY_BUILD/obj/ctests/papi_stat:$PATH
# shellcheck disable=SC2034 # for the tests
faults=perf::PAGE-FAULTS

# cell FILE EVENT COLUMN: from the row of the event's total in a CSV report, or of a region in papi_report's.
cell() {
    awk -F, -v event="$2" -v name="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $1 == event && !("interval_end" in column && $column["interval_end"] != "") { print $column[name]; exit }' "$1"
}

# rows FILE EVENT COLUMN: that column of each of the event's rows in a split, on one line.
rows() {
    awk -F, -v event="$2" -v name="$3" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $1 == event && $column["interval_end"] == "" && $column["per"] != "" { print $column[name] }' "$1" | xargs
}

# expect_rows_add_up FILE EVENT
expect_rows_add_up() {
    expect_equal $(($(rows "$1" "$2" count | tr ' ' +))) "$(cell "$1" "$2" count)"
}

# serve ARGUMENT...: starts that workload as $daemon, to be told `sh order WORD`. It ends with the case, which closes
# its input.
serve() {
    need_software_events
    mkfifo orders answers
    workload "$@" <orders >answers &
    # shellcheck disable=SC2034 # for the caller
    daemon=$!
    exec 3>orders 4<answers
    # shellcheck disable=SC2016
    echo 'echo "$1" >&3; read -r _ <&4' >order
    sh order hello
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
