#!/bin/sh
# The manual covers every call, command, flag and variable, and its examples work.
. "$(dirname "$0")/../support/check.sh"

man=$TALLY_SOURCE/man

# Prints NAME.SECTION:FILE for every name that `man` finds after an install.
names() {
    for page in "$man"/man*/*; do echo "${page##*/}:${page##*/}"; done
    "$TALLY_SOURCE/tools/man-links" "$man"/man*/*
}

# A page's source without changes of font and escapes.
plain() {
    sed 's/\\f[BIRP]//g; s/\\-/-/g; s/\\[&%]//g' "$@"
}

expect_none() {
    [ ! -s "$1" ] || fail "$2: $(tr '\n' ' ' <"$1")"
}

exported_calls() {
    need nm
    nm -g --defined-only "$TALLY_BUILD"/lib/libpapi.* 2>/dev/null >symbols || true
    nm -D --defined-only "$TALLY_BUILD"/lib/libpapi.so 2>/dev/null >>symbols || true
    awk '$NF ~ /^PAPIX?_/ { print $NF }' symbols | sort -u >calls
    expect_in calls '^PAPI_start$'
}

every_call_has_a_page_that_declares_it() {
    exported_calls
    names >pages
    while read -r call; do
        page=$(sed -n "s/^$call\.3://p" pages)
        [ -f "$man/man3/$page" ] && plain "$man/man3/$page" | grep -Eq "[ *]$call\(" || echo "$call"
    done <calls >missing
    expect_none missing "no page, or more than one, declares"
}

every_fortran_call_is_named() {
    exported_calls
    plain "$man"/man*/* >text
    awk '$NF ~ /^papif_.*[a-z]$/ { print $NF }' symbols | sort -u >wrappers
    expect_in wrappers '^papif_start$'
    while read -r call; do grep -iqw "$call" text || echo "$call"; done <wrappers >missing
    expect_none missing "no page names"
}

every_flag_is_in_the_page_of_its_command() {
    for command in "$TALLY_BUILD"/bin/papi_*; do
        page=$man/man1/${command##*/}.1
        expect [ -f "$page" ]
        plain "$page" >text
        run_ok "$command" --help
        sed -nE 's/^  +(-[A-Za-z]|--[a-z0-9-]+)(, (--[a-z0-9-]+))?( .*|$)/\1 \3/p' "$out" | tr ' ' '\n' | grep . >flags
        expect_in flags '^--help$'
        while read -r flag; do
            grep -Eq -e "(^|[^a-z-])$flag([^a-z-]|$)" text || echo "${command##*/}:$flag"
        done <flags
    done >missing
    expect_none missing "no page has"
}

# A variable is a word that is passed to a call with "env" in its name, or stands in the table of launchers.
every_variable_is_in_the_page_of_the_environment() {
    plain "$man/man7/papi_environment.7" >text
    (
        cd "$TALLY_SOURCE"
        grep -rhoE --include='*.[ch]' '(env|variable)[a-z_]*\("[A-Z][A-Z0-9_]+"' src components libpfm4 utils
        grep -rhoE --include='*.[ch]' '"(PAPI|LIBPFM)_[A-Z0-9_]+"' src/regions src/core components libpfm4
        cat src/regions/launch.c
    ) | grep -oE '"[A-Z][A-Z0-9]*_[A-Z0-9_]+"' | tr -d '"' | sort -u >words
    grep -ohE '\<PAPI_[A-Z0-9_]+' "$TALLY_SOURCE"/src/include/papi*.h | grep -v USER_EVENTS_FILE | sort -u | comm -13 - words >variables
    expect_in variables '^PAPI_FAST_READ$'
    while read -r variable; do grep -qw "$variable" text || echo "$variable"; done <variables >missing
    expect_none missing "papi_environment.7 lacks"
}

every_page_has_its_errors_and_an_example() {
    for page in "$man"/man[13]/*; do
        grep -Eq '^\.SH "?(ERRORS|EXIT STATUS)' "$page" && grep -q '^\.SH EXAMPLE' "$page" || echo "${page##*/}"
    done >missing
    expect_none missing "no errors or no example in"
}

every_reference_leads_to_a_page() {
    names | cut -d: -f1 | sort -u >pages
    plain "$man"/man*/* | sed -nE 's/^\.BR (papi[a-z_]*|PAPIX?_[a-z_]+) \(([1357])\).*/\1.\2/p' | sort -u >references
    expect_in references '^PAPI_start\.3$'
    comm -13 pages references >missing
    expect_none missing "there is no page"
}

# Writes each example that begins with #include to PAGE-N.c.
extract_examples() {
    awk '
        FNR == 1 { page = FILENAME; sub(/.*\//, "", page); sub(/\.[0-9]$/, "", page) }
        /^\.EE/ { close(file); file = "" }
        first && /^#include/ { file = page "-" ++examples[page] ".c" }
        { first = /^\.EX/ }
        file { gsub(/\\-/, "-"); gsub(/\\&/, ""); gsub(/\\\(aq/, "\047"); gsub(/\\(e|\(rs)/, "\\\\"); print > file }
    ' "$man"/man*/*
}

# An example may find that it cannot count here. It then says why, and ends with status 1.
# shellcheck disable=SC2086 # CC and the flags are lists of words
the_examples_compile_and_run() {
    need "$CC"
    extract_examples
    expect [ -f PAPI_start-1.c ]
    for example in *.c; do
        case $example in papi_sde_*) sde=-lsde ;; *) sde= ;; esac
        [ -z "$sde" ] || ls "$TALLY_BUILD"/lib/libsde.* >/dev/null 2>&1 || continue
        run_ok $CC $CPPFLAGS $CFLAGS -O0 -Wall -Wextra -Werror -I"$TALLY_SOURCE/src/include" "$example" $LDFLAGS \
            -L"$TALLY_BUILD/lib" -Wl,-rpath,"$TALLY_BUILD/lib" $sde -lpapi $static_libs -lpthread -o "${example%.c}"
        run "./${example%.c}"
        [ "$status" = 0 ] || { expect_status 1 && expect_err . && expect_no_err "Sanitizer|runtime error"; }
    done
}

static_libs=
[ -e "$TALLY_BUILD/lib/libpapi.so" ] || static_libs='-lpfm -ldl -lrt'

# The pages carry no date.
mandoc_finds_no_fault() {
    need mandoc
    run mandoc -T lint -W warning "$man"/man*/*
    grep -v 'missing date' "$out" >faults || true
    expect_none faults mandoc
}

run_cases every_call_has_a_page_that_declares_it every_fortran_call_is_named every_flag_is_in_the_page_of_its_command \
    every_variable_is_in_the_page_of_the_environment every_page_has_its_errors_and_an_example \
    every_reference_leads_to_a_page the_examples_compile_and_run mandoc_finds_no_fault
