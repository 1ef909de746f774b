#!/bin/sh
# Users' programs build and count against an install outside the checkout: this build's, or the one in $TALLY_PREFIX.
# shellcheck disable=SC2046,SC2086 # compilers and flags are lists of words
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/configure.sh"

client=$TALLY_SOURCE/ctests/install/client
prefix=${TALLY_PREFIX:-}
if [ -z "$prefix" ]; then
    prefix=$(mktemp -d)
    trap 'rm -rf "$prefix"' EXIT
    make -s -C "$TALLY_BUILD" install prefix="$prefix" || exit
fi
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name papi.pc)")
export PKG_CONFIG_PATH

c_with_pkg_config() {
    need pkg-config
    expect pkg-config --atleast-version=7.2 papi
    run_ok $CC "$client/count.c" $(pkg-config --cflags --libs papi) -o count
    expect_counts ./count
}

cxx_with_pkg_config() {
    need pkg-config "$CXX"
    run_ok $CXX -x c++ -include papi.hpp "$client/count.c" $(pkg-config --cflags --libs papi) -o count
    expect_counts ./count
}

fully_static_with_pkg_config() {
    need pkg-config
    run_ok $CC -static "$client/count.c" $(pkg-config --static --cflags --libs papi) -o count
    expect_counts ./count
}

fortran_with_the_module() {
    need pkg-config "$FC"
    run_ok $FC "$client/count.f90" -I"$prefix/include" $(pkg-config --libs papi) -o count
    run_ok ./count
    expect_range "$(cat "$out")" 100000 10000000000
}

# cmake_counts ARGUMENT...
cmake_counts() {
    need cmake
    run_ok cmake "$client" -DCMAKE_PREFIX_PATH="$prefix" "$@"
    run_ok make
    expect_counts ./count
    run_ok readelf -d count
}

cmake_shared() {
    cmake_counts
    expect_out libpapi
}

cmake_static() {
    cmake_counts -DPAPI_USE_STATIC_LIBS=ON
    expect_no_out libpapi
}

cmake_refuses_a_newer_interface() {
    need cmake
    run cmake "$client" -DCMAKE_PREFIX_PATH="$prefix" -DWANTED=8.0
    expect_failure
    expect_err 'version: 7\.2'
}

commands_run_from_a_moved_install() {
    cp -a "$prefix" moved
    for command in moved/bin/*; do run_ok "$command" --version; done
    run_ok ldd moved/bin/papi_avail
    expect_out "$scratch/moved/.*libpapi"
}

commands_start_after_setcap() {
    need_root
    need setcap setpriv
    chmod -R a+rX "$prefix"
    cp "$prefix/bin/papi_avail" .
    setcap cap_perfmon+ep papi_avail 2>/dev/null || skip "this file system or container allows no capabilities"
    run setpriv --reuid=65534 --regid=65534 --clear-groups env PAPI_USER_EVENTS_FILE=mine.csv ./papi_avail
    [ "$status" != 126 ] || skip "this container does not pass that capability on"
    expect_status 0
    expect_out '^PAPI_TOT_INS '
}

# Find modules read the version from the header, with patterns that allow only digits and commas.
build_systems_find_papis_files_and_version() {
    expect_in "$prefix/include/papi.h" '^#define PAPI_VERSION PAPI_VERSION_NUMBER\(7,2,0,0\)$'
    for file in papi-7.2.pc papi-7.2.0.0.pc ../libpapi.so.7.2.0.0 ../libpapi.a; do expect [ -f "$PKG_CONFIG_PATH/$file" ]; done
    for file in libsde.so libsde.so.1 libsde.a; do expect [ -f "$PKG_CONFIG_PATH/../$file" ]; done
    for file in sde_lib.h sde_lib.hpp; do expect [ -f "$prefix/include/$file" ]; done
}

man_finds_every_call_and_command() {
    need man
    nm -D --defined-only "$PKG_CONFIG_PATH/../libpapi.so" | awk '$3 ~ /^PAPIX?_/ { print $3 }' >names
    expect_in names PAPI_accum
    run_ok man -M "$prefix/share/man" -w $(cat names) $(ls "$prefix/bin")
}

staged_install_can_be_undone() {
    run_ok make -s -C "$TALLY_BUILD" install prefix=/opt/tally DESTDIR="$scratch/a stage"
    expect_in 'a stage/opt/tally/lib/pkgconfig/papi.pc' '^libdir=/opt/tally/lib$'
    expect_equal "$(find -L 'a stage' -type l)" ''
    run_ok make -s -C "$TALLY_BUILD" uninstall prefix=/opt/tally DESTDIR="$scratch/a stage"
    expect_equal "$(find 'a stage' ! -type d)" ''
}

run_cases c_with_pkg_config cxx_with_pkg_config fully_static_with_pkg_config fortran_with_the_module cmake_shared \
    cmake_static cmake_refuses_a_newer_interface commands_run_from_a_moved_install man_finds_every_call_and_command \
    staged_install_can_be_undone commands_start_after_setcap build_systems_find_papis_files_and_version
