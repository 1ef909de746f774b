#!/bin/sh
# papi_stat on a command: what it counts, and that the command does not notice.
# shellcheck disable=SC2086 # no name of an event holds a blank
# shellcheck disable=SC2016 # the quoted scripts are for the command's shell
# shellcheck source=../papi_stat/helpers.sh
. "$(dirname "$0")/../papi_stat/helpers.sh"

counts_from_the_exec_on() {
    need_software_events
    run_ok papi_stat --csv -e $faults workload pages 0
    idle=$(count_of $faults)
    expect_range "$idle" 1 200
    run_ok papi_stat --csv -e $faults -- workload pages 1000
    expect_range $(($(count_of $faults) - idle)) 985 1015
}

counts_threads_and_children() {
    need_software_events
    run_ok papi_stat --csv -e $faults -- workload family 2000
    expect_range "$(count_of $faults)" 4000 4300
}

agrees_with_perf_stat() {
    need_software_events
    need perf
    perf stat -x, -o perf.csv -e page-faults -- workload family 5000 || skip "perf stat does not work here"
    theirs=$(awk -F, '/page-faults/ { print $1 }' perf.csv)
    run_ok papi_stat --csv -e $faults -- workload family 5000
    expect_range "$(count_of $faults)" $((theirs * 98 / 100)) $((theirs * 102 / 100))
}

gives_the_status_of_the_command() {
    need_software_events
    run papi_stat -e $faults sh -c 'exit 7'
    expect_status 7
    expect_err 'ended with status 7'
    expect_err "$faults +[1-9]"
}

prints_the_counts_of_a_crash() {
    need_software_events
    run papi_stat -e $faults -r 3 sh -c 'workload pages 1000; ulimit -c 0; kill -SEGV $$'
    expect_status 139
    expect_err "$faults +1,[0-9]{3} "
    expect_err 'killed by signal 11'
    expect_err 'from 1 of the 3 runs'
}

a_failed_exec_is_as_in_a_shell() {
    need_software_events
    run papi_stat -e $faults no-such-command
    expect_status 127
    expect_err 'no-such-command: command not found'
    expect_no_err $faults
    echo 'exit 5' >script
    run papi_stat -e $faults ./script
    expect_status 126
    expect_err 'Permission denied'
}

refused() {
    reason=$1
    shift
    run papi_stat "$@" touch ran
    expect_status 125
    expect_err "$reason"
    expect [ ! -e ran ]
}

refuses_before_the_command_runs() {
    need_software_events
    echo earlier >kept
    refused 'cannot count NO_SUCH_EVENT' -e $faults,NO_SUCH_EVENT -o kept
    expect_equal "$(cat kept)" earlier
    refused 'cannot write kept/report: Not a directory' -o kept/report
    refused 'cannot write .: Is a directory' -o .
    refused '%p \(pid\)' -o 100%
    refused 'unknown option --nonsense' --nonsense
    refused "no group 'nonsense'; the groups are default, ipc" -g nonsense
    refused 'needs the name of an event' -e ,
    refused "closing '/' is missing" -e cpu/event=1,umask=2
    refused 'user, kernel or all' --domain both
    refused 'whole number' -r 0
    refused 'choose one' -p 1 -a
    refused 'choose one' --per-cpu --per-core -a
    refused 'give -p or -t' --per-thread
    refused 'give -a or -C' --per-socket
    refused "ids such as 812,815, not '1,x'" -p 1,x
    refused "no control group 'no/such.slice'" -G no/such.slice
    refused 'follows one run' --openmetrics -r 2
    refused 'needs --regions' --keep runs
    refused 'counts itself' --regions -I 10
    refused "takes one value, but was given 'a' and 'b'" -o a -o b
    refused "takes one value, but was given '2' and '3'" -r 2 -r 3
    refused 'such as 0-3,8' -C 3-1
    refused 'CPU 8000 is offline' -C 8000
    run papi_stat
    expect_status 125
    expect_err 'nothing to count'
}

flags_after_the_command_are_its_own() {
    need_software_events
    run_ok papi_stat -e $faults printf '%s|' -e --csv -- 'a b' ''
    expect_equal "$(cat "$out")" '-e|--csv|--|a b||'
}

