#!/bin/sh
# papi_decode.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

prints_every_preset() {
    run_ok papi_decode
    expect_equal "$(head -n 1 "$out")" 'name,derived,postfix,short_descr,long_descr,note,[native,...]'
    expect_equal "$(lines '^PAPI_[A-Z0-9_]+,[A-Z_]+,[^,]*,"[^"]+","[^"]+",')" 108
    available=$(papi_avail -a | grep -c '^PAPI_' || true)
    run_ok papi_decode -a
    expect_equal "$(lines '^PAPI_')" "$available"
    has_pmu || expect_err 'no hardware event can be counted'
}

text_stays_text_in_a_spreadsheet() {
    need_software_events
    use_events 'EVENT,ODD,NOT_DERIVED,perf::PAGE-FAULTS,SDESC,=1+1,LDESC,"a ""b"", c"'
    run_ok papi_decode -a
    expect_equal "$(tail -n 1 "$out")" 'ODD,NOT_DERIVED,,"'\''=1+1","a ""b"", c",,perf::PAGE-FAULTS'
}

_counts() {
    papi_command_line KIB LESS SHARE NEGATED SUM PAPI_TLB_SD | grep ' : '
}

the_event_file_means_the_same() {
    need_software_events
    # Major faults are 0 here, which keeps the counts the same from run to run.
    use_events 'EVENT,BASE,DERIVED_INFIX,N0-N0+1000,perf::MAJOR-FAULTS,SDESC,=1+1,LDESC,"(a ""b""), c # d",NOTE,"(e)"' \
        'EVENT,KIB,DERIVED_POSTFIX,N0|4|*|,BASE' 'EVENT,LESS,DERIVED_INFIX,N0-10-1,BASE' \
        'EVENT,SHARE,DERIVED_INFIX,N0/N1*100.5,BASE,KIB' 'EVENT,NEGATED,DERIVED_INFIX,-N0,BASE' \
        'EVENT,SUM,DERIVED_ADD,BASE,KIB' 'PRESET,PAPI_TLB_SD,DERIVED_SUB,KIB,BASE' \
        'EVENT,PLAIN,DERIVED_SUB,perf::PAGE-FAULTS,perf::MINOR-FAULTS'
    expected=$(_counts)
    expect_equal "$(echo "$expected" | awk '{ printf "%s ", $3 }')" '4000 989 25 -1000 5000 3000 '
    run_ok papi_decode --event-file
    cp "$out" decoded.csv
    for variable in PAPI_USER_EVENTS_FILE PAPI_CSV_EVENT_FILE; do
        unset PAPI_USER_EVENTS_FILE
        export "$variable=$PWD/decoded.csv"
        run_ok papi_decode --event-file
        expect_no_err decoded.csv
        expect cmp "$out" decoded.csv
        expect_equal "$(_counts)" "$expected"
    done
}

the_built_in_presets_load_back() {
    for name in ice-lake server alder-lake big-little; do
        unset PAPI_CSV_EVENT_FILE
        on_machine "$name" papi_decode --event-file
        expect_status 0
        expect_range "$(lines ^PRESET)" 5 108
        cp "$out" decoded.csv
        export PAPI_CSV_EVENT_FILE="$PWD/decoded.csv"
        on_machine "$name" papi_decode --event-file
        expect_no_err decoded.csv
        expect cmp "$out" decoded.csv
    done
}

a_definition_that_does_not_fit_is_left_out() {
    need_software_events
    terms=$(for name in PAGE-FAULTS MINOR-FAULTS MAJOR-FAULTS TASK-CLOCK CPU-CLOCK; do
        printf ',perf::%s:u,perf::%s:h:u,perf::%s:u:cpu=0' "$name" "$name" "$name"
    done)
    formula=N0$(for factor in $(seq 100); do printf '+%s*N0' "$factor"; done)
    use_events "EVENT,WIDE,DERIVED_ADD$terms" "EVENT,LONG,DERIVED_INFIX,$formula,perf::PAGE-FAULTS" \
        'EVENT,FITS,NOT_DERIVED,perf::PAGE-FAULTS'
    run papi_decode --event-file
    expect_status 1
    expect_err 'WIDE is left out: .*12 terms'
    expect_err 'LONG is left out'
    expect_no_out 'WIDE|LONG'
    expect_out '^EVENT,FITS,'
}

run_cases prints_every_preset text_stays_text_in_a_spreadsheet the_event_file_means_the_same \
    the_built_in_presets_load_back a_definition_that_does_not_fit_is_left_out
