#!/bin/sh
# papi_native_avail, papi_event_chooser and papi_xml_event_info.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

lists_each_event_once() {
    run_ok papi_native_avail
    expect_out '^ Native Events in Component: perf_event$'
    expect_out '^\| perf::TASK-CLOCK {61}\|$'
    expect_out '^\|     :MISS +\|$'
    expect_out "^Total events reported: $(lines '^\| [^ ]')$"
    expect_equal "$(awk '/^\| [^ ]/ { print $2 }' "$out" | sort | uniq -d)" ''
    expect_err 'modifiers :u, :k'
    expect_equal "$(grep '<NA>' "$out" | grep -vc '^| perf::')" 0
    run_ok papi_native_avail --noqual
    expect_no_out ':MISS|:cpu=N'
}

searches_in_any_letter_case() {
    run_ok papi_native_avail -i clock -x Sw_ -i major-f
    expect_out '^\| perf::TASK-CLOCK '
    expect_out '^\| perf::MAJOR-FAULTS '
    expect_no_out '^\| perf::(PERF_COUNT_SW_TASK_CLOCK|PAGE-FAULTS) '
    run_ok papi_native_avail --darr --nogroups
    expect_out '^Total events reported: 0$'
}

marks_what_cannot_count() {
    need_software_events
    run_ok papi_native_avail -c -i perf::
    expect_out '^\| perf::TASK-CLOCK +\|$'
    if has_pmu; then
        expect_out '^\| perf::INSTRUCTIONS +\|$'
    else
        expect_out '^\| perf::INSTRUCTIONS +<NA>\|$'
        expect_err 'no hardware event can be counted: '
        run_ok papi_native_avail -i perf::
        expect_out '^\| perf::INSTRUCTIONS +<NA>\|$'
    fi
    [ -z "$TALLY_GUEST" ] || expect_out '^\| perf::CACHE-MISSES +<NA>\|$'
}

one_event_gives_a_verdict() {
    need_software_events
    run_ok papi_native_avail -e perf::task-clock
    expect_out '^Event name:     perf::task-clock$'
    expect_out '^      Info:         :k=0 -- '
    run papi_native_avail -e perf::TASK-CLOK
    expect_status 1
    expect_err 'TASK-CLOCK'
    run papi_native_avail -e PAPI_TOT_CYC
    expect_status 1
    expect_err 'use papi_avail -e'
    if [ "$TALLY_GUEST$(uname -m)" = 1aarch64 ] || ! has_pmu; then
        run papi_native_avail -e perf::PERF_COUNT_HW_CACHE_L1D
        expect_status 1
        expect_out '^      Info:        :MISS -- .'
        expect_err 'cannot count perf::PERF_COUNT_HW_CACHE_L1D: .'
    fi
}

json_agrees_with_the_text() {
    need_json
    need_software_events
    run_ok papi_native_avail
    total=$(lines '^\| [^ ]')
    run_ok papi_native_avail --json
    expect_equal "$(lines '"component":')" "$total"
    [ -z "$TALLY_GUEST" ] || return 0
    expect_json 'any(.events[].masks[]; .name == "perf::PERF_COUNT_HW_CACHE_L1D:MISS")'
    expect_json 'all(.events[]; .available == null and .kind != null and .scope != null)'
    run_ok papi_native_avail --json -c -i perf::task-clock
    expect_json '.events | map([.name, .component, .available]) == [["perf::TASK-CLOCK", "perf_event", true]]'
    expect_json '.events[0] | [.kind, .scope, .units] == ["total", "thread", "ns"]'
}

chooser_lists_what_can_be_added() {
    need_software_events
    run_ok papi_event_chooser native perf::TASK-CLOCK
    expect_out '^perf::PAGE-FAULTS.0x4'
    expect_no_out '^perf::TASK-CLOCK'
    expect_out "^Total events reported: $(lines '^[^ ]+.0x4[0-9a-f]{7}$')$"
    has_pmu || expect_no_out '^perf::INSTRUCTIONS'
    use_events 'EVENT,FAULTS,NOT_DERIVED,perf::PAGE-FAULTS'
    run_ok papi_event_chooser PRESET perf::TASK-CLOCK
    expect_out '^FAULTS +0xc0000000  No '
}

chooser_sees_that_the_counters_are_full() {
    need_guest
    run_ok papi_event_chooser PRESET PAPI_TOT_CYC
    expect_out '^PAPI_TOT_INS 0x80000032  No   '
    expect_no_out '^PAPI_(TOT_CYC|L1_DCM)'
    run_ok papi_event_chooser NATIVE INST_RETIRED:k INST_RETIRED:u:k perf::INSTRUCTIONS:k perf::INSTRUCTIONS:u:k \
        CPU_CYCLES:k CPU_CYCLES:u:k perf::CYCLES:u:k
    expect_out '^perf::PAGE-FAULTS'
    expect_no_out '^perf::INSTRUCTIONS'
}

given_events_must_count() {
    for line in 'papi_event_chooser PRESET' papi_xml_event_info; do
        run sh -c "$line NO_SUCH_EVENT"
        expect_status 1
        expect_err 'cannot count NO_SUCH_EVENT: .'
        expect_empty "$out"
    done
    run papi_event_chooser NATIVE NO_SUCH_EVENT
    expect_err "^Event NO_SUCH_EVENT can't be found$"
    run papi_event_chooser PRESET PAPI_CA_SNP
    expect_err "^Event PAPI_CA_SNP can't be counted with others -[0-9]+$"
    run papi_event_chooser BOTH PAPI_TOT_CYC
    expect_status 2
    run papi_event_chooser PRESET
    expect_status 2
    run papi_xml_event_info -c 99
    expect_status 2
    expect_err 'no component 99'
}

xml_lists_what_counts() {
    need_software_events
    run_ok papi_xml_event_info -c 0
    expect_out '^    <event index="[0-9]+" name="perf::TASK-CLOCK" desc=".+">$'
    expect_equal "$(lines 'name="PAPI_TOT_INS"')" "$(has_pmu && echo 1 || echo 0)"
    run_ok papi_xml_event_info -n perf::TASK-CLOCK
    expect_out 'name="perf::PAGE-FAULTS"'
    expect_no_out 'name="perf::TASK-CLOCK"|PRESET'
}

xml_keeps_text_as_text() {
    need xmllint
    need_software_events
    text="<b a='1'> & ]]> \"so\""
    use_events "$(printf 'EVENT,ODD,NOT_DERIVED,perf::PAGE-FAULTS,LDESC,%s.\001\351' "$text")"
    run_ok papi_xml_event_info
    expect_equal "$(xmllint --xpath 'substring-before(//event[@name="ODD"]/@desc, ".")' "$out")" "$text"
    expect_equal "$(xmllint --xpath 'string(/eventinfo/hardware/totalCPUs/@value)' "$out")" \
        "$(grep -c '^processor' /proc/cpuinfo)"
}

run_cases lists_each_event_once searches_in_any_letter_case \
    marks_what_cannot_count one_event_gives_a_verdict json_agrees_with_the_text \
    chooser_lists_what_can_be_added chooser_sees_that_the_counters_are_full given_events_must_count \
    xml_lists_what_counts xml_keeps_text_as_text
