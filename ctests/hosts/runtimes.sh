#!/bin/sh
# Programs in other languages' runtimes count and sample through the C interface.
. "$(dirname "$0")/../support/check.sh"

library=$TALLY_BUILD/lib/libpapi.so

need_runtime() {
    need "$1"
    need_software_events
    [ -e "$library" ] || skip "the shared library is turned off"
}

# expect_lines COUNT: so many lines of 10,000 faults and a sample for each hundred.
expect_lines() {
    expect_equal "$(wc -l <"$out")" "$1"
    while read -r faults samples; do
        expect_range "$faults" 10000 10500
        expect_range "$samples" 100 105
    done <"$out"
    expect_empty "$err"
}

a_go_program_counts_and_samples() {
    need_runtime go
    run_ok env GOCACHE="$TALLY_BUILD/obj/go-cache" GOFLAGS= CGO_ENABLED=1 CGO_CFLAGS="-I$TALLY_SOURCE/src/include" \
        CGO_LDFLAGS="-L$TALLY_BUILD/lib -Wl,-rpath,$TALLY_BUILD/lib -lpapi" \
        go build -o count "$TALLY_SOURCE/ctests/hosts/count.go"
    run_ok timeout 60 ./count
    expect_lines 1
}

a_python_program_counts_and_samples_in_threads() {
    need_runtime python3
    run_ok timeout 60 python3 "$TALLY_SOURCE/ctests/hosts/count.py" "$library"
    expect_lines 2
}

run_cases a_go_program_counts_and_samples a_python_program_counts_and_samples_in_threads
