#!/bin/sh
# How papi_stat is told its events, and what it does when they do not fit the counters.
# shellcheck disable=SC2086 # no name of an event holds a blank
# shellcheck source=../papi_stat/helpers.sh
. "$(dirname "$0")/../papi_stat/helpers.sh"

# Each of these needs a counter of its own, and the guest has seven.
ten=INST_RETIRED:u=1,INST_RETIRED:k=1,INST_RETIRED:u=1:k=1
ten=$ten,perf::INSTRUCTIONS:u=1,perf::INSTRUCTIONS:k=1,perf::INSTRUCTIONS:u=1:k=1
ten=$ten,CPU_CYCLES:u=1,CPU_CYCLES:u=1:k=1,perf::CYCLES:u=1,perf::CYCLES:u=1:k=1

events_shown() {
    sed 1d "$err" | cut -d, -f1 | tr '\n' ' '
}

picks_events_that_count_here() {
    need_software_events
    run_ok papi_stat true
    expect_err "perf::TASK-CLOCK +[1-9][0-9,]* +ns +100%"
    expect_err "$faults +[1-9]"
    expect_err 'CPU use +[0-9]'
    expect_err '^  PAPI_TOT_INS +[1-9]|^Left out .*PAPI_TOT_INS.*: .'
    for time in Wall User System; do expect_err "$time time +[0-9]"; done
}

a_missing_pmu_takes_one_short_line() {
    need_software_events
    need_no_pmu
    for wish in '' '-e PAPI_TOT_INS' '-g topdown' '-g cache,software,tlb'; do
        # shellcheck disable=SC2086 # a list of words
        run papi_stat $wish true
        expect_equal "$(grep -c 'PMU.*; see papi_doctor' "$err")" 1
        expect_no_err '.{200}|hardware counter|any of the events'
    done
}

a_group_adds_only_what_is_not_named() {
    need_software_events
    run_ok papi_stat -e perf::task-clock -g software,SOFTWARE --csv true
    expect_equal "$(events_shown | grep -oi 'task-clock\|m[a-z]*-faults' | tr '\n' ' ')" \
        'task-clock MINOR-FAULTS MAJOR-FAULTS '
}

a_metric_of_which_nothing_counts_is_refused() {
    need_software_events
    printf 'metric lacking = {NO_SUCH_EVENT}\n' >mine.txt
    run papi_stat --metrics mine.txt -M lacking touch ran
    expect_status 125
    expect_err 'lacking: .*NO_SUCH_EVENT'
    expect_err 'cannot count any of'
    expect [ ! -e ran ]
}

an_event_given_twice_is_counted_once() {
    need_software_events
    run_ok papi_stat --csv -e "$faults, perf::page-faults" -e $faults workload pages 100
    expect_equal "$(events_shown)" "$faults perf::page-faults $faults "
    expect_equal "$(sed 1d "$err" | cut -d, -f2 | sort -u)" "$(count_of $faults)"
    expect_range "$(count_of $faults)" 100 300
}

commas_between_slashes_belong_to_the_event() {
    need_software_events
    run_ok papi_stat --csv -e "software/config=2,config1=0/,$faults" workload pages 100
    expect_err "^\"software/config=2,config1=0/\",$(count_of $faults),"
}

a_true_zero_is_a_count() {
    need_software_events
    dummy=software/config=9/
    run_ok papi_stat --csv -e $dummy true
    expect_err "^$dummy,0,,1.000000,,"
}

components_can_be_mixed() {
    need_software_events
    export PAPI_VMWARE_LIB="$TALLY_BUILD/obj/ctests/vmware/libguestlib.so.0"
    [ -e "$PAPI_VMWARE_LIB" ] || skip "built without the vmware component"
    run_ok papi_stat --csv -I 1000 -e vmware:::MEM_USED,$faults workload pages 100
    expect_err '^vmware:::MEM_USED,0,MB,1.000000,,,1,'
    expect_range "$(count_of $faults)" 100 300
}

# A ratio of the sums is 100 whatever the intervals and runs hold, and their sum would not be.
a_ratio_is_worked_out_from_the_totals_of_its_terms() {
    need_software_events
    printf 'EVENT,%s,DERIVED_INFIX,%s,%s,%s\n' SHARE '100*N0/N1' $faults $faults:u NONE N0/N1 $faults software/config=9/ \
        >mine.csv
    export PAPI_USER_EVENTS_FILE=mine.csv
    run_ok papi_stat --csv -o report -r 2 -I 5 -e SHARE,NONE workload pages 5000
    expect_equal "$(cell report SHARE count) $(cell report SHARE kind) $(cell report SHARE runs)" '100 ratio 2'
    expect_equal "$(cell report NONE count)" ''
    expect_err 'No value for NONE: it divides by zero'
}

