# shellcheck shell=sh
# The harness for shell tests, in POSIX sh. A test script is a list of cases:
#
#     #!/bin/sh
#     . "$(dirname "$0")/../support/check.sh"
#
#     rejects_unknown_flag() {
#         run papi_avail --nonsense
#         expect_failure
#         expect_err 'nonsense'
#     }
#
#     run_cases rejects_unknown_flag ...
#
# Each case runs under `set -eu` in a subshell, in the empty folder $scratch. Arguments to the script, or else
# the words of $TALLY_CASES, choose cases.
# $TALLY_SOURCE and $TALLY_BUILD are the source and build folders, and the commands are on PATH. `make test` also passes
# HAVE_JANSSON, HAVE_EXPAT and COMPONENTS, and on the host CC, CXX, FC, MPICC, CPPFLAGS, CFLAGS, FCFLAGS and LDFLAGS.
# TALLY_GUEST=1 says that the machine is the disposable guest. By hand, run a script from the build folder.

: "${TALLY_SOURCE:=$(cd "$(dirname "$0")/../.." && pwd)}" "${TALLY_BUILD:=$PWD}"
: "${CC=}" "${CXX=}" "${FC=}" "${MPICC=}" "${CPPFLAGS=}" "${CFLAGS=}" "${FCFLAGS=}" "${LDFLAGS=}"
: "${HAVE_JANSSON=}" "${HAVE_EXPAT=}" "${COMPONENTS=}" "${TALLY_GUEST=}"
PATH=$TALLY_BUILD/bin:$PATH
check_program=$(basename "$0" .sh)
check_chosen=${*:-${TALLY_CASES:-}}
unset TALLY_CASES

# run COMMAND...: keeps its exit status in $status, and its output in the files $out and $err.
run() {
    check_command=$*
    status=0
    "$@" >"$out" 2>"$err" || status=$?
}

# Like run, but the command must succeed.
run_ok() {
    run "$@"
    expect_status 0
}

fail() {
    {
        printf '%s\n' "$*"
        [ -z "$check_command" ] || printf 'last command (status %s): %s\n' "$status" "$check_command"
        head -n 30 "$out" | sed 's/^/out: /'
        head -n 30 "$err" | sed 's/^/err: /'
    } | sed 's/^/    /' >&2
    exit 1
}

skip() {
    printf '%s' "$*" | tr '\n' ' ' >"$check_folder/skipped"
    exit 77
}

# need PROGRAM...: skips the case unless they are installed. need "$CC" works too.
need() {
    for check_tool; do
        command -v "${check_tool%% *}" >/dev/null || skip "${check_tool:-the compiler} is not installed"
    done
}

# skip_under_tsan REASON: the reason completes "ThreadSanitizer ...".
skip_under_tsan() {
    case ${CFLAGS:-} in *-fsanitize=thread*) skip "ThreadSanitizer $1" ;; esac
}

need_any_guest() {
    [ "$TALLY_GUEST" = 1 ] || skip "needs an emulated PMU of make test-guest"
}

# The arm64 guest, whose counts are exact and whose events and counters are known.
need_guest() {
    need_any_guest
    [ "$(uname -m)" = aarch64 ] || skip "needs the events and counters of the arm64 guest"
}

# kernel_can ABILITY: asks the kernel, so that the library is not its own witness. bin/kernel_can.c names the abilities.
kernel_can() {
    check_answer=0
    check_reason=$("$TALLY_BUILD/obj/ctests/support/bin/kernel_can" "$1") || check_answer=$?
    [ "$check_answer" -le 1 ] || fail "the kernel could not be asked about $1"
    return "$check_answer"
}

need_kernel() {
    kernel_can "$1" || skip "$check_reason"
}

need_software_events() { need_kernel count-software; }
need_pmu() { need_kernel count-hardware; }
has_pmu() { kernel_can count-hardware; }

# Only for a case that is about the absence.
need_no_pmu() {
    ! kernel_can open-hardware || skip "this machine has a hardware PMU"
}

need_root() {
    [ "$(id -u)" = 0 ] || skip "needs root"
}

# linux_is_at_least MAJOR MINOR
linux_is_at_least() {
    uname -r | awk -F. -v major="$1" -v minor="$2" '{ exit !($1 > major || ($1 == major && $2 + 0 >= minor)) }'
}

need_json() {
    [ -n "$HAVE_JANSSON" ] || skip "built without jansson"
}

# The flags of a sanitizer or of coverage bring a library of their own, and page faults.
need_plain_build() {
    case "$CFLAGS $LDFLAGS" in *-fsanitize* | *--coverage*) skip "this build is instrumented" ;; esac
}

# expect COMMAND...: it must succeed, as in `expect [ -s report.json ]`.
expect() {
    "$@" || fail "not true: $*"
}

expect_status() {
    [ "$status" -eq "$1" ] || fail "the status is not $1"
}

# A refusal, not a crash or a missing program.
expect_failure() {
    if [ "$status" -eq 0 ] || [ "$status" -ge 126 ]; then fail "the status is not that of a refusal"; fi
}

# expect_equal VALUE EXPECTED
expect_equal() {
    [ "$1" = "$2" ] || fail "'$1' is not '$2'"
}

# expect_range INTEGER LOW HIGH
expect_range() {
    { [ "$1" -ge "$2" ] && [ "$1" -le "$3" ]; } 2>/dev/null || fail "'$1' is not from $2 to $3"
}

# expect_in FILE PATTERN: some line matches the extended regular expression.
expect_in() {
    grep -Eq -e "$2" "$1" || fail "${1##*/} lacks /$2/"
}

expect_not_in() {
    expect [ -f "$1" ]
    ! grep -Eq -e "$2" "$1" || fail "${1##*/} holds /$2/"
}

expect_empty() {
    [ ! -s "$1" ] || fail "${1##*/} is not empty"
}

expect_out() { expect_in "$out" "$1"; }
expect_err() { expect_in "$err" "$1"; }
expect_no_out() { expect_not_in "$out" "$1"; }
expect_no_err() { expect_not_in "$err" "$1"; }

check_case() {
    check_folder=$(mktemp -d) || exit
    scratch=$check_folder/scratch out=$check_folder/stdout err=$check_folder/stderr check_command='' status=0
    mkdir "$scratch"
    chmod 755 "$check_folder" "$scratch"
    touch "$out" "$err"
    # Not in a condition, which would turn set -e off.
    (
        set -eu
        cd "$scratch"
        "$1"
    )
    check_status=$?
    if [ -f "$check_folder/skipped" ]; then
        printf 'SKIP %s/%s: %s\n' "$check_program" "$1" "$(cat "$check_folder/skipped")"
    elif [ "$check_status" -eq 0 ]; then
        echo "PASS $check_program/$1"
    else
        echo "FAIL $check_program/$1"
        check_failed=1
    fi
    chmod -R u+rwx "$check_folder"
    rm -rf "$check_folder"
}

run_cases() {
    set +e
    check_failed=0
    for check_name; do
        case " ${check_chosen:-$check_name} " in
        *" $check_name "*) check_case "$check_name" ;;
        esac
    done
    exit "$check_failed"
}
