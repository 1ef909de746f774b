#!/bin/sh
# papi_record as a command: its targets, files, statuses and refusals, and what it says when samples are missing.
# shellcheck disable=SC2016 # inner shells expand these
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

_samples_in() {
    awk -F '\t' '$1 == "samples" && NF == 7 { sum += $5 } END { print sum + 0 }' "$1" 2>/dev/null || echo 0
}

# _await_samples FILE MORE-THAN
_await_samples() {
    tries=0
    until [ "$(_samples_in "$1")" -gt "$2" ]; do
        [ $((tries += 1)) -le 1200 ] || fail "$1 gained no samples"
        sleep 0.05
    done
}

the_default_event_suits_the_machine() {
    need_recording
    run_ok papi_record "$workload" time 100
    expect_err 'wrote [0-9,]+ samples; see papi_report papi.prof$'
    run_ok papi_report papi.prof
    if has_pmu; then expect_out '^(PAPI_TOT_CYC|perf::CYCLES|perf::CPU-CLOCK): '; else expect_out '^perf::CPU-CLOCK: '; fi
    expect_out ' heavy$'
    run_ok papi_record -q true
    expect_no_err wrote
    expect_in papi.prof.old heavy
}

the_command_keeps_its_input_output_and_status() {
    need_recording
    echo given >input
    run papi_record -o p.prof sh -c 'cat; exit 7' <input
    expect_status 7
    expect_equal "$(cat "$out")" given
    run papi_record -o p.prof sh -c 'kill -TERM $$'
    expect_status 143
    expect_in p.prof '^end'
    ls /proc/self/fd >expected
    run_ok papi_record -o p.prof ls /proc/self/fd
    expect cmp -s expected "$out"
}

a_command_that_cannot_run_leaves_the_old_file() {
    need_recording
    echo precious >p.prof
    run papi_record -o p.prof ./missing
    expect_status 127
    expect_equal "$(cat p.prof)" precious
    expect_equal "$(ls -A)" p.prof
}

_refused() {
    message=$1
    shift
    run papi_record "$@"
    expect_status 125
    expect_err "$message"
    expect [ ! -e ran ]
}

bad_requests_are_refused_before_the_command_runs() {
    need_recording
    printf 'EVENT,DIFFERENCE,DERIVED_SUB,perf::PAGE-FAULTS,perf::MINOR-FAULTS\n' >events.csv
    export PAPI_USER_EVENTS_FILE="$PWD/events.csv"
    _refused 'give a command'
    _refused 'choose one of -F and -c' -F 10 -c 10 touch ran
    _refused 'cannot sample NO_SUCH_EVENT: ' -e NO_SUCH_EVENT touch ran
    _refused 'no event is named' -e , touch ran
    _refused 'cannot sample DIFFERENCE: .*formula' -e DIFFERENCE touch ran
    _refused 'perf_event_max_sample_rate' -F 1000000 touch ran
    _refused 'in nanoseconds, and at least 10000' -e perf::CPU-CLOCK -c 100 touch ran
    _refused 'cannot write events.csv/p.prof' -o events.csv/p.prof touch ran
    _refused 'needs the name of a file' -o - touch ran
    _refused 'there is no process' -p 2147483647 touch ran
    kernel_can open-hardware || _refused 'cannot sample PAPI_TOT_CYC: .*(PMU|counter)' -e PAPI_TOT_CYC touch ran
}

children_are_followed_through_exec() {
    record -e "$faults" -c 7 sh -c '"$0" faults 25; exec "$0" faults 25' "$workload"
    expect_three_to_one
    expect_range "$(cell self function heavy)" 14900 15100
}

several_events_and_sums_are_sampled_at_once() {
    printf 'EVENT,TWICE,DERIVED_ADD,perf::PAGE-FAULTS,perf::MINOR-FAULTS\n' >events.csv
    export PAPI_USER_EVENTS_FILE="$PWD/events.csv"
    record -e "$faults,TWICE" -e "$faults" -c 7 "$workload" faults 40
    run_ok papi_report --csv p.prof
    expect_range "$(cell self event "$faults" function heavy)" 11900 12100
    expect_range "$(cell self event TWICE function heavy)" 23800 24200
    run_ok papi_report --csv -e twice p.prof
    expect_out ^TWICE
    expect_no_out "^$faults"
}

