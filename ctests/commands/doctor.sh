#!/bin/sh
# papi_doctor, on this machine and on scripted ones.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

# _advises CAUSE COMMAND: a problem matches the first, and the line after it the second.
_advises() {
    grep -E -A 1 -e "^Problem: .*$1" "$out" | grep -Eq -e "^    .*$2" || fail "no problem /$1/ with the command /$2/"
}

describes_this_machine_on_one_screen() {
    skip_under_tsan 'adds page faults of its own'
    need_software_events
    run papi_doctor
    expect_status "$(has_pmu && echo 0 || echo 1)"
    expect grep -Fq "Linux $(uname -r) on $(uname -m)" "$out"
    expect_out "perf_event_paranoid is $(cat /proc/sys/kernel/perf_event_paranoid);"
    expect_out '(PMUs| ) +([a-z0-9_]+ )*software'
    expect_out '10[01][0-9] page faults, for 1000 expected: right'
    expect_range "$(grep -v '^  [a-z_]* is off' "$out" | fold | wc -l)" 12 36
    has_pmu || _advises PMU .
}

finds_the_guest_healthy() {
    need_guest
    run_ok papi_doctor
    expect_out '^Counters +6 free of 6;'
    expect_out '^ +1000[0-9]{3} instructions, for 1000000 expected: right'
    expect_out '^Hardware events count\.$'
    if [ "$(cat /proc/sys/kernel/perf_user_access)" = 1 ]; then
        expect_out '^Reads +in user space'
        expect_no_out Problem
        run_ok env PAPI_FAST_READ=0 papi_doctor
        _advises 'system call' 'unset PAPI_FAST_READ'
    fi
}

offers_only_what_an_emulator_counts() {
    need_any_guest
    run_ok papi_doctor
    expect_out '^Hypervisor +QEMU'
    expect_out '^ +10[01][0-9]{4} instructions, for 1000000 expected: right'
    [ "$(uname -m)" != ppc64le ] || expect_out '^Withheld .*PAPI_BR_INS'
    run_ok papi_avail -c
    expect_equal "$(grep ^PAPI_ "$out" | grep -Evc '^PAPI_(TOT_INS|TOT_CYC|TLB_..) ')" 0
}

sees_counters_that_another_program_holds() {
    need_guest
    run_ok papi_stat -a -e perf::INSTRUCTIONS:u,perf::INSTRUCTIONS:k -- papi_doctor
    expect_out '^Counters +4 free of 6;'
    _advises '2 of the 6 counters are in use' 'find /proc'
}

# _with_setting NAME VALUE COMMAND...
_with_setting() {
    file=/proc/sys/kernel/$1
    before=$(cat "$file")
    echo "$2" >"$file"
    shift 2
    run "$@"
    echo "$before" >"$file"
}

names_the_setting_for_user_reads() {
    need_guest
    [ -e /proc/sys/kernel/perf_user_access ] || skip "this kernel has no perf_user_access"
    _with_setting perf_user_access 0 papi_doctor
    expect_status 0
    _advises 'system call' 'sysctl kernel.perf_user_access=1'
}

names_the_setting_that_forbids_counting() {
    need_guest
    _with_setting perf_event_paranoid 3 su user -c "$TALLY_BUILD/bin/papi_doctor"
    expect_status 2
    _advises 'perf_event_paranoid.* 3' 'sysctl kernel.perf_event_paranoid=2'
    expect_equal "$(lines ^Problem)" 1
    _with_setting perf_event_paranoid 2 su user -c "$TALLY_BUILD/bin/papi_doctor"
    expect_status 0
    expect_out 'lacks CAP_PERFMON'
    expect_out 'kernel mode: no .*whole CPUs: no'
}

names_each_hypervisors_setting() {
    for row in 'vmware VMware Virtualize' 'vmware-intel VMware Virtualize' 'vmware-amd VMware Virtualize' \
        'kvm KVM pmu' 'hyper-v Hyper-V Set-VMProcessor' 'xen Xen vpmu=on'; do
        # shellcheck disable=SC2086 # three words
        set -- $row
        on_machine "$1" papi_doctor
        expect_status 1
        expect_out "^Hypervisor +$2$"
        _advises "$2" "$3"
        expect_out '^Only software events count\.$'
    done
}

tells_a_container_from_a_kernel_without_perf_events() {
    for name in container container-enosys; do
        on_machine "$name" papi_doctor
        expect_status 2
        expect_out '^Container +Docker$'
        _advises seccomp 'docker run --cap-add PERFMON'
        expect_out '^Nothing counts\.$'
    done
    on_machine no-perf papi_doctor
    expect_status 2
    _advises CONFIG_PERF_EVENTS /boot/config
}

