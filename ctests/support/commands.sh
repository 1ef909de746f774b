# shellcheck shell=sh disable=SC2154
# What the tests of the commands share. Source it after check.sh.

# expect_json FILTER: jq finds it true of the last output.
expect_json() {
    need jq
    jq -e "$1" "$out" >/dev/null || fail "not true of the JSON: $1"
}

# lines PATTERN: how many lines of the last output match.
lines() {
    grep -Ec -e "$1" "$out" || true
}

# use_events ROW...: makes those rows the user's event file.
use_events() {
    printf '%s\n' "$@" >events.csv
    export PAPI_USER_EVENTS_FILE="$PWD/events.csv"
}

# on_machine MACHINE COMMAND ARGUMENT...: runs a command on a scripted kernel.
on_machine() {
    [ -z "$TALLY_GUEST" ] || skip "scripted kernels run on the host"
    machine=$1 scripted=$TALLY_BUILD/obj/ctests/sim/bin/$2
    shift 2
    run env SIM_MACHINE="$machine" SIM_WORK_PER_READ="${SIM_WORK_PER_READ:-1000000}" "$scripted" "$@"
}
