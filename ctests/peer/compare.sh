#!/bin/sh
# Tally beside the PAPI 7.2 in $PEER. `make test-peer` runs it.
# shellcheck disable=SC2086 # compilers, flags and command lines are lists
. "$(dirname "$0")/../support/check.sh"

here=$TALLY_SOURCE/ctests/peer

# answers NAME INCLUDE LIB: builds calls.c against a library, and keeps what it prints as NAME.txt.
answers() {
    run_ok $CC -w -I"$2" "$here/calls.c" -L"$3" -Wl,-rpath,"$3" -lpapi -o "$1"
    LD_LIBRARY_PATH=$3 run_ok "./$1"
    cp "$out" "$1.txt"
}

need_library() {
    need_plain_build
    need_software_events
    [ -e "$TALLY_BUILD/lib/libpapi.so" ] || skip "the shared library is turned off"
}

calls_answer_alike() {
    need_library
    answers peer "$PEER/include" "$PEER/lib"
    answers tally "$TALLY_SOURCE/src/include" "$TALLY_BUILD/lib"
    expect_equal "$(cut -f1 tally.txt)" "$(cut -f1 peer.txt)"
    expect [ "$(wc -l <tally.txt)" -ge 800 ]
    paste peer.txt tally.txt | awk -F '\t' '
        NR == FNR { if (!/^#/ && NF == 4) { call[++rows] = $1; peer[rows] = $2; tally[rows] = $3 } next }
        $2 == $4 && $4 != "crash" { next }
        { for (i = 1; i <= rows; i++) if ($1 ~ call[i] && $2 ~ "^(" peer[i] ")$" && $4 ~ "^(" tally[i] ")$") next }
        { print $1 " gives " $2 " in PAPI and " $4 " in Tally" }' "$here/differences" - >"$out"
    expect_empty "$out"
}

each_difference_is_in_the_manual() {
    awk -F '\t' '!/^#/ && NF { print "| " $4 }' "$here/differences" | sort -u >rows
    while read -r row; do
        grep -qF -e "$row" "$TALLY_SOURCE/docs/moving-from-papi.md" || fail "moving-from-papi.md lacks the row $row"
    done <rows
}

# PAPI's command on Tally's library has the same facts as Tally's command, so only the layouts can differ.
peer_on_tally() {
    peer_command=$1
    shift
    run env LD_PRELOAD="$TALLY_BUILD/lib/libpapi.so" "$PEER/bin/$peer_command" "$@"
}

# Presets of each form that count without a PMU.
use_software_presets() {
    printf 'PRESET,%s\n' PAPI_TOT_CYC,NOT_DERIVED,perf::TASK-CLOCK PAPI_TOT_INS,NOT_DERIVED,perf::PAGE-FAULTS \
        'PAPI_L1_DCM,DERIVED_ADD,perf::MINOR-FAULTS,perf::MAJOR-FAULTS,NOTE,a note' \
        'PAPI_L2_DCM,DERIVED_POSTFIX,N0|N1|*|,perf::MINOR-FAULTS,perf::MAJOR-FAULTS' >presets.csv
    export PAPI_CSV_EVENT_FILE="$PWD/presets.csv"
}

# alike SED-SCRIPT COMMAND-LINE...: each prints the same as PAPI's, once the script has taken out what is meant to differ.
alike() {
    script="/^Tally version/d; s/0x4000[0-9a-f]{4}/CODE/; $1"
    shift
    for line; do
        peer_on_tally $line
        expect_status 0
        sed -E "$script" "$out" >peer.txt
        run_ok $line
        sed -E "$script" "$out" >tally.txt
        expect [ -s tally.txt ]
        diff peer.txt tally.txt >"$out" || fail "$line prints other lines than PAPI's"
    done
}

preset_listings_have_the_same_lines() {
    need_library
    use_software_presets
    alike '' papi_avail 'papi_avail -a' 'papi_avail -c' 'papi_avail -d' 'papi_avail --avail --detail' \
        'papi_avail -e PAPI_L1_DCM' 'papi_avail -e PAPI_TOT_INS' 'papi_avail -e perf::CS' papi_decode 'papi_decode -a' \
        'papi_event_chooser PRESET PAPI_TOT_CYC'
    for category in br cache cnd fp ins idl l1 l2 l3 mem msc tlb; do
        alike 's/ (is|are) / BE /g; /^No events detected|^$/d' "papi_avail --$category"
    done
    echo 'EVENT,TWICE,DERIVED_INFIX,N0*2,perf::PAGE-FAULTS,LDESC,Twice the faults' >events.csv
    export PAPI_USER_EVENTS_FILE="$PWD/events.csv"
    alike '' papi_avail 'papi_avail -a -d'
}

native_listings_have_the_same_lines() {
    need_library
    wrapped='/^\| {12}/d'
    alike "$wrapped; s/<NA>/    /" papi_native_avail 'papi_native_avail --noqual --nogroups' 'papi_native_avail -i CLOCK' \
        'papi_native_avail -x perf::'
    alike '/^\|     :/s/<NA>/    /' 'papi_native_avail -c -i perf::'
    alike '/^Units:|^Qualifiers:|=0 -- |^$/d' 'papi_native_avail -e perf::TASK-CLOCK'
    alike '' 'papi_event_chooser NATIVE perf::TASK-CLOCK'
    alike '/<event .*"perf::[A-Z-]*CLOCK/b; /<\/?event( |>)|<modifier/d' 'papi_xml_event_info -c 0' \
        'papi_xml_event_info -n -c 0'
}

descriptions_of_the_machine_have_the_same_lines() {
    need_library
    alike '' papi_component_avail 'papi_component_avail -d' papi_hardware_avail papi_error_codes papi_version
    alike 4,5d papi_mem_info
}

measurements_have_the_same_lines() {
    need_library
    use_software_presets
    numbers='s/ *<? *[0-9]+(\.[0-9]+)?/N/g'
    alike "1,2d; $numbers" 'papi_cost -t 20' 'papi_cost -t 20 -p -s' 'papi_command_line PAPI_TOT_INS' \
        'papi_command_line -u PAPI_TOT_INS'
    alike '1,2d; s/0X[0-9A-F]+/N/' 'papi_command_line -x PAPI_TOT_INS'
    alike "$numbers" papi_clockres
    peer_on_tally papi_multiplex_cost -t 20 -x 2
    sed -E "$numbers" papi_re*.dat papi_accum.dat >peer.txt
    run_ok papi_multiplex_cost -t 20 -x 1
    expect_equal "$(sed -E "$numbers" papi_re*.dat papi_accum.dat)" "$(cat peer.txt)"
}

every_flag_of_the_peer_is_ours_too() {
    for name in avail command_line component_avail cost decode hardware_avail multiplex_cost native_avail xml_event_info; do
        run "$PEER/bin/papi_$name" -h
        flags=$(cat "$out" "$err" | grep -oE '(^[[:space:]]+|, |options: )--?[a-z][a-z0-9]*' | sed 's/^[^-]*//')
        expect [ -n "$flags" ]
        run_ok "papi_$name" --help
        for flag in $flags; do
            expect_out " ${flag}[ ,)]"
        done
    done
}

run_cases calls_answer_alike each_difference_is_in_the_manual preset_listings_have_the_same_lines \
    native_listings_have_the_same_lines descriptions_of_the_machine_have_the_same_lines \
    measurements_have_the_same_lines every_flag_of_the_peer_is_ours_too