samples_at_a_frequency_weigh_what_they_stand_for() {
    record -e "$faults" "$workload" faults 300
    total=$(awk -F '\t' '$1 == "samples" { sum += $6 } END { print sum }' p.prof)
    expect_range "$total" 108000 132000
    expect_three_to_one
}

a_running_daemon_is_sampled_with_its_workers() {
    need_recording
    cp "$workload" daemon
    ./daemon faults 40 daemon &
    await ready child-ready
    rm daemon
    papi_record --stack-size 4 -e "$faults" -c 19 -o p.prof -p $! 2>"$err" &
    recorder=$!
    await p.prof
    touch go
    wait "$recorder" || fail "papi_record failed"
    expect_three_to_one
    expect_range "$(cell self function heavy)" 11600 12400
    expect_range "$(cell total_percent function in_thread)" 98 100
}

an_attachment_ends_with_a_signal_or_a_command() {
    need_recording
    "$workload" time 100000 &
    target=$!
    trap 'kill $target' EXIT
    run_ok papi_record -o timed.prof -p "$target" sleep 0.05
    expect_in timed.prof '^end'
    papi_record -o p.prof -p "$target" 2>"$err" &
    await p.prof
    kill -INT $!
    wait $! || fail "papi_record failed"
    expect_in p.prof '^end'
    expect kill -0 "$target"
}

ranks_get_a_file_each_and_merge() {
    need_recording
    for rank in 0 1; do
        for pattern in 'named/%r.prof' shared/run.prof; do
            run_ok env PMI_RANK="$rank" PMI_SIZE=3 papi_record -e "$faults" -c 7 -o "$pattern" "$workload" faults 10
        done
    done
    expect [ -f named/1.prof ]
    expect [ -f shared/run.1.prof ]
    run_ok papi_report --csv shared
    expect_range "$(cell self function heavy)" 5900 6100
    expect_err "Only 2 of the run's 3 ranks"
}

# On one CPU, the command can be over before the recorder runs again.
the_elapsed_time_covers_a_short_command() {
    need_recording
    need taskset
    run_ok taskset -c "$(sed -n 's/^Cpus_allowed_list:[^0-9]*\([0-9]*\).*/\1/p' /proc/self/status)" \
        papi_record -e perf::CPU-CLOCK true
    expect awk -F '\t' '$1 == "totals" { ran = $3 } $1 == "progress" { elapsed = $3 }
        END { exit !(ran > 0 && elapsed >= ran) }' papi.prof
}

a_killed_recording_opens() {
    need_recording
    papi_record -g -o p.prof sh -c 'echo $$ >pid; exec "$0" time 100000' "$workload" 2>"$err" &
    trap 'kill "$(cat pid)"' EXIT
    _await_samples p.prof 20
    kill -KILL $!
    wait $! 2>/dev/null || true
    run_ok papi_report p.prof
    expect_out 'p.prof has no end'
    expect_out ' heavy$'
}

a_full_disk_leaves_the_command_running_and_a_file_that_opens() {
    need_recording
    need_plain_build
    run sh -c 'ulimit -f 1; exec papi_record -g -e "$1" -c 1 -o p.prof sh -c "\"\$0\" faults 1; touch done" "$0"' \
        "$workload" "$faults"
    expect_status 125
    expect_err 'cannot write p.prof'
    expect [ -e "done" ]
    expect_equal "$(ls -A)" "$(printf 'done\np.prof')"
    run_ok papi_report p.prof
    expect_out 'p.prof has no end'
}

a_pipe_can_take_the_file() {
    need_recording
    papi_record -e "$faults" -c 7 -o /dev/stdout "$workload" faults 40 2>"$err" | cat >p.prof
    expect_three_to_one
}

