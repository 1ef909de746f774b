#!/bin/sh
# Whole builds with the switches that sites' recipes pass.
# shellcheck disable=SC2016,SC2046 # the guest expands its own command; flags are lists of words
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/configure.sh"

client=$TALLY_SOURCE/ctests/install/client/count.c

# In the source folder itself, with link-time optimisation as Ubuntu passes it, and with nothing optional.
least_build_in_tree() {
    need git
    git -C "$TALLY_SOURCE" ls-files --error-unmatch configure.ac >/dev/null 2>&1 || skip "this is no git checkout"
    { git -C "$TALLY_SOURCE" ls-files && echo configure; } | tar -C "$TALLY_SOURCE" -cT - | tar -x
    run_ok ./configure -q --prefix="$scratch/p" --libdir="$scratch/p/lib64" --with-components= \
        --disable-perf-event-uncore --without-expat ac_cv_header_jansson_h=no FC=no CFLAGS='-O1 -flto'
    expect_err 'jansson is missing.*papi_report.*libjansson-dev'
    run_ok make -s -j2 install
    expect [ ! -e p/bin/papi_report ]
    expect [ ! -e p/include/papi.mod ]
    run_ok p/bin/papi_component_avail
    expect_out perf_event
    expect_no_out 'vmware|perf_event_uncore'

    nm -g --defined-only p/lib64/libpapi.a | awk 'NF == 3 { print $3 }' >symbols
    expect_in symbols papif_start_
    expect_equal "$(grep -Eiv '^(papi[fx]?_|__)' symbols)" ''

    run_ok make -n
    expect_no_out 'kernel\.c'
    touch src/os/kernel.h
    run_ok make -n
    expect_out 'kernel\.c'
}

# As the Debian package is built.
commands_with_no_run_path_are_tested() {
    configure --disable-rpath --enable-shared FC=no
    expect_status 0
    run_ok env -u LD_LIBRARY_PATH make -s -j2 test ONLY=commands/conventions
    run_ok readelf -d bin/papi_avail
    expect_no_out 'RUNPATH|RPATH'
}

static_arm64_build_counts_in_the_guest() {
    need aarch64-linux-gnu-gcc qemu-system-aarch64 cpio pkg-config
    guest=$TALLY_SOURCE/tools/pmu-guest
    sysroot=$("$guest" --sysroot)
    unset CC CPPFLAGS LDFLAGS
    configure --host=aarch64-linux-gnu --prefix="$scratch/p" --with-shared-lib=no --with-static-tools \
        --with-pfm-prefix="$sysroot/usr" --without-jansson
    expect_status 0
    run_ok make -s -j2 install
    expect [ ! -e p/lib/libpapi.so ]
    run_ok readelf -l p/bin/papi_command_line
    expect_no_out INTERP
    mkdir job
    cp p/bin/papi_command_line job
    run_ok aarch64-linux-gnu-gcc -static -O1 "$client" $(pkg-config --cflags --libs p/lib/pkgconfig/papi.pc) -o job/count

    run_ok "$guest" --paranoid 3 job 'echo counted $(./count PAPI_TOT_INS); ./papi_command_line PAPI_TOT_CYC
        su user -c "./count PAPI_TOT_INS" || echo refused; ./count PAPI_L1_DCM || echo unavailable'
    expect_range "$(sed -n 's/^counted //p' "$out")" 3000 10000
    expect_out 'PAPI_TOT_CYC *:[[:space:]]*[1-9]'
    expect_out perf_event_paranoid
    expect_out '^refused'
    expect_out '^unavailable'
}

run_cases least_build_in_tree commands_with_no_run_path_are_tested \
    static_arm64_build_counts_in_the_guest
