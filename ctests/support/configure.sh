# shellcheck shell=sh
# For tests that build the source afresh. Read after check.sh.

# configure ARGUMENT...: runs it in the current folder, with this build's libpfm4 but otherwise its own choices.
configure() {
    run env -u CXX -u FC -u FCFLAGS -u MPICC -u AR -u OBJCOPY CFLAGS=-O1 "$TALLY_SOURCE/configure" -q "$@"
}

# setting NAME: the value that configure chose.
setting() {
    sed -n "s/^$1 := *//p" Makefile
}

# expect_counts PROGRAM: one built from ctests/install/client, which prints the count of touching 1000 pages.
expect_counts() {
    need_software_events
    run env -u LD_LIBRARY_PATH "$@"
    expect_status 0
    expect_range "$(tr -d ' ' <"${out:?}")" 1000 1100
}
