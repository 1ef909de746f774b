#!/bin/sh
# What the two libraries show to the programs that link them.
# shellcheck disable=SC2086 # compilers and flags are lists of words
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/configure.sh"

shared=$TALLY_BUILD/lib/libpapi.so
static=$TALLY_BUILD/lib/libpapi.a
client=$TALLY_SOURCE/ctests/install/client/count.c
include=-I$TALLY_SOURCE/src/include
private_libs=${LIBRARY_LIBS:--lpfm -ldl -lpthread -lrt}
papis_libs='-ldl -lpthread -lrt'
grep -q '^PFM_ARCHIVE := .' "$TALLY_BUILD/Makefile" || papis_libs=$private_libs

need_library() {
    [ -e "$1" ] || skip "${1##*/} is turned off"
    need nm readelf "$CC"
}

# expect_interface FILE: of nm's output. Names that start with _ belong to the toolchain.
expect_interface() {
    awk 'NF == 3 && $3 !~ /^(_|PAPIF_|papif_)/ { print $3 }' "$1" | sort >defined
    printf '#include <%s>\n' papi.h papi_ext.h papi_legacy.h | $CC "$include" -E -P - |
        grep -v typedef | grep -oE '\bPAPIX?_[a-z_]+\(' | tr -d '(' | sort -u >declared
    expect_in declared '^PAPI_library_init$'
    run_ok diff declared defined
}

shared_library_exports_just_the_interface() {
    need_library "$shared"
    nm -D --defined-only "$shared" >symbols
    expect_interface symbols
    expect_not_in symbols '@| [BDGRSV] [^_]'
}

shared_library_needs_only_libc_and_libpfm() {
    need_library "$shared"
    need_plain_build
    readelf -d "$shared" | sed -n 's/.*NEEDED.*\[\(.*\)\]/\1/p' >needed
    expect_in needed '^libc\.'
    run grep -Ev '^(lib(c|pfm|dl|pthread|rt)\.|ld)' needed
    expect_empty "$out"
}

every_soname_leads_to_the_library() {
    need_library "$shared"
    for version in 7.0 7.1 7.2 7.3; do
        run_ok readelf -d "$shared.$version"
        expect_out 'SONAME.*\[libpapi\.so\.7\.2\]'
    done
}

static_library_defines_just_the_interface() {
    need_library "$static"
    nm -g --defined-only "$static" >symbols
    expect_interface symbols
}

static_library_links_into_a_shared_object() {
    need_library "$static"
    need_plain_build
    run_ok $CC "$include" -fPIC -shared -Dmain=plugin_main "$client" "$static" $LDFLAGS $papis_libs -o libplugin.so
    run_ok readelf -d libplugin.so
    expect_no_out TEXTREL
    echo 'int plugin_main(int, char **); int main(int c, char **v) { return plugin_main(c, v); }' >host.c
    run_ok $CC host.c $LDFLAGS -L. -Wl,-rpath,"$PWD" -lplugin -o host
    expect_counts ./host
}

program_may_define_every_inner_name() {
    need_library "$static"
    need_plain_build
    {
        echo log_error
        nm --defined-only "$static" | awk '$2 ~ /^[tdbr]$/ && $3 ~ /^[a-z][a-z0-9]*_[a-z0-9_]*$/ { print $3 }'
    } | sort -u | sed 's/.*/void &(void) { __builtin_trap(); }/' >names.c
    expect_range "$(wc -l <names.c)" 100 100000
    run_ok $CC "$include" -w "$client" names.c "$static" $LDFLAGS $private_libs -o count
    expect_counts ./count
}

static_library_needs_no_flag_for_libpfm() {
    need_library "$static"
    need_plain_build
    [ "$papis_libs" != "$private_libs" ] || skip "this system has no libpfm.a to take in"
    run_ok $CC "$include" "$client" "$static" $papis_libs -o count
    expect_counts ./count
    run env LIBPFM_VERBOSE=1 ./count
    expect_status 0
}

# The objects' undefined names give the calls between files, and tsort finds any circle among those.
no_two_files_of_the_library_call_each_other() {
    need nm tsort
    for source in $(cd "$TALLY_SOURCE" && echo src/*/*.c components/*/*.c libpfm4/*.c); do
        [ ! -f "$TALLY_BUILD/obj/${source%.c}.o" ] || nm -g "$TALLY_BUILD/obj/${source%.c}.o" | sed "s|^|$source |"
    done | awk '$(NF - 1) == "U" { uses[$1, $NF] } $(NF - 1) ~ /^[TDBR]$/ && $NF !~ /^_/ { home[$NF] = $1 }
        END { for (use in uses) { split(use, part, SUBSEP); if (part[2] in home) print part[1], home[part[2]] } }' >calls
    expect_in calls '^src/api/life.c src/core/library.c$'
    run_ok tsort calls
}

# Codes that outlived PAPI 5 often carry their own copies of its calls, or their own Fortran wrappers.
program_may_define_its_own_wrappers() {
    need_library "$static"
    need_plain_build
    printf 'void %s(void) {}\n' PAPI_start_counters papif_start_ >wrappers.c
    run_ok $CC "$include" "$client" wrappers.c "$static" $LDFLAGS $private_libs -o count
    expect_counts ./count
}

run_cases shared_library_exports_just_the_interface shared_library_needs_only_libc_and_libpfm \
    every_soname_leads_to_the_library static_library_defines_just_the_interface \
    static_library_links_into_a_shared_object program_may_define_every_inner_name \
    program_may_define_its_own_wrappers static_library_needs_no_flag_for_libpfm \
    no_two_files_of_the_library_call_each_other
