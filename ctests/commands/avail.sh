#!/bin/sh
# papi_avail.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

lists_every_preset_in_the_known_layout() {
    run_ok papi_avail
    expect_out '^PAPI version             : 7\.2\.0\.0$'
    expect_out "^Operating system         : Linux $(uname -r | sed 's/+/./g')$"
    expect_out "^Total cores              : $(grep -c '^processor' /proc/cpuinfo)$"
    expect_out '^    Name        Code    Avail Deriv Description \(Note\)$'
    expect_out '^PAPI_TOT_INS 0x80000032  (Yes|No )   No   [A-Z]'
    expect_equal "$(lines '^PAPI_[A-Z0-9_ ]{7} 0x800000')" 108
    expect_out "^Of 108 possible events, $(lines '^PAPI_.{19}  Yes|^PAPI_.{18}  Yes') (is|are) available, of which"
}

no_pmu_means_no_preset_and_one_reason() {
    need_no_pmu
    need_software_events
    run_ok papi_avail
    expect_out '^Number Hardware Counters : 0$'
    expect_out '^Of 108 possible events, 0 are available'
    expect_no_out papi_doctor
    expect_err 'no hardware event can be counted: .*PMU.*papi_doctor'
    run papi_avail -e PAPI_TOT_CYC
    expect_status 1
    expect_out 'PAPI_TOT_CYC is NOT available'
    expect_err 'cannot count PAPI_TOT_CYC: .*PMU'
    run papi_avail -e PAPI_TOT_CYK
    expect_status 1
    expect_err 'PAPI_TOT_CYK.*PAPI_TOT_CYC'
    expect_no_err 'PMU'
}

what_is_listed_counts_and_nothing_else() {
    need_guest
    run_ok papi_avail
    expect_no_out 'No hardware event'
    expect_out '^Number Hardware Counters : [67]$'
    expect_out '^PAPI_TOT_CYC 0x8000003b  Yes '
    available=$(awk '/^PAPI_/ && $3 == "Yes" { print $1 }' "$out")
    for flag in -a -c; do
        run_ok papi_avail "$flag"
        expect_equal "$(awk '/^PAPI_/ { print $1 }' "$out")" "$available"
    done
    for name in $available; do
        run_ok papi_command_line "$name"
        expect_out "^$name : .[1-9]"
    done
    run papi_avail -e PAPI_L1_DCM
    expect_status 1
    expect_err 'PAPI_L1_DCM.*implement'
}

categories_are_joined() {
    run_ok papi_avail --tlb
    expect_equal "$(lines '^PAPI_')" "$(lines '^PAPI_TLB_')"
    expect_out '^Of 4 possible events'
    run_ok papi_avail --tlb --br
    expect_out '^PAPI_TLB_DM '
    expect_out '^PAPI_BR_INS '
    expect_no_out '^PAPI_TOT_CYC '
    for pair in cache:L2_TCM cnd:BR_TKN fp:DP_OPS idl:FPU_IDL ins:TOT_INS l1:L1_DCM l2:L2_DCM l3:L3_TCM mem:LD_INS \
        msc:TOT_CYC; do
        run_ok papi_avail "--${pair%:*}"
        expect_out "^PAPI_${pair#*:} "
        expect_no_out '^PAPI_TLB_DM '
    done
}

shows_user_events_and_their_definitions() {
    need_software_events
    use_events 'EVENT,MAJOR,DERIVED_SUB,perf::PAGE-FAULTS,perf::MINOR-FAULTS,LDESC,Slow faults,NOTE,from disk'
    run_ok papi_avail -a
    expect_out '^  User Defined Events$'
    expect_out '^MAJOR        0xc0000000  Yes  Slow faults \(from disk\)$'
    run_ok papi_avail -d
    expect_out '^MAJOR.0xc0000000.2.\|'
    expect_out '^ Native Code\[1\]: 0x4[0-9a-f]{7} \|perf::MINOR-FAULTS\|$'
    run_ok papi_avail -e major
    expect_out '^Number of Native Events:      2$'
    expect_out '^Derived Type:                \|DERIVED_SUB\|$'
}

