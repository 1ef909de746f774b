#!/bin/sh
# papi_validate. Presets that are redefined as software events give most verdicts on any machine.
# ctests/unit/validation.c tries every wrong definition on a model.
# shellcheck source=ctests/support/check.sh
. "$(dirname "$0")/../support/check.sh"
# shellcheck source=ctests/support/commands.sh
. "$(dirname "$0")/../support/commands.sh"

need_workloads() {
    case $CC:$(uname -m) in
    i?86*) skip "there are no workloads for 32-bit x86" ;;
    *:x86_64 | *:aarch64 | *:ppc64le | *:riscv64) ;;
    *) skip "there are no workloads for this architecture" ;;
    esac
}

# only_presets ROW...: makes these the whole table, and validates it.
only_presets() {
    need_software_events
    need_workloads
    printf 'PRESET,%s\n' "$@" >table.csv
    export PAPI_CSV_EVENT_FILE=table.csv
    run papi_validate
}

# constant PRESET COUNT: a row that always reads that count.
constant() {
    echo "$1,DERIVED_INFIX,0*N0+$2,perf::PAGE-FAULTS"
}

instructions_and_cycles_pass_in_the_guest() {
    need_any_guest
    run_ok papi_validate PAPI_TOT_INS PAPI_TOT_CYC
    expect_out '^PAPI_TOT_INS +additions +20000000 +20[01][0-9]{5} +\+0\.[0-9]+% +passed$'
    expect_out '^PAPI_TOT_INS +empty\* +400000 '
    expect_out '^PAPI_TOT_CYC +dependent_chain .* passed$'
}

a_count_that_misses_only_its_margin_is_doubtful() {
    need_guest
    use_events 'PRESET,PAPI_TOT_INS,DERIVED_INFIX,N0*1.02,perf::INSTRUCTIONS'
    run_ok papi_validate PAPI_TOT_INS
    expect_out '^PAPI_TOT_INS +additions .* \+2\.0[0-9]% +doubtful$'
    expect_out 'from 19800000 to 20200000'
    expect_out '^0 passed, 0 failed, 0 not checked, 5 doubtful$'
    run_ok "$TALLY_BUILD/obj/validation_tests/presets"
    expect_out '^SKIP presets/PAPI_TOT_INS_on_additions: doubtful'
}

misses_that_are_instructions_fail() {
    need_pmu
    only_presets PAPI_L1_DCM,NOT_DERIVED,perf::INSTRUCTIONS PAPI_TLB_IM,DERIVED_INFIX,N0/7,perf::INSTRUCTIONS
    expect_status 1
    expect_out '^PAPI_L1_DCM +loads_in_l1\* .* failed$'
    expect_out '^PAPI_TLB_IM +calls_in_l1\* .* failed$|quarter of the machine'
}

# The one guest that counts them.
tlb_misses_pass_and_their_swap_fails() {
    need_any_guest
    [ "$(uname -m)" = riscv64 ] || skip "needs the TLB events of the RISC-V guest"
    run_ok papi_validate PAPI_TLB_DM PAPI_TLB_IM
    expect_out '^PAPI_TLB_DM +loads_past_tlb +200000 +(199|200)[0-9]{3} .* passed$'
    expect_out '^PAPI_TLB_IM +calls_past_tlb .* passed$'
    use_events PRESET,PAPI_TLB_DM,NOT_DERIVED,perf::ITLB-LOAD-MISSES
    run papi_validate PAPI_TLB_DM
    expect_status 1
    expect_out '^PAPI_TLB_DM +calls_past_tlb\* .* failed$'
}

a_count_that_is_not_raised_fails_with_its_note() {
    only_presets 'PAPI_LD_INS,NOT_DERIVED,perf::PAGE-FAULTS,NOTE,Guessed'
    expect_status 1
    expect_out '^PAPI_LD_INS +loads +1600000 +[0-9]{1,3} +-[0-9.]+% +failed$'
    expect_out 'at least 400000'
    expect_out 'Guessed'
}

