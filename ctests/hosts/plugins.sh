#!/bin/sh
# The library in plug-ins: unloaded, twice over, and under the loader's lock.
# shellcheck disable=SC2086 # compilers and flags are lists of words
. "$(dirname "$0")/../support/check.sh"

here=$TALLY_SOURCE/ctests/hosts
flags="-D_GNU_SOURCE -I$TALLY_SOURCE/src/include $LDFLAGS"
shared="-L$TALLY_BUILD/lib -Wl,-rpath,$TALLY_BUILD/lib -lpapi"

build_host() {
    need "$CC"
    need_plain_build
    need_software_events
    for library in libpapi.a libpapi.so; do [ -e "$TALLY_BUILD/lib/$library" ] || skip "$library is turned off"; done
    run_ok $CC $flags -rdynamic "$here/plugin_host.c" $shared -ldl -lpthread -o host
    run_ok $CC $flags -fPIC -shared "$here/plugin.c" "$TALLY_BUILD/lib/libpapi.a" ${LIBRARY_LIBS:--lpfm} -o first.so
}

a_plugin_with_its_own_copy_is_unloaded_while_it_counts() {
    build_host
    run_ok ./host unload
    expect_out '^0 unloaded$'
}

two_copies_count_and_overflow_side_by_side() {
    build_host
    cp first.so second.so
    run_ok ./host copies
    expect_out '^5 5$'
}

a_constructor_may_call_the_library_while_a_component_loads() {
    build_host
    export PAPI_NVML_MAIN="$TALLY_BUILD/obj/ctests/components/libnvidia-ml.so.1"
    [ -f "$PAPI_NVML_MAIN" ] || skip "the nvml component is left out"
    run_ok $CC $flags -DSLOW_TO_LOAD -fPIC -shared "$here/plugin.c" $shared -o slow.so
    run_ok ./host constructor
    expect_out '^0$'
}

run_cases a_plugin_with_its_own_copy_is_unloaded_while_it_counts two_copies_count_and_overflow_side_by_side \
    a_constructor_may_call_the_library_while_a_component_loads
