#!/bin/sh
# What papi_stat writes, and where.
# shellcheck disable=SC2086 # no name of an event holds a blank
# shellcheck disable=SC2016 # the quoted scripts are for the command's shell
# shellcheck source=../papi_stat/helpers.sh
. "$(dirname "$0")/../papi_stat/helpers.sh"

the_summary_goes_to_standard_error() {
    need_software_events
    run_ok papi_stat -e $faults echo 'two words' "$(printf 'a\033b')"
    expect_equal "$(wc -l <"$out")" 1
    expect_err "^Counts for echo 'two words' a b \(user mode\)"
    run_ok papi_stat -e $faults -o - true
    expect_out "$faults +[1-9]"
    expect_empty "$err"
}

csv_is_only_a_table() {
    need_software_events
    run_ok papi_stat --csv sleep 0.1
    expect_equal "$(head -n 1 "$err" | cut -d, -f1-4)" event,count,unit,coverage
    expect_equal "$(awk -F, '{ print NF }' "$err" | sort -u)" 19
    expect_equal "$(cell "$err" perf::TASK-CLOCK unit)" ns
    expect_range "$(cell "$err" $faults wall_time | awk '{ printf "%d", $1 * 1000 }')" 100 60000
}

the_name_of_the_file_is_expanded() {
    need_software_events
    run_ok env PMI_RANK=3 sh -c 'echo $$ >pid; exec papi_stat -o %h.%p.%r.%% true'
    expect_in "$(uname -n).$(cat pid).3.%" 'rank 3 on '
    expect_empty "$err"
}

a_full_disk_loses_nothing() {
    need_software_events
    [ -w /dev/full ] || skip "there is no /dev/full"
    run papi_stat --csv -e $faults -o /dev/full true
    expect_status 125
    expect_err 'cannot write /dev/full: No space'
    expect_err "$faults +[1-9]"
}

a_closed_pipe_does_not_end_the_command() {
    need_software_events
    { papi_stat -e $faults -I 10 -o - sh -c 'sleep 0.2; exit 9' 2>"$err" || echo $? >status; } | head -n 1 >"$out"
    expect_equal "$(cat status)" 9
    expect_empty "$err"
}

# The command waits until it has seen an interval.
intervals_appear_as_they_pass_and_add_up() {
    need_software_events
    run_ok papi_stat --csv -e $faults -I 20 -o report sh -c \
        'workload pages 1000; until [ "$(wc -l <report)" -gt 3 ]; do sleep 0.02; done; workload pages 1000'
    expect_equal "$(awk -F, 'NR > 1 && $6 != "" { sum += $2 } END { print sum }' report)" "$(cell report $faults count)"
    expect_range "$(cell report $faults count)" 2000 100000
    expect_equal "$(awk -F, '{ print NF }' report | sort -u)" 19
    run_ok papi_stat -e $faults -I 20 sleep 0.3
    expect_err "^ +0\.[0-9]{3} s  $faults +0 +100%"
}

json_is_refused_without_jansson() {
    [ -z "$HAVE_JANSSON" ] || skip "built with jansson"
    run papi_stat --json touch ran
    expect_status 125
    expect_err jansson
}

json_holds_the_run() {
    need_software_events
    need_json
    need jq
    run papi_stat --json -r 2 -e $faults,$faults,perf::TASK-CLOCK sh -c 'workload pages 1000; exit 3' "$(printf '"\377')"
    expect_status 3
    expect_range "$(jq -r ".threads[\"0\"].regions[\"0\"][\"$faults\"]" "$err")" 1000 1400
    expect_equal "$(jq -r '[.stat | .exit_status, .runs, .domain, .spread.real_time_nsec.runs] | join(" ")' "$err")" \
        '3 2 user 2'
    expect_equal "$(jq -r '.event_definitions["perf::TASK-CLOCK"].units, (.stat.metrics | keys[0])' "$err" | xargs)" \
        'ns cpu_use'
    expect_equal "$(jq -c '.command[3] | explode' "$err")" '[34,65533]'
}

papi_report_compares_two_runs() {
    need_software_events
    need_json
    run_ok papi_stat --json -e $faults -o small.json workload pages 1000
    run_ok papi_stat --json -e $faults -o large.json workload pages 3000
    run_ok papi_report --diff small.json large.json
    expect_out 'PAGE-FAULTS'
    expect_out '\+1[6-9][0-9]'
    run_ok papi_report --html large.json
    expect_out '<html'
}

papi_report_knows_what_was_not_counted() {
    need_guest
    need_json
    run papi_stat --json --passes -o report.json \
        -e INST_RETIRED:u=1,INST_RETIRED:k=1,INST_RETIRED:u=1:k=1,perf::INSTRUCTIONS:u=1,perf::INSTRUCTIONS:k=1 \
        -e perf::INSTRUCTIONS:u=1:k=1,cycles,CPU_CYCLES:k=1 sh -c 'kill -KILL $$'
    expect_in report.json '"perf::cycles": ?"[1-9]'
    expect_not_in report.json '"CPU_CYCLES:k=1": ?"0"'
    run_ok papi_report report.json
    expect_out 'not counted'
}