a_right_count_fails_if_the_control_has_it_too() {
    only_presets "$(constant PAPI_LD_INS 1600000)"
    expect_status 1
    expect_out '^PAPI_LD_INS +loads .* passed$'
    expect_out '^PAPI_LD_INS +stores\* +0 +1600000 +- +failed$'
    expect_out '^1 passed, 1 failed, 0 not checked$'
}

what_is_not_checked_has_a_reason() {
    only_presets "$(constant PAPI_L1_ICA 1)" "$(constant PAPI_HW_INT 1)"
    expect_out '^PAPI_L1_ICA .* not checked$'
    expect_out 'fetches'
    expect_out '^0 passed, 0 failed, 2 not checked$'
}

checking_nothing_is_no_success() {
    only_presets "$(constant PAPI_HW_INT 1)"
    expect_status 1
    expect_err 'nothing could be checked'
    run papi_validate PAPI_FP_OPS
    expect_status 1
    expect_out '^PAPI_FP_OPS .* not checked$'
}

operands_choose_presets() {
    only_presets "$(constant PAPI_LD_INS 1)" "$(constant PAPI_SR_INS 1)" PAPI_BR_CN,NOT_DERIVED,NOPE
    run papi_validate papi_ld_ins
    expect_out '^PAPI_LD_INS'
    expect_no_out '^PAPI_(SR_INS|BR_CN)'
    for operand in PAPI_NOPE perf::PAGE-FAULTS --nonsense; do
        run papi_validate "$operand"
        expect_status 2
        expect_err "${operand#--}"
    done
}

# validate_file LINE...: with those lines as the user's file, over a table of one preset that is never checked.
validate_file() {
    need_software_events
    echo "PRESET,$(constant PAPI_HW_INT 1)" >table.csv
    use_events "$@"
    run env PAPI_CSV_EVENT_FILE=table.csv papi_validate
    tr -s ' \n' ' ' <"$out" >text
}

a_users_row_that_cannot_count_is_named_and_fails() {
    validate_file PRESET,PAPI_LD_INS,NOT_DERIVED,NO_SUCH_EVENT EVENT,MINE,NOT_DERIVED,NOR_THIS \
        EVENT,SOUND,NOT_DERIVED,perf::PAGE-FAULTS EVENT,BROKEN,DERIVED_WHAT,perf::PAGE-FAULTS
    expect_status 1
    expect_in text 'PAPI_LD_INS - - - - failed .*events.csv:1: .* MINE - - - - failed .*events.csv:2: .* BROKEN .*events.csv:4: '
    expect_no_out '^SOUND'
    expect_out '^0 passed, 3 failed'
    run env PAPI_USER_EVENTS_FILE=missing.csv PAPI_CSV_EVENT_FILE=table.csv papi_validate
    expect_out '^0 passed, 1 failed'
}

a_cpu_line_that_matches_nothing_is_named_and_fails() {
    validate_file CPU,new,GenuineIntel,6,0x1234 EVENT,A,NOT_DERIVED,perf::PAGE-FAULTS EVENT,B,NOT_DERIVED,r1
    expect_status 1
    expect_in text 'events.csv:2: the line CPU,new above this row does not match this machine'
    expect_out '^0 passed, 1 failed'
}

the_sections_of_other_machines_do_not_fail() {
    use_events 'CPU,mine,GenuineIntel,6,*' PRESET,PAPI_HW_INT,NOT_DERIVED,r1cb CPU,other,arm,0x41,0xfff \
        PRESET,PAPI_HW_INT,NOT_DERIVED,r86
    on_machine ice-lake papi_validate PAPI_HW_INT
    expect_out 'CPU,other'
    expect_out '^0 passed, 0 failed, 2 not checked$'
}

