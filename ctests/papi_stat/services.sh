#!/bin/sh
# papi_stat on families of processes, on threads and on control groups.
# shellcheck disable=SC2086 # no name of an event holds a blank
# shellcheck disable=SC2016 # the quoted scripts are for the command's shell
# shellcheck disable=SC3045 # dash and busybox have ulimit -n
# shellcheck source=helpers.sh
. "$(dirname "$0")/helpers.sh"

# serve_with WORKERS PAGES: $workers lists their ids.
serve_with() {
    serve server "$2"
    for _ in $(seq "$1"); do sh order hire; done
    sh order work
    workers=$(grep -l "^PPid:.$daemon\$" /proc/[0-9]*/status 2>/dev/null | cut -d/ -f3 | sort -n | xargs)
}

threads_of_daemon() {
    (cd "/proc/$daemon/task" && printf '%s\n' *) | grep -vx "$daemon"
}

counts_the_workers_that_were_there_first() {
    serve_with 4 1000
    run_ok papi_stat --csv -e $faults -p "$daemon" -- sh order work
    expect_range "$(count_of $faults)" 4000 4050
    run_ok papi_stat --csv -e $faults -p "$daemon" -- sh -c 'sh order hire; sh order work'
    expect_range "$(count_of $faults)" 5000 5200
    linux_is_at_least 5 13 || return 0
    run_ok papi_stat --csv -e $faults -p "$daemon" --no-children -- sh -c 'sh order hire; sh order work'
    expect_range "$(count_of $faults)" 0 100
}

counts_each_process_of_a_list_once() {
    serve_with 3 1000
    set -- $workers
    run_ok papi_stat --csv -e $faults -p "$1" -p "$2,$1" -- sh order work
    expect_range "$(count_of $faults)" 2000 2030
    run_ok papi_stat --csv -e $faults -p "$workers $daemon" -- sh order work
    expect_range "$(count_of $faults)" 3000 3050
}

# One worker too many or too few would be 2,000 faults, and all the forks together are fewer.
counts_each_worker_once_that_is_forked_during_the_attach() {
    serve server 2000
    for _ in 1 2 3; do
        sh order breed
        run_ok papi_stat --csv -e $faults -p "$daemon" -- sh order work
        expect_range "$(count_of $faults)" 60000 61900
        expect_equal "$(cell "$err" $faults note)" ''
        sh order fire
    done
}

attaches_to_a_master_that_never_stops_forking() {
    serve_with 2 1000
    sh order churn
    run_ok papi_stat --csv -e $faults --per-process -p "$daemon" -- sh order work
    expect_equal "$(cell "$err" $faults note)" ''
    for worker in $workers; do expect_err "^$faults,10[0-2][0-9],.*,process,$worker,,workload\$"; done
    expect_rows_add_up "$err" $faults
}

leaves_itself_out_of_its_parent() {
    need_software_events
    run_ok sh -c 'papi_stat --csv -e perf::PAGE-FAULTS -p $$ workload pages 3000; true'
    expect_range "$(count_of $faults)" 0 100
}

rows_of_threads_add_up_and_have_metrics() {
    serve daemon 3 1000
    sh order work
    echo "metric kib = 4 * {$faults}" >mine.txt
    run_ok papi_stat --csv --metrics mine.txt --per-thread -p "$daemon" -- sh order work
    expect_equal "$(rows "$err" $faults count | tr ' ' '\n' | grep -c '^10[0-2].$')" 3
    expect_equal "$(rows "$err" $faults within)" "$daemon $daemon $daemon $daemon $daemon"
    expect_rows_add_up "$err" $faults
    expect_rows_add_up "$err" kib
    run_ok papi_stat -e $faults --per-thread -I 1000 -p "$daemon" -- sh order work
    expect_err "^ +[0-9.]+ s  [0-9]+ workload +$faults +1,0"
    expect_err "^  total +$faults +3,0"
}

has_rows_of_threads_while_others_come_and_go() {
    serve daemon 70 100
    sh order work
    sh order churn
    run_ok papi_stat --csv -o report -e $faults --per-thread -p "$daemon" -- sh order work
    # The thread that starts the others may have as many faults by chance.
    expect_range "$(rows report $faults count | tr ' ' '\n' | grep -c '^10[0-9]$')" 70 71
    expect_rows_add_up report $faults
}

counts_just_the_threads_that_are_named() {
    serve daemon 3 1000
    sh order work
    run_ok papi_stat --csv -e $faults --per-thread -p "$daemon" -- sh order work
    # shellcheck disable=SC2046
    set -- $(awk -F, '$2 >= 1000 && $16 == "thread" { print $17 }' "$err")
    run_ok papi_stat --csv -e $faults -t "$1,$2" -t "$1" --per-process -- sh order work
    expect_range "$(count_of $faults)" 2000 2030
    expect_equal "$(rows "$err" $faults id)" "$daemon"
    run papi_stat -p "$1" true
    expect_status 125
    expect_err "is a thread of process $daemon; count it alone with -t $1"
}

