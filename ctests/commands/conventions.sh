#!/bin/sh
# What holds for every command.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

_commands() {
    for path in "$TALLY_BUILD"/bin/papi_*; do echo "${path##*/}"; done
}

help_and_version_succeed() {
    for name in $(_commands); do
        for flag in -h --help; do
            run_ok "$name" "$flag"
            expect_out "^Usage: $name "
            expect_empty "$err"
        done
        run_ok "$name" --version
        expect_out "^$name \(Tally\) [0-9]+\.[0-9]+\.[0-9]+$"
    done
}

unknown_flags_are_refused() {
    for name in $(_commands); do
        for flag in --nonsense -Z --version=2; do
            run "$name" "$flag"
            expect_failure
            expect_err "^$name: unknown option $flag$"
            expect_empty "$out"
        done
    done
}

bad_values_and_stray_words_are_refused() {
    run papi_avail PAPI_TOT_CYC
    expect_status 2
    expect_err "unexpected argument 'PAPI_TOT_CYC'"
    run papi_avail -e
    expect_status 2
    expect_err '-e needs a value'
    run papi_avail -aZd
    expect_err 'unknown option -Z$'
    for number in 0 -1 ten 10x '' 99999999999999999999; do
        run papi_cost -t "$number"
        expect_status 2
        expect_err "-t needs a whole number from 1 to 100000000, not '$number'"
    done
}

a_closed_pipe_is_quiet() {
    mkfifo pipe
    # Leaves descriptor 4 on a pipe whose reader has gone.
    exec 3<>pipe
    exec 4>pipe 3<&-
    for name in papi_avail papi_native_avail papi_version; do
        "$name" >&4 2>"$err" || expect_equal $? 141
        expect_equal "$(grep -v 'hypervisor withholds' "$err" || true)" ''
        (trap '' PIPE && "$name" >&4 2>"$err") || fail "$name fails where SIGPIPE is ignored"
        expect_equal "$(grep -v 'hypervisor withholds' "$err" || true)" ''
    done
}

a_full_disk_is_a_failure() {
    [ -w /dev/full ] || skip "there is no /dev/full"
    for line in papi_avail papi_native_avail papi_version papi_decode papi_doctor 'papi_cost --help'; do
        run sh -c "$line >/dev/full"
        expect_failure
        expect_err 'cannot write the output'
    done
}

a_forced_pmu_is_announced() {
    skip_under_tsan 'adds page faults of its own'
    export LIBPFM_FORCE_PMU=skx
    for name in papi_avail papi_native_avail papi_component_avail; do
        run_ok "$name"
        expect_out '^Forced PMU +: skx'
        expect_err 'the PMU is forced by LIBPFM_FORCE_PMU=skx'
    done
    for line in papi_decode 'papi_xml_event_info -p' 'papi_command_line PAPI_TOT_INS'; do
        run sh -c "$line"
        expect_err 'the PMU is forced by LIBPFM_FORCE_PMU=skx'
    done
    run papi_doctor
    expect_out 'the PMU is forced by LIBPFM_FORCE_PMU=skx'
    expect_out '^ +unset LIBPFM_FORCE_PMU$'
    need_software_events
    expect_out 'page faults, for 1000 expected: right'
}

faults_of_event_files_are_printed() {
    need_software_events
    use_events 'EVENT,BAD,DERIVED_INFIX,N0+),perf::PAGE-FAULTS' 'EVENT,GOOD,NOT_DERIVED,perf::PAGE-FAULTS' \
        'EVENT,WORSE,SUMMED,perf::PAGE-FAULTS'
    run_ok papi_avail -a
    expect_err '^papi: .*events.csv:1: '
    expect_err '^papi_avail: .*events.csv:3: .*SUMMED'
    expect_out '^GOOD '
}

json_without_jansson_names_the_package() {
    [ -z "$HAVE_JANSSON" ] || skip "built with jansson"
    run papi_avail --json
    expect_failure
    expect_err 'libjansson-dev'
}

run_cases help_and_version_succeed unknown_flags_are_refused \
    bad_values_and_stray_words_are_refused a_closed_pipe_is_quiet a_full_disk_is_a_failure \
    a_forced_pmu_is_announced faults_of_event_files_are_printed \
    json_without_jansson_names_the_package