expect_same_surroundings() {
    "$@" grep -E '^(Sig(Blk|Ign|Pnd)|ShdPnd|Umask|Cpus_allowed:|Max )' /proc/self/status /proc/self/limits >alone
    "$@" papi_stat -r 2 -o report grep -E '^(Sig(Blk|Ign|Pnd)|ShdPnd|Umask|Cpus_allowed:|Max )' /proc/self/status \
        /proc/self/limits >counted
    expect_in alone SigBlk
    expect_equal "$(cat counted)" "$(cat alone alone)"
}

signals_and_limits_are_unchanged() {
    skip_under_tsan 'starts a thread, for which libc takes a signal'
    need_software_events
    # shellcheck disable=SC3045 # dash and busybox have it
    ulimit -Sn 100
    expect_same_surroundings env
    expect_same_surroundings workload odd
}

environment_and_descriptors_are_unchanged() {
    need_software_events
    expect_equal "$(env papi_stat -o report env)" "$(env env)"
    expect_equal "$(papi_stat -o report ls /proc/self/fd 7</dev/null)" "$(ls /proc/self/fd 7</dev/null)"
    expect_equal "$(echo input | papi_stat -o report cat)" input
}

closed_descriptors_stay_closed() {
    need_software_events
    papi_stat --csv -e $faults -o report sh -c \
        'for fd in 0 1 2; do [ ! -e /proc/$$/fd/$fd ] || exit 1; done' <&- >&- 2>&-
    expect_range "$(cell report $faults count)" 1 1000
    expect_equal "$(wc -l <report)" 2
    run sh -c 'papi_stat touch ran 2>&-'
    expect_status 125
    expect [ ! -e ran ]
}

passes_on_a_signal_and_prints() {
    need_software_events
    papi_stat -e $faults -r 5 -o report sh -c 'touch started; exec sleep 60' &
    await [ -e started ]
    kill -TERM $!
    run wait $!
    expect_status 143
    expect_in report "$faults +[1-9]"
}

on_terminal() {
    run workload terminal "$@"
    [ "$status" != 77 ] || skip "this machine has no pseudo-terminals"
}

ctrl_c_reaches_the_command_once() {
    need_software_events
    on_terminal papi_stat -e $faults -r 9 sh -c \
        'trap "echo caught; left=2" INT; left=100; echo Ctrl-C; while [ $((left -= 1)) -gt 0 ]; do sleep 0.1; done; exit 3'
    expect_status 3
    expect_equal "$(grep -c 'caught[^;]*$' "$out")" 1
    expect_out 'run 1 of 9'
    expect_out "$faults +[1-9]"
    expect_out 'from 1 of the 9 runs'
}

a_terminal_shows_that_it_is_counting() {
    need_software_events
    sleep 60 &
    on_terminal papi_stat -e $faults -p $!
    kill $!
    expect_status 0
    expect_out 'Counting process [0-9]+ .* for 0 s; Ctrl-C ends it'
    expect_out 'Wall time'
}

repeats_give_mean_and_spread() {
    need_software_events
    echo 0 >pages
    run_ok papi_stat --csv -e $faults -r 3 sh -c \
        'read -r n <pages; echo $((n + 2000)) >pages; exec workload pages "$n"'
    expect_equal "$(cell "$err" $faults runs)" 3
    least=$(cell "$err" $faults min)
    expect_range $(($(count_of $faults) - least)) 1970 2030
    expect_range $(($(cell "$err" $faults max) - least)) 3970 4030
    expect_range "$(cell "$err" $faults stddev | cut -d. -f1)" 1970 2030
    run_ok papi_stat -e $faults -r 2 true
    expect_err 'mean of 2 runs'
    expect_err "$faults .*\+- +[0-9.]+%"
    expect_no_err 'run 1 of'
}

a_run_cut_short_is_not_averaged() {
    need_software_events
    run papi_stat --csv -e $faults -r 3 sh -c '[ ! -e once ] || kill -KILL $$; : >once; exec workload pages 3000'
    expect_status 137
    expect_equal "$(cell "$err" $faults runs)" 1
    expect_range "$(count_of $faults)" 3000 3400
}

every_run_gets_the_input() {
    need_software_events
    printf 'skipped\nkept\n' >input
    { read -r _ && run_ok papi_stat -e $faults -r 3 cat; } <input
    expect_equal "$(cat "$out")" "$(printf 'kept\nkept\nkept')"
    expect_no_err pipe
    echo once | run_ok papi_stat -e $faults -r 2 cat
    expect_err 'Standard input is a pipe'
}