json_has_the_rows() {
    need_json
    need jq
    serve_with 2 1000
    run_ok papi_stat --json -o report -e $faults --per-process -p "$daemon" -- sh order work
    expect_equal "$(jq -r '.stat.rows[].id' report | sort -n | xargs)" "$(printf '%s\n' "$daemon" $workers | sort -n | xargs)"
    expect_equal "$(jq "[.stat.rows[].events[\"$faults\"] | tonumber] | add" report)" \
        "$(jq -r ".threads[\"0\"].regions[\"0\"][\"$faults\"]" report)"
}

what_vanishes_keeps_its_count() {
    serve_with 2 1000
    run_ok papi_stat -e $faults -p "$daemon" -- sh -c 'sh order work; sh order fire'
    expect_err "$faults +2,[01].. +100%"
    sh order hire
    set -- "$(grep -l "^PPid:.$daemon\$" /proc/[0-9]*/status 2>/dev/null | cut -d/ -f3)"
    run_ok papi_stat -e $faults -p "$daemon,$1" -- sh -c 'sh order work; sh order fire'
    expect_err "Exited while it was counted: $1"
}

too_few_descriptors_leave_a_marked_count() {
    serve_with 40 100
    ulimit -n 40
    run_ok papi_stat --csv -o report -e $faults -p "$daemon" -- sh order work
    expect_err 'Could not count process [0-9]+ \(workload\).*ulimit -n'
    expect_range "$(cell report $faults count)" 1000 3900
    expect_equal "$(cell report $faults note)" partial
}

a_descendant_of_another_user_is_named() {
    need_root
    need setpriv
    need_plain_build
    set -- setpriv --reuid 65534 --regid 65534 --clear-groups
    "$@" "$TALLY_BUILD/obj/ctests/support/bin/kernel_can" count-software >/dev/null ||
        skip "an ordinary user cannot count here"
    sh -c 'sleep 60 & echo $! >child; exec "$@" sleep 60' sh "$@" &
    await grep -q '^Name:.sleep' "/proc/$!/status"
    run "$@" papi_stat -e perf::TASK-CLOCK -p $! true
    kill $! "$(cat child)"
    expect_status 0
    expect_err "Could not count process $(cat child) \("
    expect_no_err '100%'
}

# The numbers of descriptors and of pages in use.
footprint() {
    echo "$(find "/proc/$1/fd" | wc -l) $(awk '/^VmData/ { print $2 }' "/proc/$1/status")"
}

has_lines() {
    [ "$(wc -l <report)" -ge "$1" ]
}

memory_and_descriptors_stay_flat_while_workers_come_and_go() {
    need_plain_build
    serve_with 2 10
    : >report
    papi_stat --csv -g software --per-process -I 1 -o report -p "$daemon" 2>notes 3>&- &
    await has_lines 200
    kill -STOP $!
    early=$(footprint $!)
    kill -CONT $!
    for word in fire hire hire work fire hire churn; do sh order $word; done
    await has_lines 6000
    kill -STOP $!
    late=$(footprint $!)
    kill -CONT $!
    kill -INT $!
    wait $!
    # It may have been stopped with a file of /proc open.
    expect_range $((${late% *} - ${early% *})) -1 1
    expect_equal "${late#* }" "${early#* }"
}

counts_a_control_group() {
    need_root
    need_kernel count-whole-cpus
    root=$(awk '$3 == "cgroup2" { print $2; exit }' /proc/mounts)
    group=$root/tally-test-$$
    { [ -n "$root" ] && ! grep -q '^[1-9][0-9]*:.*perf_event' /proc/self/cgroup && mkdir "$group"; } ||
        skip "cannot make a control group of version 2"
    trap 'rmdir "$group" 2>/dev/null || true' EXIT
    for path in "$group" "/tally-test-$$"; do
        run_ok papi_stat --csv -e $faults -G "$path" sh -c \
            'workload pages 5000; echo $$ >"$1/cgroup.procs"; exec workload pages 2000' sh "$group"
        expect_range "$(count_of $faults)" 2000 2200
    done
    : >report
    papi_stat --csv -e $faults -I 10 -o report -G "$group" 2>notes &
    await has_lines 2
    rmdir "$group"
    run_ok wait $!
    expect_in notes 'control group was removed'
}

need_io() {
    need_software_events
    [ -r /proc/self/io ] || skip "this kernel does not account for I/O"
}

io_follows_the_command_and_its_children() {
    need_io
    run_ok papi_stat --csv -e io:::wchar,$faults sh -c 'workload write 3000000; exec workload write 7000000'
    expect_equal "$(count_of io:::wchar)" 10000000
}

io_of_a_process_is_counted_once_and_is_no_thread_s() {
    need_io
    serve daemon 3 10
    run_ok papi_stat --csv -e io:::wchar,$faults --per-thread -p "$daemon" sh order work
    expect_equal "$(count_of io:::wchar)$(rows "$err" io:::wchar count)" 5
    run_ok papi_stat --csv -e io:::wchar -t "$(threads_of_daemon)" sh order work
    expect_equal "$(count_of io:::wchar)" 5
    run papi_stat -a -e io:::wchar true
    expect_status 125
    expect_err 'belongs to one process'
}

io_is_withheld_once_a_child_has_passed_its_past_to_its_parent() {
    need_io
    serve_with 2 10
    run_ok papi_stat -e io:::wchar -p "$daemon" sh order work
    expect_err 'io:::wchar +9 '
    run_ok papi_stat -e io:::wchar -p "$daemon" sh order fire
    expect_err 'io:::wchar +not counted'
    expect_err 'a child ended'
}

run_cases counts_the_workers_that_were_there_first counts_each_process_of_a_list_once \
    counts_each_worker_once_that_is_forked_during_the_attach attaches_to_a_master_that_never_stops_forking \
    leaves_itself_out_of_its_parent rows_of_threads_add_up_and_have_metrics counts_just_the_threads_that_are_named \
    has_rows_of_threads_while_others_come_and_go \
    json_has_the_rows what_vanishes_keeps_its_count too_few_descriptors_leave_a_marked_count \
    a_descendant_of_another_user_is_named memory_and_descriptors_stay_flat_while_workers_come_and_go \
    counts_a_control_group io_follows_the_command_and_its_children io_of_a_process_is_counted_once_and_is_no_thread_s \
    io_is_withheld_once_a_child_has_passed_its_past_to_its_parent
