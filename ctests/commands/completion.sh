#!/bin/sh
# Bash completion.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

# _complete LINE: what bash would offer at the end of the line, one word a line.
_complete() {
    need bash
    # shellcheck disable=SC2016 # bash expands these
    run_ok bash -c '. "$1"; COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDBREAKS=" =:"
        _papi "${2%% *}"; printf "%s\n" "${COMPREPLY[@]}"' bash "$TALLY_SOURCE/utils/completion.bash" "$1"
}

_offers() {
    _complete "$1"
    expect_equal "$(tr '\n' ' ' <"$out")" "$2 "
}

serves_every_command() {
    need bash
    for path in "$TALLY_BUILD"/bin/papi_*; do
        # shellcheck disable=SC2016 # bash expands these
        run_ok bash -c '. "$1"; complete -p "$2"' bash "$TALLY_SOURCE/utils/completion.bash" "${path##*/}"
        _offers "${path##*/} --vers" --version
    done
}

completes_flags() {
    _offers 'papi_avail -a --c' '--check --cpu --cache --cnd'
    _offers 'papi_cost -' '-b -d -p -s -t -h --help --version'
    _offers 'papi_cost -t ' ''
}

completes_events() {
    need_software_events
    use_events 'EVENT,MY_FAULTS,NOT_DERIVED,perf::PAGE-FAULTS'
    _offers 'papi_avail -e my_' MY_FAULTS
    _offers 'papi_command_line -x MY_FAULTS perf::task-c' TASK-CLOCK
    _offers 'papi_cost perf::PERF_COUNT_HW_CACHE_L1D:MI' MISS
    _offers 'papi_event_chooser p' PRESET
    _offers 'papi_event_chooser PRESET MY_' MY_FAULTS
    _offers 'papi_avail my_' ''
}

completes_lists_and_commands() {
    need papi_stat
    _offers 'papi_stat -e PAPI_TOT_CYC,perf::task-c' TASK-CLOCK
    _offers 'papi_stat -e perf::CYCLES,perf::task-c' TASK-CLOCK
    _offers 'papi_stat -- papi_vers' papi_version
}

run_cases serves_every_command completes_flags completes_events completes_lists_and_commands