write_metrics() {
    cat >mine.txt <<EOF
metric kib = 4 * {$faults}
  unit: KiB
metric per_second = {$faults} / seconds
metric undefined = {$faults} / {software/config=9/}
metric lacking = {NO_SUCH_EVENT} + 1
EOF
}

a_metric_counts_what_it_needs() {
    need_software_events
    write_metrics
    run_ok papi_stat --csv --metrics mine.txt -M kib workload pages 1000
    expect_equal "$(count_of kib) $(cell "$err" kib unit) $(cell "$err" kib kind)" "$((4 * $(count_of $faults))) KiB metric"
    expect_range "$(awk -F, '$1 == "per_second" { printf "%.0f", $2 * $11 }' "$err")" 1000 1300
    run_ok papi_stat --metrics mine.txt -M kib -I 1000 true
    expect_err '^ +[0-9.]+ s +kib +[0-9,.]+ KiB'
}

a_metric_without_a_value_says_why() {
    need_software_events
    write_metrics
    run_ok papi_stat --csv -o report --metrics mine.txt true
    expect_equal "$(cell report undefined count)$(cell report lacking count)" ''
    expect_err 'No value for undefined: .*zero'
    expect_err 'Left out lacking: .*NO_SUCH_EVENT'
    echo 'metric broken = 1 +' >>mine.txt
    run papi_stat --metrics mine.txt true
    expect_status 125
    expect_err 'mine.txt:6: '
}

# expect_config FORMAT: printf makes of it a file that names the two events.
expect_config() {
    # shellcheck disable=SC2059
    printf "$1" >events
    run_ok papi_stat --csv --config events true
    expect_equal "$(events_shown)" "$faults perf::TASK-CLOCK "
}

# expect_bad_config FORMAT REASON
expect_bad_config() {
    # shellcheck disable=SC2059
    printf "$1" >events
    run papi_stat --config events touch ran
    expect_status 125
    expect_err "$2"
    expect [ ! -e ran ]
}

reads_a_plain_list_as_people_save_it() {
    need_software_events
    expect_config "$faults\nperf::TASK-CLOCK\n"
    expect_config "\357\273\277# mine\r\n\r\n  $faults # all\r\n\tperf::TASK-CLOCK"
    expect_config "$faults\rperf::TASK-CLOCK\r"
    expect_config "\"$faults\";\n;\n'perf::TASK-CLOCK',,\n"
    expect_config "$faults, perf::TASK-CLOCK"
    expect_config "$faults,\302\240perf::TASK-CLOCK"
}

says_what_is_wrong_with_a_plain_list() {
    need_software_events
    expect_bad_config "\nMy events\n$faults\n" 'events:2: cannot count My \(if this line is a title, begin it with #\)'
    expect_bad_config "$faults\r\n\r\nTYPO\r\n" 'events:3: cannot count TYPO: '
    expect_bad_config "cpu/event=1\n$faults" "events:1: a closing '/' is missing"
    expect_bad_config '# nothing\n' 'events names no event'
    expect_bad_config '\377\376P\0A\0' 'save it as UTF-8'
    expect_bad_config "$(printf %01100d 0)" 'longer than 1023 bytes'
    for limit in "/dev/zero:larger than" "missing:No such file" ".:folder"; do
        run papi_stat --config "${limit%%:*}" true
        expect_status 125
        expect_err "${limit#*:}"
    done
    seq 3000 >events
    run papi_stat --config events true
    expect_err 'events:2049: more than 2048 events'
}

list="<ps_hwpc_event type='native' name='$faults'/>\n<ps_hwpc_event name=' perf::TASK-CLOCK '/>\n</ps_hwpc_eventlist>"

reads_the_xml_of_perfsuite() {
    need_software_events
    if [ -z "$HAVE_EXPAT" ]; then
        expect_bad_config "<ps_hwpc_eventlist>$list" 'no expat'
        return
    fi
    expect_config "<?xml version='1.0' encoding='UTF-8'?>\n<ps_hwpc_eventlist class='PAPI'><!-- <a> -->$list"
    expect_config "\357\273\277\r\n<PS_HWPC_EVENTLIST Class='papi' domain='User'>${list%</*}</PS_HWPC_EVENTLIST>"
    # shellcheck disable=SC2059
    printf "<ps_hwpc_eventlist domain='all'>$list" >events
    run_ok papi_stat --config events true
    expect_err 'user and kernel mode|kernel was not counted'
    run_ok papi_stat --domain user --config events true
    expect_no_err kernel
}

