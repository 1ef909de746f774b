#!/bin/sh
# papi_stat on a running process and on CPUs.
# shellcheck disable=SC2086 # no name of an event holds a blank
# shellcheck disable=SC2016 # the quoted scripts are for the command's shell
# shellcheck source=../papi_stat/helpers.sh
. "$(dirname "$0")/../papi_stat/helpers.sh"

counts_a_daemon_whose_work_is_in_another_thread() {
    serve daemon 2 1000
    sh order work
    run_ok papi_stat --csv -e $faults -p "$daemon" -- sh order work
    expect_range "$(count_of $faults)" 2000 2020
    run_ok papi_stat --csv -e $faults -p "$daemon" -r 3 -- sh order work
    expect_range "$(count_of $faults)" 2000 2020
}

counts_what_the_process_starts_later() {
    serve daemon 1 1000
    run_ok papi_stat --csv -e $faults -p "$daemon" -- sh order family
    expect_range "$(count_of $faults)" 2000 2150
}

counts_a_process_whose_first_thread_is_gone() {
    export ORPHANS=1
    serve daemon 1 1000
    await grep -q '^State:.Z' "/proc/$daemon/status"
    run_ok papi_stat --csv -e $faults -p "$daemon" -- sh order work
    expect_range "$(count_of $faults)" 1000 1020
}

attaches_to_1000_threads_while_others_come_and_go() {
    # shellcheck disable=SC3045 # dash and busybox have it
    [ "$(ulimit -Hn)" = unlimited ] || [ "$(ulimit -Hn)" -ge 4096 ] || skip "the hard limit on descriptors is too low"
    serve daemon 1000 20
    sh order churn
    # shellcheck disable=SC3045
    ulimit -Sn 64
    run_ok papi_stat --csv -o report -e $faults,perf::TASK-CLOCK -p "$daemon" -- sh order work
    expect_range "$(cell report $faults count)" 20000 25000
}

names_the_limit_on_descriptors() {
    serve daemon 100 1
    # shellcheck disable=SC3045
    ulimit -n 64
    run papi_stat -e $faults -p "$daemon" -- touch ran
    expect_status 125
    expect_err 'limit is 64,.*ulimit -n'
    expect [ ! -e ran ]
}

an_idle_process_is_a_true_zero_and_is_left_alone() {
    serve daemon 1 1
    sleep 0.1
    cat /proc/"$daemon"/task/*/status | grep ctxt >before
    run_ok papi_stat -e $faults -p "$daemon" -- true
    expect_err "$faults +0 +100%"
    expect_equal "$(cat /proc/"$daemon"/task/*/status | grep ctxt)" "$(cat before)"
}

# The first interval shows that counting has begun.
count_in_background() {
    papi_stat --csv -e $faults -I 20 -o report -p "$daemon" "$@" 2>notes 3>&- &
    counter=$!
    await grep -qs $faults report
}

ends_on_sigint() {
    serve daemon 1 1000
    count_in_background
    sh order work
    kill -INT "$counter"
    run_ok wait "$counter"
    expect_range "$(cell report $faults count)" 1000 1020
    sh order hello
}

ends_when_the_process_exits() {
    serve daemon 1 1000
    count_in_background
    sh order work
    echo quit >&3
    run_ok wait "$counter"
    expect_range "$(cell report $faults count)" 1000 1050
}

reports_at_once_if_the_command_outlives_the_process() {
    serve daemon 1 1000
    mkfifo ending
    count_in_background sh -c 'read -r status <ending; exit "$status"'
    echo quit >&3
    await grep -Eq "^$faults,[0-9]*,,[0-9.]*,,,1," report
    echo 6 >ending
    run wait "$counter"
    expect_status 6
}

refuses_a_process_that_is_gone() {
    need_software_events
    sh -c 'sleep 0.1 & echo $! >zombie; exec sleep 60' &
    await [ -s zombie ]
    await grep -q '^State:.Z' "/proc/$(cat zombie)/status"
    run papi_stat -p "$(cat zombie)"
    kill $!
    expect_status 125
    expect_err 'already exited'
    run papi_stat -p 2147483647
    expect_status 125
    expect_err 'no process 2147483647'
}

refuses_the_process_of_another_user() {
    need_guest
    serve daemon 1 1
    run su user -c "$TALLY_BUILD/bin/papi_stat -e $faults -p $daemon true"
    expect_status 125
    expect_err "cannot count process $daemon .*user"
}

counts_all_cpus() {
    need_kernel count-whole-cpus
    serve daemon 1 5000
    run_ok papi_stat --csv -a -e $faults sh order work
    expect_range "$(count_of $faults)" 5000 100000000
}

# A CPU's clock runs whether or not it has work.
counts_each_listed_cpu_once() {
    need_kernel count-whole-cpus
    online=$(cat /sys/devices/system/cpu/online)
    for cpus in "${online%%[-,]*},${online%%[-,]*}:1" "$online:$(grep -c '^cpu[0-9]' /proc/stat)"; do
        run_ok papi_stat --csv -C "${cpus%:*}" -e perf::CPU-CLOCK sleep 0.3
        share=$(awk -F, 'NR == 2 { printf "%d", $2 / $11 / 1e7 }' "$err")
        expect_range $((share / ${cpus#*:})) 90 140
    done
}

an_event_that_names_its_cpu_agrees_with_the_list() {
    need_kernel count-whole-cpus
    [ -e /sys/devices/system/cpu/cpu1 ] || skip "needs two CPUs"
    echo EVENT,FIRST,NOT_DERIVED,perf::CPU-CLOCK:cpu=0 >mine.csv
    export PAPI_USER_EVENTS_FILE=mine.csv
    for event in FIRST perf::CPU-CLOCK:cpu=0; do
        run_ok papi_stat --csv -C 0 -C 1 --per-cpu -e $event,perf::CPU-CLOCK sleep 0.3
        expect_equal "$(rows "$err" $event id)" 0
        expect_equal "$(rows "$err" perf::CPU-CLOCK id)" '0 1'
        expect_rows_add_up "$err" perf::CPU-CLOCK
        expect_range $((100 * $(count_of $event) / $(count_of perf::CPU-CLOCK))) 35 65
        run papi_stat -C 1 -e $event true
        expect_status 125
        expect_err 'counts CPU 0, which is not among them'
    done
}

run_cases an_event_that_names_its_cpu_agrees_with_the_list \
    counts_a_daemon_whose_work_is_in_another_thread counts_what_the_process_starts_later \
    counts_a_process_whose_first_thread_is_gone attaches_to_1000_threads_while_others_come_and_go \
    names_the_limit_on_descriptors an_idle_process_is_a_true_zero_and_is_left_alone ends_on_sigint \
    ends_when_the_process_exits reports_at_once_if_the_command_outlives_the_process refuses_a_process_that_is_gone \
    refuses_the_process_of_another_user counts_all_cpus counts_each_listed_cpu_once