runs_that_end_differently_are_noted() {
    need_software_events
    run papi_stat -e $faults -r 3 sh -c '[ -e once ] || { : >once; exit 4; }'
    expect_status 4
    expect_err 'mean of 3 runs'
    expect_err 'not all end with the same status'
}

the_kernel_is_counted_on_request() {
    need_software_events
    run_ok papi_stat -e $faults true
    expect_err '\(user mode\)'
    run_ok papi_stat -e $faults --domain all true
    if grep -q 'kernel was not counted.*perf_event_paranoid' "$err"; then
        expect_err '\(user mode\)'
        return
    fi
    expect_err '\(user and kernel mode\)'
    run_ok papi_stat --csv --domain kernel -e $faults,$faults:u workload pages 1000
    expect_range "$(count_of $faults)" 0 100
    expect_range "$(count_of $faults:u)" 1000 1200
}

# The kernel takes the counters from a program that changes its user.
a_set_uid_program_is_not_zero() {
    need_software_events
    [ "$(id -u)" = 0 ] || skip "only root can make a set-uid program for another user"
    cp "$(command -v workload)" privileged
    chown 65534 privileged
    chmod u+s privileged
    run_ok papi_stat -e $faults ./privileged pages 1000
    ! grep -Eq "$faults +1,[0-9]{3} " "$err" || skip "set-uid has no effect in this folder"
    expect_err "$faults +not counted"
    expect_err 'set-uid'
}

a_set_uid_child_lowers_the_coverage() {
    skip_under_tsan 'starts a thread in the forked child, whose children the library then does not watch'
    need_software_events
    need_root
    cp "$(command -v workload)" privileged
    chown 65534 privileged
    chmod u+s privileged
    run_ok papi_stat --csv -e $faults sh -c './privileged burn 20000; true'
    [ "$(count_of $faults)" -lt 20000 ] || skip "set-uid has no effect in this folder"
    expect_equal "$(cell "$err" $faults note)" partial
    expect_range "$(cell "$err" $faults coverage | awk '{ printf "%d", 100 * $1 }')" 1 90
}

children_that_outlive_the_command_are_named() {
    need_software_events
    mkfifo ending
    run_ok papi_stat -e $faults sh -c 'cat ending >/dev/null 2>&1 & echo $! >pid'
    : >ending
    expect_err "outlived the command: $(cat pid) "
    run_ok sh -c 'cat ending >/dev/null 2>&1 & exec papi_stat -e perf::PAGE-FAULTS true'
    : >ending
    expect_no_err outlived
}

an_orphan_that_ends_in_time_is_counted_and_collected() {
    need_software_events
    run_ok papi_stat --csv -o report -e $faults sh -c \
        '(workload pages 2000 & echo $! >pid); while [ -e "/proc/$(cat pid)" ]; do sleep 0.05; done'
    expect_empty "$err"
    expect_range "$(cell report $faults count)" 2000 1000000
}

no_children_counts_the_threads_alone() {
    need_software_events
    linux_is_at_least 5 13 || skip "before Linux 5.13 threads cannot be followed without children"
    run_ok papi_stat --csv -e $faults --no-children -- workload family 2000
    expect_range "$(count_of $faults)" 2000 2300
}

run_cases a_set_uid_child_lowers_the_coverage children_that_outlive_the_command_are_named \
    an_orphan_that_ends_in_time_is_counted_and_collected no_children_counts_the_threads_alone \
    counts_from_the_exec_on counts_threads_and_children agrees_with_perf_stat gives_the_status_of_the_command \
    prints_the_counts_of_a_crash a_failed_exec_is_as_in_a_shell refuses_before_the_command_runs \
    flags_after_the_command_are_its_own signals_and_limits_are_unchanged environment_and_descriptors_are_unchanged \
    closed_descriptors_stay_closed passes_on_a_signal_and_prints ctrl_c_reaches_the_command_once \
    a_terminal_shows_that_it_is_counting repeats_give_mean_and_spread a_run_cut_short_is_not_averaged \
    every_run_gets_the_input runs_that_end_differently_are_noted the_kernel_is_counted_on_request \
    a_set_uid_program_is_not_zero
