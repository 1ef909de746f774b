#!/bin/sh
# tally::region, and the program that docs/cxx.md shows.
# shellcheck disable=SC2086 # the compiler and the flags are lists of words
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../regions/support.sh"

each_guard_ends_its_region() {
    need jq
    need_software_events
    run_ok env PAPI_EVENTS=perf::PAGE-FAULTS "$TALLY_BUILD/obj/ctests/cxx/guards"
    expect_query '[faults, (entries | .name[:6] + .parent_region_id)]' \
        '["","main-1","throws0","ssssss0","pppppp2","buffer3"]'
    expect_range "$(query 'named("throws")."perf::PAGE-FAULTS"')" 1000 2900
}

guards_need_no_exceptions() {
    printf '#include <papi.hpp>\nvoid work() { tally::region guard("work"); }\n' >work.cpp
    run_ok $CXX -fno-exceptions -Wall -Werror -fsyntax-only -I"$TALLY_SOURCE/src/include" work.cpp
}

the_manuals_program_counts() {
    need_software_events
    need_plain_build
    awk '/^```/ { inside = /cpp/; next } inside' "$TALLY_SOURCE/docs/cxx.md" >example.cpp
    run_ok $CXX -std=c++11 -Wall -Wextra -Werror -I"$TALLY_SOURCE/src/include" example.cpp -o example \
        $LDFLAGS -L"$TALLY_BUILD/lib" -Wl,-rpath,"$TALLY_BUILD/lib" -lpapi $LIBRARY_LIBS
    run_ok ./example
    expect_out '^[1-9][0-9]* page faults in [1-9][0-9]* ns$'
    expect_in "$report" '"name": ?"fill"'
}

run_cases each_guard_ends_its_region guards_need_no_exceptions the_manuals_program_counts