counts_the_free_counters() {
    for row in westmere-ex:5 unknown-cpu:9 risc-v:8 server:5; do
        on_machine "${row%:*}" papi_doctor
        expect_status 0
        expect_out "^Counters +${row#*:} free of ${row#*:};"
        expect_no_out 'in use|holds'
    done
    expect_out 'uncore_imc_\*\(8\)'
}

counts_each_kind_of_core_by_itself() {
    on_machine alder-lake papi_doctor
    expect_out '^Counters +9 free of 9 on cpu_core, 7 free of 7 on cpu_atom;'
    expect_no_out 'in use'
    on_machine big-little papi_doctor
    expect_out '^Counters +6 free of 6 on armv8_cortex_a53, 6 free of 6 on armv8_cortex_a72;'
    expect_no_out Problem
}

says_what_a_hypervisor_withholds() {
    on_machine ec2 papi_doctor
    expect_status 0
    expect_out ' PAPI_L1_DCM'
    expect_no_out PAPI_BR_INS
    _advises 'withholds the events of [0-9]+ presets' 'another instance size'
    on_machine ec2 papi_avail -c
    expect_err 'the hypervisor withholds .*PAPI_L1_DCM'
    expect_no_out PAPI_L1_DCM
    on_machine kvm-amd papi_doctor
    _advises 'only 5 of the 6 free counters are real' 'on the host'
}

asks_for_a_kernel_that_knows_the_cpu() {
    on_machine arrow-lake-old-kernel papi_doctor
    _advises 'older than this CPU' 'newer kernel'
}

tells_a_pod_and_a_sandbox_from_a_service() {
    export KUBERNETES_SERVICE_HOST=set
    on_machine container papi_doctor
    _advises seccomp securityContext
    on_machine gvisor papi_doctor
    _advises gVisor runtime
}

shows_each_component_that_is_off_with_its_cause() {
    case " $COMPONENTS " in *' perf_event_uncore '*) ;; *) skip "the uncore component was not built" ;; esac
    export SIM_PARANOID=2
    on_machine server papi_doctor
    expect_out '^Components +([a-z_]+ )*perf_event( |$)'
    expect_out '^  perf_event_uncore is off \(permission\): .*sysctl kernel.perf_event_paranoid=0'
    expect_status 0
}

says_when_libpfm4_does_not_know_the_cpu() {
    on_machine unknown-cpu papi_doctor
    expect_status 0
    expect_out 'does not know this CPU'
    expect_no_out Problem
}

does_not_pass_a_wrong_count() {
    SIM_WORK_PER_READ=700000
    on_machine unknown-cpu papi_doctor
    expect_out '700000 instructions, for 1000000 expected: WRONG'
    _advises 'counted 700000 instructions' papi_validate
    SIM_WORK_PER_READ=0
    on_machine unknown-cpu papi_doctor
    expect_status 2
}

names_a_disabled_component() {
    run env PAPI_DISABLE_COMPONENTS=perf_event papi_doctor
    expect_status 2
    _advises PAPI_DISABLE_COMPONENTS 'unset PAPI_DISABLE_COMPONENTS'
}

reports_a_faulty_event_file() {
    use_events 'EVENT,BAD,SUMMED,perf::PAGE-FAULTS'
    run papi_doctor
    _advises 'events.csv:1: ' 'unset PAPI_USER_EVENTS_FILE'
}

json_gives_the_same() {
    need_json
    run papi_doctor --json
    expect_out "\"verdict\": \"$(echo hardware software nothing | cut -d ' ' -f $((status + 1)))\""
    [ -z "$TALLY_GUEST" ] || return 0
    expect_json ".kernel == \"$(uname -r)\""
    on_machine vmware papi_doctor --json
    expect_status 1
    expect_json '.hypervisor == "VMware" and .counters.free == 0 and .permissions.perf_event_paranoid == 2'
    expect_json '.live_counts | map(.measured) == [1000, null]'
    expect_json '.problems[0] | (.cause | test("VMware")) and (.conditions | test("vpmc"))'
    expect_json '.components[0] == {name: "perf_event", works: true, cause: null, reason: null}'
}

its_own_failure_has_another_status() {
    run papi_doctor --nonsense
    expect_status 3
}

run_cases describes_this_machine_on_one_screen finds_the_guest_healthy names_the_setting_for_user_reads \
    names_the_setting_that_forbids_counting names_each_hypervisors_setting \
    tells_a_container_from_a_kernel_without_perf_events counts_the_free_counters \
    says_when_libpfm4_does_not_know_the_cpu does_not_pass_a_wrong_count reports_a_faulty_event_file \
    json_gives_the_same its_own_failure_has_another_status \
    counts_each_kind_of_core_by_itself says_what_a_hypervisor_withholds asks_for_a_kernel_that_knows_the_cpu \
    tells_a_pod_and_a_sandbox_from_a_service shows_each_component_that_is_off_with_its_cause \
    offers_only_what_an_emulator_counts names_a_disabled_component sees_counters_that_another_program_holds