says_what_is_wrong_with_xml() {
    need_software_events
    [ -n "$HAVE_EXPAT" ] || skip "built without expat"
    expect_bad_config "<ps_hwpc_eventlist>\n<ps_hwpc_event name='TYPO'/>$list" 'events:2: cannot count TYPO: '
    expect_bad_config "<ps_hwpc_eventlist>\n\n<ps_hwpc_evnt/>$list" 'events:3: <ps_hwpc_evnt> is unknown'
    expect_bad_config "<ps_hwpc_eventlist><ps_hwpc_event/>$list" 'has no name'
    expect_bad_config "<ps_hwpc_eventlist domain='both'>$list" "domain is 'both'"
    expect_bad_config "<ps_hwpc_eventlist class='perfmon'>$list" "class is 'perfmon'"
    expect_bad_config '<ps_hwpc_profile/>' 'must begin with <ps_hwpc_eventlist>'
    expect_bad_config "<ps_hwpc_eventlist>${list%</*}" 'events:3: bad XML'
    expect_bad_config "<!DOCTYPE a [<!ENTITY b 'c'>]><ps_hwpc_eventlist>$list" 'holds declarations'
}

counts_a_static_program_of_known_length() {
    need_pmu
    known_length || skip "no program of known length is written for this architecture"
    run_ok papi_stat --csv -e PAPI_TOT_INS known_length
    expect_range "$(count_of PAPI_TOT_INS)" 10000000 10010000
    [ -z "$TALLY_GUEST" ] || expect_range "$(count_of PAPI_TOT_INS)" 10000000 10000005
    run_ok papi_stat -g ipc -e perf::TASK-CLOCK known_length
    expect_err 'IPC +[0-9]'
    expect_no_err GHz
}

what_had_no_counter_is_not_zero() {
    need_guest
    run_ok papi_stat -e $ten /bin/true
    expect_no_err '^  [A-Za-z_:=1]+ +0( |$)'
    expect_err 'not counted|none seen'
    expect_err 'For exact counts, add --passes'
    run_ok papi_stat --csv -e $ten /bin/true
    expect_equal "$(wc -l <"$err")" 11
    expect_no_err '^[^,]*,0,'
    expect_err '^[^,]*,,,0\.[0-9]+,(not counted|none seen): try --passes'
}

passes_give_exact_counts() {
    need_guest
    run_ok papi_stat --csv --passes -e $ten,$faults /bin/true
    expect_equal "$(grep -Ec '^[^,]*,[1-9][0-9]*,,1.000000,' "$err")" 11
    run_ok papi_stat --csv --passes -r 2 -e $ten,INST_RETIRED:u=1 known_length
    for event in INST_RETIRED:u=1 perf::INSTRUCTIONS:u=1 CPU_CYCLES:u=1 perf::CYCLES:u=1; do
        expect_range "$(count_of $event)" 10000000 10000005
    done
    echo line >input
    run_ok papi_stat --passes -e $ten cat <input
    expect_equal "$(grep -c line "$out")" 2
    expect_err '2 passes'
    expect_no_err 'estimate|--passes'
}

a_pass_that_never_ran_is_not_counted() {
    need_guest
    # shellcheck disable=SC2016
    run papi_stat --passes -e $ten sh -c 'kill -KILL $$'
    expect_status 137
    expect_err 'INST_RETIRED:u=1 +[1-9]'
    expect_err 'perf::CYCLES:u=1:k=1 +not counted'
    expect_err 'from 1 of the 2 runs'
}

# Intervals shorter than a turn, and idle ones, must not change the total.
estimates_are_close_and_marked() {
    need_guest
    run_ok papi_stat --csv -e INST_RETIRED:u=1 workload spin 30000000
    exact=$(count_of INST_RETIRED:u=1)
    for flags in '' '-I 3'; do
        run_ok papi_stat --csv $flags -e $ten workload spin 30000000
        for event in INST_RETIRED:u=1 perf::CYCLES:u=1; do
            expect_range "$(count_of $event)" $((exact * 98 / 100)) $((exact * 102 / 100))
            expect_equal "$(cell "$err" $event note)" 'estimate: try --passes'
            expect_range "$(cell "$err" $event coverage | cut -c3-4)" 30 85
        done
    done
    run_ok papi_stat -e $ten workload spin 10000000
    expect_err 'INST_RETIRED:u=1 +[0-9,]{10,11} +[0-9.]+%  estimate'
}

run_cases picks_events_that_count_here a_group_adds_only_what_is_not_named a_metric_of_which_nothing_counts_is_refused \
    an_event_given_twice_is_counted_once commas_between_slashes_belong_to_the_event a_true_zero_is_a_count \
    a_ratio_is_worked_out_from_the_totals_of_its_terms a_metric_counts_what_it_needs a_metric_without_a_value_says_why \
    reads_a_plain_list_as_people_save_it says_what_is_wrong_with_a_plain_list \
    reads_the_xml_of_perfsuite says_what_is_wrong_with_xml counts_a_static_program_of_known_length \
    what_had_no_counter_is_not_zero passes_give_exact_counts \
    a_pass_that_never_ran_is_not_counted estimates_are_close_and_marked components_can_be_mixed \
    a_missing_pmu_takes_one_short_line