describes_a_native_event() {
    need_software_events
    run_ok papi_avail -e perf::TASK-CLOCK
    expect_out '^Event name:                   perf::TASK-CLOCK$'
    run papi_avail -e perf::PERF_COUNT_HW_CACHE_L1D
    expect_out '^ Mask Info:                  \|:MISS\|.+\|$'
}

lists_another_cpu_without_opening() {
    run_ok papi_avail --cpu skx
    expect_out 'not opened'
    expect_no_out 'No hardware event|Operating system'
    expect_equal "$(lines '^PAPI_')" 108
    expect_out '^PAPI_DP_OPS  0x80000068  Yes   Yes  '
    defined=$(lines '^PAPI_.{7} 0x.{8}  Yes')
    expect_range "$defined" 25 107
    run_ok papi_avail --cpu SKX -a
    expect_equal "$(lines '^PAPI_')" "$defined"
    run_ok papi_avail --cpu skx -e PAPI_DP_OPS
    expect_out '^Postfix Processing String:   \|N0\|.*\|$'
    expect_out '512B_PACKED_DOUBLE'
    run_ok papi_avail --cpu arm_n1 -d -a
    expect_out '\|L1D_CACHE_REFILL\||\|r0*3\|'
}

every_cpu_of_the_table_can_be_listed() {
    run papi_avail --cpu pentium
    expect_status 1
    expect_err "no CPU called 'pentium'"
    names=$(tail -n 1 "$err")
    expect_range "$(echo "$names" | wc -w)" 20 256
    for name in $names; do
        run_ok papi_avail -a --cpu "$name"
        expect_out '^PAPI_TOT_INS '
    done
}

json_agrees_with_the_text() {
    need_json
    need_software_events
    use_events "$(printf 'EVENT,ODD,NOT_DERIVED,perf::PAGE-FAULTS,LDESC,"a ""quote"", a \\ and caf\351"')"
    run_ok papi_avail -a
    available=$(lines ' 0x[8c]00000')
    run_ok papi_avail --json
    expect_equal "$(lines '"available": true')" "$available"
    [ -z "$TALLY_GUEST" ] || return 0
    expect_json '.events | length == 109 and all(.available == (.reason == null))'
    expect_json '.events[-1].terms == ["perf::PAGE-FAULTS"]'
    expect_json '(.events[-1].description | startswith("a \"quote\", a \\ and caf"))'
    expect_json '.events[-1].kind == "total" and .events[-1].scope == "thread"'
    expect_json 'all(.events[]; .available == (.kind != null))'
    use_events 'EVENT,FAULTS_A_NS,DERIVED_INFIX,N0/N1,perf::PAGE-FAULTS,perf::TASK-CLOCK'
    run_ok papi_avail --json -e FAULTS_A_NS
    expect_json '.events[0].kind == "ratio"'
    run_ok papi_avail --json --cpu skx -e papi_dp_ops
    expect_json '.opened == false and .cpu == "skx" and (.events | map(.name)) == ["PAPI_DP_OPS"]'
}

json_survives_text_that_is_not_utf8() {
    need_json
    need jq
    # A lone byte, an overlong form, a surrogate, a cut character, and then a whole one.
    LIBPFM_FORCE_PMU=$(printf 'a\377b\300\200c\355\240\200d\342\202e\342\202\254')
    export LIBPFM_FORCE_PMU
    run_ok papi_avail --json --tlb
    expect_json '.forced_pmu == "a\ufffdb\ufffd\ufffdc\ufffd\ufffd\ufffdd\ufffd\ufffde\u20ac"'
}

run_cases lists_every_preset_in_the_known_layout no_pmu_means_no_preset_and_one_reason \
    what_is_listed_counts_and_nothing_else categories_are_joined \
    shows_user_events_and_their_definitions describes_a_native_event lists_another_cpu_without_opening \
    every_cpu_of_the_table_can_be_listed json_agrees_with_the_text json_survives_text_that_is_not_utf8