each_kind_of_core_has_its_cpu_line() {
    use_events 'CPU,big,GenuineIntel,6,*,cpu_core' EVENT,A,NOT_DERIVED,r3c \
        'CPU,small,GenuineIntel,6,*,cpu_atom' EVENT,A,NOT_DERIVED,r3c \
        'CPU,typo,GenuineIntel,6,*,cpu_atm' PRESET,PAPI_HW_INT,NOT_DERIVED,r1cb
    on_machine alder-lake papi_validate PAPI_HW_INT
    expect_status 1
    expect_out 'CPU,typo'
    expect_out '^0 passed, 1 failed'
}

a_copy_of_the_table_has_no_faults() {
    export PAPI_CSV_EVENT_FILE="$TALLY_SOURCE/papi_events.csv"
    on_machine ec2 papi_validate PAPI_L1_ICA PAPI_BTAC_M PAPI_HW_INT
    expect_out '^0 passed, 0 failed'
}

what_a_hypervisor_withholds_is_named() {
    need_workloads
    on_machine ec2 papi_validate PAPI_LD_INS
    expect_status 1
    expect_out '^PAPI_LD_INS .* withheld$'
    expect_out ', 1 withheld by the hypervisor$'
    on_machine ec2 papi_validate PAPI_L1_ICM
    expect_out '^PAPI_L1_ICM .* withheld$'
    use_events PRESET,PAPI_L1_ICM,NOT_DERIVED,r1234
    on_machine ec2 papi_validate PAPI_L1_ICM
    expect_out '^PAPI_L1_ICM .* failed$'
}

the_power_guest_withholds_branches() {
    need_any_guest
    [ "$(uname -m)" = ppc64le ] || skip "needs the POWER guest, whose events open and count nothing"
    run_ok papi_validate
    expect_out '^PAPI_BR_INS .* withheld$'
}

json_holds_the_same() {
    need jq
    need_json
    only_presets "$(constant PAPI_LD_INS 160000),NOTE,\"a \"\"b\"\" \\\"" "$(constant PAPI_HW_INT 1)"
    run papi_validate --json
    expect_status 1
    expect_json '[.passed, .doubtful, .failed, .withheld, .not_checked] == [0, 1, 1, 0, 1]'
    expect_json '.checks[0] | [.preset, .workload, .measured, .verdict] == ["PAPI_HW_INT", null, null, "not checked"]'
    expect_json '.checks[1] | [.control, .expected, .measured, .verdict] == [false, 1600000, 160000, "failed"]'
    expect_json '.checks[2] | [.control, .highest, .verdict] == [true, 2000, "doubtful"]'
    expect_equal "$(jq -r '.checks[1].reason | sub(".*: "; "")' "$out")" "a \"b\" \\"
}

progress_is_shown_on_a_terminal() {
    script --version 2>/dev/null | grep -q util-linux || skip "util-linux's script is not installed"
    only_presets "$(constant PAPI_LD_INS 1)"
    run env TERM=xterm script -qec papi_validate /dev/null
    expect_out 'workload 2 of [0-9]+: additions'
}

run_cases instructions_and_cycles_pass_in_the_guest a_count_that_misses_only_its_margin_is_doubtful \
    misses_that_are_instructions_fail tlb_misses_pass_and_their_swap_fails \
    a_count_that_is_not_raised_fails_with_its_note a_right_count_fails_if_the_control_has_it_too \
    what_is_not_checked_has_a_reason checking_nothing_is_no_success operands_choose_presets \
    a_users_row_that_cannot_count_is_named_and_fails a_cpu_line_that_matches_nothing_is_named_and_fails \
    the_sections_of_other_machines_do_not_fail a_copy_of_the_table_has_no_faults what_a_hypervisor_withholds_is_named \
    each_kind_of_core_has_its_cpu_line the_power_guest_withholds_branches \
    json_holds_the_same progress_is_shown_on_a_terminal
