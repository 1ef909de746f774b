#!/bin/sh
# Software-defined events in whole programs. DEBIAN_SDE names a tree where libsde1 and libpapi-dev are unpacked.
# shellcheck disable=SC2086 # compilers and flags are lists of words
. "$(dirname "$0")/../support/check.sh"

here=$TALLY_SOURCE/ctests/sde
lib=$TALLY_BUILD/lib
include=-I$TALLY_SOURCE/src/include
ours="$include -L$lib -Wl,-rpath,$lib"
export SOLVER=./libsolver.so
unset OMPI_COMM_WORLD_RANK PMI_RANK SLURM_PROCID

need_libraries() {
    need "$CC"
    need_plain_build
    [ -e "$lib/libsde.so" ] || skip "the shared libraries are turned off"
}

# build [FLAG...]: the plug-in, with those flags in place of ours, and the program, which does not link it.
build() {
    need_libraries
    [ $# -gt 0 ] || set -- $ours
    run_ok $CC -fPIC -shared "$here/solver.c" "$@" $LDFLAGS -lsde -o libsolver.so
    run_ok $CC -D_GNU_SOURCE "$here/user.c" $ours $LDFLAGS -lpapi -ldl -o user
}

build_with_debians() {
    need_libraries
    debian=${DEBIAN_SDE:-}/usr/lib/$($CC -print-multiarch)
    { [ -n "${DEBIAN_SDE:-}" ] && [ -e "$debian/libsde.so" ]; } || skip "DEBIAN_SDE names no libsde for this compiler"
    build -I"$DEBIAN_SDE/usr/include" -L"$debian" -Wl,-rpath,"$debian" -Wl,--enable-new-dtags
}

expect_lines() {
    expect_equal "$(tr '\n' ';' <"$out")" "$1"
}

in_regions() {
    need_json
    need jq
    expect_equal "$(jq -c --arg event "$1" '[.threads[].regions[][$event] | .region_value? // .]' \
        papi_hl_output/rank_000000.json)" "$2"
}

a_region_has_totals_levels_and_users_events() {
    build
    echo 'EVENT,STEPS_A_CALL,DERIVED_INFIX,N0/N1,sde:::solver::steps,sde:::solver::calls' >events.csv
    PAPI_USER_EVENTS_FILE=events.csv PAPI_EVENTS=sde:::solver::steps,sde:::solver::residual,STEPS_A_CALL,sde:::solver::sizes \
        run_ok ./user init solve begin solve end
    expect_err 'sde:::solver::sizes .*address'
    in_regions sde:::solver::steps '["1000"]'
    run_ok papi_report
    expect_out '^work .* 1,000 .* 0\.250* .* 250(\.0*)?( |$)'
}

regions_wait_for_a_library_that_comes_later() {
    build
    PAPI_EVENTS=sde:::solver::steps run_ok ./user begin end init begin solve end
    in_regions sde:::solver::steps '["0","1000"]'
    expect_equal "$(jq -c '[.threads[].coverage[][]]' papi_hl_output/rank_000000.json)" '["0"]'
}

a_plugin_may_come_before_or_after_the_set() {
    build
    run_ok ./user init start solve read
    expect_lines '1000 4;'
    run_ok ./user start init solve read
    expect_lines '1077 4;'
}

a_plugin_that_is_unloaded_gives_an_error() {
    build
    run ./user init start solve read unload read
    expect_failure
    expect_err '^read: sde:::solver::steps was unregistered, or its library unloaded'
}

a_program_that_names_no_such_event_gets_no_libsde() {
    build
    run_ok ./user look start look
    expect_lines 'no libsde;libsde;'
}

static_libraries_find_each_other() {
    need_libraries
    [ -e "$lib/libsde.a" ] || skip "the static libraries are turned off"
    for papi in -lpapi "$lib/libpapi.a ${LIBRARY_LIBS:--lpfm}"; do
        run_ok $CC -D_GNU_SOURCE "$here/user.c" "$here/solver.c" "$lib/libsde.a" $ours $LDFLAGS $papi -ldl -pthread -o user
        run_ok ./user init start solve read
        expect_lines '1000 4;'
    done
}

a_library_built_against_debians_libsde_runs_on_ours() {
    build_with_debians
    LD_LIBRARY_PATH=$lib run_ok ./user init start solve another solve read
    expect_lines '2000 8;'
    expect_empty "$err"
}

debians_own_libsde_is_read_too() {
    build_with_debians
    unset LD_LIBRARY_PATH
    run_ok ./user init start solve read accum solve read
    expect_lines '1000 4;1000 4;1000 4;'
    expect_empty "$err"
    run_ok ./user init start solve another solve read
    expect_err "steps may be too low: .* PAPI's libsde"
    PAPI_EVENTS=sde:::solver::steps run_ok ./user init solve begin solve end
    in_regions sde:::solver::steps '["1000"]'
}

libsde_exports_just_its_interface() {
    need_libraries
    need nm readelf
    $CC "$include" -E -P "$TALLY_SOURCE/src/include/sde_lib.h" | grep -oE '\bpapi_sde_[a-z_]+\(' | tr -d '(' |
        grep -Ev 'hook_list_events|float_of' >names
    echo sde_tool_table_1 | sort -u - names >declared
    for file in "-D $lib/libsde.so" "-D $lib/libsde.so.1" "-g $lib/libsde.a"; do
        [ -e "${file#* }" ] || continue
        nm --defined-only $file | awk 'NF == 3 && $3 !~ /^_/ { print $3 }' | sort >defined
        run_ok diff declared defined
    done
    run_ok readelf -d "$lib/libsde.so"
    expect_out 'SONAME.*\[libsde\.so\.1\]'
    expect_no_out libpapi
}

the_listing_shows_a_librarys_events() {
    build
    run_ok papi_native_avail -sde libsolver.so
    expect_out '^\| sde:::solver::steps '
    expect_out 'Steps of the solver'
    expect_out '^\| sde:::solver::sizes:CNT '
    run_ok papi_component_avail
    expect_out '^Name: +sde '
}

papi_stat_says_where_they_are_counted() {
    need_json
    run papi_stat -e sde:::solver::steps -- true
    expect_err 'sde:::solver::steps.* inside the program'
}

fortran_reads_them() {
    need "$FC"
    build
    cat >count.F90 <<'END'
program count
#include "f90papi.h"
    interface
        subroutine solver_init() bind(c)
        end subroutine
        subroutine solve() bind(c)
        end subroutine
    end interface
    integer :: status = PAPI_VER_CURRENT, set = PAPI_NULL
    integer(8) :: values(1)
    call solver_init()
    call PAPIF_library_init(status)
    call PAPIF_create_eventset(set, status)
    call PAPIF_add_named_event(set, "sde:::solver::steps", status)
    call PAPIF_start(set, status)
    call solve()
    call PAPIF_stop(set, values, status)
    print *, "steps", values(1), status
end program
END
    run_ok $FC -I"$TALLY_BUILD/obj/include" count.F90 ./libsolver.so $ours $LDFLAGS -lpapi -o count
    run_ok ./count
    expect_out 'steps +1000 +0$'
}

the_cxx_classes_register_every_sort() {
    need "$CXX"
    need_libraries
    cat >count.cpp <<'END'
#include <cstdio>
#include <memory>
#include <papi.h>
#include <sde_lib.hpp>
#include <string>

using papi_sde::PapiSde;

int main()
{
    PapiSde library("lib");
    long steps = 0;
    short narrow = 0;
    long long values[5];
    int set = PAPI_NULL;

    library.register_counter("steps", PAPI_SDE_DELTA, steps);
    library.register_counter_cb("twice", PAPI_SDE_DELTA, +[](long *of) { return 2LL * *of; }, steps);
    std::unique_ptr<PapiSde::CreatedCounter> calls(library.create_counter("calls", PAPI_SDE_DELTA));
    std::unique_ptr<PapiSde::Recorder> sizes(library.create_recorder("sizes", sizeof(int), papi_sde_compare_int));
    std::unique_ptr<PapiSde::CountingSet> seen(library.create_counting_set("seen"));
    PAPI_library_init(PAPI_VER_CURRENT);
    PAPI_create_eventset(&set);
    for (const char *name : {"steps", "twice", "calls", "sizes:CNT", "seen"})
        PAPI_add_named_event(set, (std::string("sde:::lib::") + name).c_str());
    PAPI_start(set);
    steps += 1000;
    ++(*calls += 3);
    sizes->record(5);
    for (int i = 0; i < 3; i++)
        seen->insert(9, 0);
    seen->remove(sizeof(int), 9, 0);
    PAPI_stop(set, values);
    std::printf("%lld %lld %lld %lld %u %d\n", values[0], values[1], values[2], values[3],
                GET_SDE_RECORDER_ADDRESS(values[4], cset_list_object_t)->count,
                library.register_counter("narrow", PAPI_SDE_DELTA, narrow));
}
END
    run_ok $CXX -std=c++11 -pedantic-errors -Wall -Wextra -Wconversion -Wshadow -Werror count.cpp $ours \
        $LDFLAGS -lsde -lpapi -o count
    run_ok ./count
    expect_lines '1000 2000 4 1 2 -1;'
}

run_cases a_region_has_totals_levels_and_users_events regions_wait_for_a_library_that_comes_later \
    a_plugin_may_come_before_or_after_the_set a_plugin_that_is_unloaded_gives_an_error \
    a_program_that_names_no_such_event_gets_no_libsde static_libraries_find_each_other \
    a_library_built_against_debians_libsde_runs_on_ours debians_own_libsde_is_read_too \
    libsde_exports_just_its_interface the_listing_shows_a_librarys_events papi_stat_says_where_they_are_counted \
    fortran_reads_them the_cxx_classes_register_every_sort
