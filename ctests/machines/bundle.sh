#!/bin/sh
# papi_doctor --bundle, and the scripted kernel's booting of such a file.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

# _findings MACHINE: what the doctor and papi_avail see there.
_findings() {
    on_machine "$1" papi_doctor
    grep -Ev '^(  [a-z_]+ is off|Components)' "$out"
    on_machine "$1" papi_avail -a
    grep ^PAPI_ "$out" || true
}

a_machine_comes_back_from_its_bundle() {
    for name in ice-lake alder-lake server big-little apple-m1 risc-v power9 vmware vmware-intel vmware-amd ec2 kvm-amd; do
        on_machine "$name" papi_doctor --bundle "$name.txt"
        _findings "$name" >original
        _findings "./$name.txt" >replayed
        expect diff original replayed
    done
}

this_machines_bundle_boots_and_names_nobody() {
    need_software_events
    use_events 'EVENT,BAD,SUMMED,perf::PAGE-FAULTS'
    run papi_doctor --bundle here.txt
    verdict=$status
    expect_out '^Kernel '
    expect grep -q '^file /sys/bus/event_source/devices/software/type' here.txt
    expect grep -q '^# papi_validate' here.txt
    ! grep -F -e "$PWD" -e Uid: here.txt || fail "the bundle names the user"
    # A short name may also be a word.
    host=$(uname -n)
    [ ${#host} -lt 8 ] || ! grep -Fw -e "$host" here.txt || fail "the bundle names the host"
    on_machine ./here.txt papi_doctor
    expect_status "$verdict"
    expect grep -Fq "Linux $(uname -r) on" "$out"
}

a_bundle_survives_the_mail() {
    on_machine ec2 papi_doctor --bundle -
    { printf '\357\273\277' && sed 's/$/ \r/' "$out"; } >mailed.txt
    on_machine ./mailed.txt papi_doctor
    expect_out '^Withheld .*PAPI_'
}

# _refuses FILE WORDS
_refuses() {
    on_machine "./$1" papi_avail
    expect_status 1
    expect_err "$2"
}

a_damaged_bundle_is_refused_with_its_line() {
    on_machine ice-lake papi_doctor --bundle whole.txt
    sed '$d' whole.txt >cut.txt
    _refuses cut.txt 'cut short'
    sed '1s/1/2/' whole.txt >newer.txt
    _refuses newer.txt "must begin 'tally_bundle 1'"
    for line in 'trial 0 one 1' 'counters cpu 4 9 9' 'file relative	text' 'cpuid 1 2' 'colour blue'; do
        printf 'tally_bundle 1\n\n%s\nend\n' "$line" >bad.txt
        _refuses bad.txt 'bad.txt:3: '
    done
    _refuses missing.txt 'no bundle'
}

a_bundle_that_cannot_be_written_is_a_failure() {
    run papi_doctor --bundle /dev/full
    expect_status 3
}

run_cases a_machine_comes_back_from_its_bundle this_machines_bundle_boots_and_names_nobody a_bundle_survives_the_mail \
    a_damaged_bundle_is_refused_with_its_line a_bundle_that_cannot_be_written_is_a_failure
