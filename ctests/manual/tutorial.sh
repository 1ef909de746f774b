#!/bin/sh
# The commands of docs/tutorial.md, as they stand there, against an install.
. "$(dirname "$0")/../support/check.sh"

the_walk_through_finds_and_fixes_the_fault() {
    need cc patch pkg-config
    need_software_events
    need_json
    need_plain_build
    [ -n "$HAVE_DW" ] || skip "papi_record is not built without libdw"
    run_ok make -s -C "$TALLY_BUILD" install prefix="$scratch/tally"
    PATH=$scratch/tally/bin:$PATH PKG_CONFIG_PATH=$(dirname "$(find "$scratch/tally" -name papi.pc)")
    export PKG_CONFIG_PATH
    # Fewer frames, for a quicker test.
    sed 's/FRAMES = 20/FRAMES = 4/' "$TALLY_SOURCE/examples/smooth.c" >smooth.c
    awk '/^```/ { inside = /```sh/; next } inside' "$TALLY_SOURCE/docs/tutorial.md" >commands
    run_ok sh -e commands
    expect_err 'perf::PAGE-FAULTS +[1-9]'
    expect_out '% .* smooth\.c:17 +smooth'
    expect_no_out 'fuzz|offset'
    expect_out 'New memory'
    expect_out '^smooth .* -[67][0-9]\.[0-9]%$'
    expect_equal "$(grep -c "regression in 'smooth'" "$err") $(tail -n 1 "$out")" '1 status 3'
}

run_cases the_walk_through_finds_and_fixes_the_fault
