#!/bin/sh
# The component of docs/writing-a-component.md and its test, built from that page against this build's objects.
# shellcheck disable=SC2086 # compilers and flags are lists of words
. "$(dirname "$0")/../support/check.sh"

# listing N: the page's Nth piece of C.
listing() {
    awk -v wanted="$1" '/^```/ { inside = $0 == "```c" && ++seen == wanted; next } inside' \
        "$TALLY_SOURCE/docs/writing-a-component.md"
}

the_pages_component_builds_and_passes_its_test() {
    need "$CC" make tar
    mkdir -p source/components/meminfo build
    tar -C "$TALLY_SOURCE" --exclude='./build*' --exclude=.git -cf - . | tar -C source -xf -
    listing 1 >source/components/meminfo/meminfo.c
    listing 2 >source/ctests/sim/meminfo.c
    cd build
    run_ok ../source/configure --with-components=meminfo CC="$CC" CFLAGS=-O0 CPPFLAGS="$CPPFLAGS" LDFLAGS="$LDFLAGS" FC=no
    run_ok env MAKEFLAGS= make -j2 obj/ctests/sim/meminfo
    run_ok obj/ctests/sim/meminfo
    expect_out '^PASS meminfo/free_memory_is_read_as_it_stands'
}

run_cases the_pages_component_builds_and_passes_its_test
