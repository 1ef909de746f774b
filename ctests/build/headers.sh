#!/bin/sh
# The public headers compile without a word in strict C and C++: each alone, and together in either order.
. "$(dirname "$0")/../support/check.sh"

ours='papi.h papiStdEventDefs.h papi_ext.h papi_legacy.h sde_lib.h'
system='limits.h pthread.h signal.h stdio.h sys/types.h unistd.h'

# expect_clean COMPILER LANGUAGE STANDARDS WARNINGS
# shellcheck disable=SC2086 # lists of words
expect_clean() {
    need "$1"
    for header in $ours; do printf '#include <%s>\n' "$header" "$header" >"$header.unit"; done
    printf '#include <%s>\n' $ours $system >forward.unit
    tac forward.unit >backward.unit
    for unit in *.unit; do echo 'extern int not_empty;' >>"$unit"; done
    echo 'int version(void); int version(void) { return PAPI_VER_CURRENT + PAPI_TOT_INS; }' >>forward.unit
    for standard in $3; do
        $1 -x "$2" -std="$standard" -fsyntax-only /dev/null 2>/dev/null || skip "$1 does not know $standard"
        run_ok $1 -x "$2" -std="$standard" -pedantic-errors -Wall -Wextra -Wconversion -Wshadow -Wundef $4 -Werror \
            -fsyntax-only -I"$TALLY_SOURCE/src/include" ./*.unit
    done
}

strict_c() { expect_clean "$CC" c 'c99 c11 c17' -Wstrict-prototypes; }
strict_cxx() {
    expect_clean "$CXX" c++ 'c++11 c++14 c++17 c++20' ''
    echo '#include <papi.hpp>' >guard.cpp
    echo 'void work(char (&name)[8]) { tally::region one("one"), other(name); }' >>guard.cpp
    for standard in c++11 c++20; do
        # shellcheck disable=SC2086 # a list of words
        run_ok $CXX -std=$standard -pedantic-errors -Wall -Wextra -Wconversion -Wshadow -Wundef -Werror \
            -fsyntax-only -I"$TALLY_SOURCE/src/include" guard.cpp
    done
}
strict_c_with_clang() { CC=clang && strict_c; }
strict_cxx_with_clang() { CXX=clang++ && strict_cxx; }

run_cases strict_c strict_cxx strict_c_with_clang strict_cxx_with_clang