lost_samples_are_counted() {
    need_recording
    papi_record -g -e "$faults" -c 1 -o p.prof sh -c 'until [ -e go ]; do sleep 0.02; done; "$0" faults 20; touch done
        until [ -e end ]; do sleep 0.02; done; sleep 0.2' "$workload" 2>"$err" &
    await p.prof
    kill -STOP $!
    touch go
    await 'done'
    kill -CONT $!
    touch end
    wait $! || fail "papi_record failed"
    expect_err 'The kernel lost [0-9]{4,} samples'
    run_ok papi_report p.prof
    expect_out 'The kernel lost [0-9]{4,} samples'
}

a_cut_stack_is_marked_and_more_room_mends_it() {
    record -g -e "$faults" -c 101 "$workload" faults 10 deep
    expect_err 'stacks of .* are cut.*--stack-size'
    run_ok papi_report --folded p.prof
    expect_out '^\[stack cut\];descend;.*;heavy '
    record --stack-size 63 -e "$faults" -c 101 "$workload" faults 10 deep
    run_ok papi_report --folded p.prof
    expect_out ';main;run(;descend){31};run_rounds;heavy '
}

the_file_grows_with_stacks_and_not_with_time() {
    record -g -e "$faults" -c 997 "$workload" faults 20
    short=$(grep -c . p.prof)
    record -g -e "$faults" -c 997 "$workload" faults 400
    expect_range "$(grep -c . p.prof)" 20 $((short + 40))
}

_as_nobody() {
    need_root
    need setpriv
    need_plain_build
    [ "$(cat /proc/sys/kernel/perf_event_paranoid)" = 2 ] || skip "perf_event_paranoid is not 2"
    mkdir -p copy/bin
    cp -r "$TALLY_BUILD/lib" "$workload" "$helpers/with_regions" copy
    cp "$TALLY_BUILD/bin/papi_record" copy/bin
    chmod -R a+rwX .
    run env LD_LIBRARY_PATH=copy/lib PAPI_EVENTS=perf::TASK-CLOCK setpriv --reuid 65534 --regid 65534 --clear-groups \
        sh -c 'ulimit -l 0; exec copy/bin/papi_record -o p.prof "$@"' sh "$@"
}

an_ordinary_user_gets_stacks_and_regions() {
    need_recording
    _as_nobody -g -e "$faults" -c 101 copy/with_regions faults 10
    expect_status 0
    run_ok papi_report --folded --in-region three p.prof
    expect_out ';main;work;in_region;light;inner '
}

an_ordinary_user_is_told_what_the_kernel_hides() {
    need_recording
    need_root
    _as_nobody -p $$ true
    expect_status 125
    expect_err "another user's"
    mkdir locked
    cp "$workload" locked/hidden
    chmod 711 locked/hidden
    run_ok env LD_LIBRARY_PATH=copy/lib setpriv --reuid 65534 --regid 65534 --clear-groups \
        copy/bin/papi_record -o p.prof sh -c 'locked/hidden time 5; true'
    [ "$(cat /proc/sys/fs/suid_dumpable)" != 1 ] || skip "suid_dumpable lets anybody watch such programs"
    expect_err 'hidden was not sampled'
}

a_stale_variable_harms_no_file() {
    need_software_events
    echo precious >file
    run_ok env PAPI_EVENTS=perf::TASK-CLOCK PAPI_RECORD_REGIONS=/proc/self/fd/7 "$helpers/with_regions" faults 1 7<>file
    expect_equal "$(cat file)" precious
}

run_cases the_default_event_suits_the_machine the_command_keeps_its_input_output_and_status \
    a_command_that_cannot_run_leaves_the_old_file bad_requests_are_refused_before_the_command_runs \
    the_elapsed_time_covers_a_short_command \
    children_are_followed_through_exec several_events_and_sums_are_sampled_at_once \
    samples_at_a_frequency_weigh_what_they_stand_for a_running_daemon_is_sampled_with_its_workers \
    an_attachment_ends_with_a_signal_or_a_command ranks_get_a_file_each_and_merge a_killed_recording_opens \
    a_full_disk_leaves_the_command_running_and_a_file_that_opens a_pipe_can_take_the_file lost_samples_are_counted \
    a_cut_stack_is_marked_and_more_room_mends_it the_file_grows_with_stacks_and_not_with_time \
    an_ordinary_user_gets_stacks_and_regions an_ordinary_user_is_told_what_the_kernel_hides a_stale_variable_harms_no_file
