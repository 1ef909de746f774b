#!/bin/sh
# Regions in a plug-in that holds its own copy of the library.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

# host WORD...: `own` marks a region with the shared library, `plugin` loads, calls and unloads the plug-in, and
# `term` ends the program with SIGTERM.
# shellcheck disable=SC2086
build() {
    need jq
    need "$CC"
    need_plain_build
    { [ -e "$TALLY_BUILD/lib/libpapi.a" ] && [ -e "$TALLY_BUILD/lib/libpapi.so" ]; } || skip "this needs both libraries"
    cat >plugin.c <<'C'
#include <papi.h>
void work(void) { PAPI_hl_region_begin("plugin"); PAPI_hl_region_end("plugin"); }
C
    cat >host.c <<'C'
#include <dlfcn.h>
#include <papi.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>
static void *use_plugin(void *unused)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    ((void (*)(void))dlsym(plugin, "work"))();
    dlclose(plugin);
    return unused;
}
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        pthread_t thread;
        if (*argv[i] == 'o') {
            PAPI_hl_region_begin("own");
            PAPI_hl_region_end("own");
        } else if (*argv[i] == 'p') {
            pthread_create(&thread, NULL, use_plugin, NULL);
            pthread_join(thread, NULL);
            usleep(20000);
        } else {
            raise(SIGTERM);
        }
    }
    return 0;
}
C
    run_ok $CC -I"$TALLY_SOURCE/src/include" -shared -fPIC plugin.c -o plugin.so -Wl,--exclude-libs,ALL \
        "$TALLY_BUILD/lib/libpapi.a" $LDFLAGS $LIBRARY_LIBS
    run_ok $CC -I"$TALLY_SOURCE/src/include" host.c -o host $LDFLAGS -L"$TALLY_BUILD/lib" \
        -Wl,-rpath,"$TALLY_BUILD/lib" -lpapi -ldl -lpthread
}

copies_are_one_run_and_leave_nothing_behind() {
    build
    run_ok ./host own plugin plugin own
    find papi_hl_output -type f | sort | xargs cat >all
    expect_equal "$(query '[.copy, entries.name]' all | xargs)" '[null,own,own] [yes,plugin] [yes,plugin]'
    expect_equal "$(query '[.run, .started]' all | uniq | wc -l)" 1

    run env PAPI_HL_FLUSH=0.005 ./host plugin term
    expect_status 143
    expect_query '[.cut_short, entries.name]' '[null,"plugin"]'
}

run_cases copies_are_one_run_and_leave_nothing_behind