papi_report_merges_four_mpi_ranks() {
    need_software_events
    need_json
    need mpirun jq
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    mpirun -np 4 true || skip "mpirun does not work here"
    run_ok mpirun -np 4 papi_stat --json -e $faults -o ranks/%r.json workload pages 1000
    expect_equal "$(echo ranks/*)" 'ranks/0.json ranks/1.json ranks/2.json ranks/3.json'
    total=$(jq -s "map(.threads[\"0\"].regions[\"0\"][\"$faults\"] | tonumber) | add" ranks/*)
    expect_range "$total" 4000 4800
    run_ok papi_report --csv ranks
    expect_equal "$(cell "$out" command $faults)" "$total"
}

a_file_is_replaced_only_by_a_whole_one() {
    need_software_events
    run_ok papi_stat -e $faults -o new/folder/report true
    chmod 640 new/folder/report
    ln -s new/folder/report link
    cp link before
    run papi_stat -e $faults -o link no-such-command
    run papi_stat -e $faults -o link sh -c 'kill -KILL $PPID'
    run_ok papi_stat -e $faults --csv -o link cmp before link
    expect_in new/folder/report ^event,
    expect_equal "$(ls -A new/folder) $(stat -c %a new/folder/report)" 'report 640'
    expect [ -L link ]
}

no_name_drives_the_terminal() {
    need_software_events
    name=$(printf 'a\033[2J')
    ln -s "$(command -v workload)" "$name"
    mkfifo orders
    "./$name" daemon 1 1 <orders >answers &
    exec 3>orders
    echo hello >&3
    await [ -s answers ]
    run_ok papi_stat -e $faults --per-process -p $! true
    expect_err 'a.x1b.2J'
    expect_no_err "$(printf '\033')"
    run papi_stat -e "$name" true
    expect_no_err "$(printf '\033')"
}

json_intervals_are_lines_that_add_up() {
    need_software_events
    need_json
    need jq
    run_ok papi_stat --json -g software -I 20 -o report sh -c \
        'workload pages 1000; until [ "$(wc -l <report)" -gt 2 ]; do sleep 0.02; done'
    expect_equal "$(jq -s 'map(select(.interval_end) | .events["perf::MINOR-FAULTS"] | tonumber) | add' report)" \
        "$(tail -n 1 report | jq -r '.threads["0"].regions["0"]["perf::MINOR-FAULTS"]')"
    expect_equal "$(head -n 1 report | jq -r '.metrics | keys[]')" cpu_use
}

# Interval N ends no earlier than N steps from the start, and one that is late does not move the next.
intervals_do_not_drift() {
    need_software_events
    run_ok papi_stat --csv -e $faults -I 50 -o report sh -c 'sleep 0.06; kill -STOP $PPID; sleep 0.165; kill -CONT $PPID
        until [ "$(wc -l <report)" -gt 6 ]; do sleep 0.05; done'
    expect_equal "$(awk -F, 'NR > 1 && $6 != "" { print int($6 * 20) }' report | sed '$d' | uniq -d)" ''
}

openmetrics_replaces_the_file_at_each_interval() {
    need_software_events
    run_ok papi_stat --openmetrics -g software -I 20 -o 'prom/a.prom' sh -c \
        'until [ -s prom/a.prom ]; do sleep 0.02; done; cp prom/a.prom early; workload pages 2000' "$(printf '"\\\377')"
    expect_equal "$(ls -A prom) $(grep -c '^papi_events_total.*MINOR' prom/a.prom)" 'a.prom 1'
    expect_range "$(sed -n 's/^papi_events_total.*MINOR.* //p' prom/a.prom)" 2000 1000000
    expect_in prom/a.prom '^papi_metric_value.metric="cpu_use",.*unit="%". [0-9]'
    expect_equal "$(tail -n 1 early)" '# EOF'
}

promtool_accepts_openmetrics() {
    need_software_events
    need promtool
    run_ok papi_stat --openmetrics -e $faults,$faults,perf::TASK-CLOCK -I 20 -o a.prom --per-thread -p $$ \
        sh -c 'sleep 0.05' "$(printf '"\\\377')"
    run_ok promtool check metrics <a.prom
    run_ok papi_stat --openmetrics -o a.prom true "$(printf '"\\\377')"
    run_ok promtool check metrics <a.prom
}

run_cases a_file_is_replaced_only_by_a_whole_one no_name_drives_the_terminal json_intervals_are_lines_that_add_up \
    intervals_do_not_drift openmetrics_replaces_the_file_at_each_interval promtool_accepts_openmetrics \
    the_summary_goes_to_standard_error csv_is_only_a_table the_name_of_the_file_is_expanded \
    a_full_disk_loses_nothing a_closed_pipe_does_not_end_the_command intervals_appear_as_they_pass_and_add_up \
    json_is_refused_without_jansson json_holds_the_run papi_report_compares_two_runs \
    papi_report_knows_what_was_not_counted papi_report_merges_four_mpi_ranks
