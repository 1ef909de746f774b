#!/bin/sh
# pip installs the package, offline, into fresh virtual environments outside the checkout.
# shellcheck disable=SC2086 # CC is a list of words
. "$(dirname "$0")/../support/check.sh"

: "${PYTHON:=python3}" "${PYTHON_WHEELS:=/usr/share/python-wheels}"
tests=$TALLY_SOURCE/ctests/python
unset PYTHONPATH LD_LIBRARY_PATH TALLY_PREFIX
export PIP_NO_INDEX=1 PIP_FIND_LINKS="$PYTHON_WHEELS" PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1

# Unpacks the release tarball in "the source", and makes the environment venv.
prepare() {
    need git
    need_json
    need_software_events
    [ -e "$TALLY_SOURCE/.git" ] || skip "make dist needs a git checkout"
    [ -e "$TALLY_BUILD/obj/python/real" ] || skip "needs libpapi.so, and Python's headers (python3-dev)"
    ls "$PYTHON_WHEELS"/setuptools-* "$PYTHON_WHEELS"/wheel-* >/dev/null 2>&1 ||
        skip "needs python3-setuptools-whl and python3-wheel-whl, or a folder of such wheels in PYTHON_WHEELS"
    "$PYTHON" -m venv venv >/dev/null 2>&1 || skip "needs python3-venv"
    mkdir 'the source'
    tar -xf "$release" -C 'the source' --strip-components=1
    export CFLAGS=-O0
}

expect_the_example_works() {
    cp "$tests/pages.py" .
    cat >example.py <<'P'
import tally
from pages import touch

with tally.count("PAPI_TOT_INS", "perf::PAGE-FAULTS") as counts:
    touch(1000)
print(counts["perf::PAGE-FAULTS"])

tally.region("solve")(touch)(1000)
assert "perf::PERF_COUNT_SW_PAGE_FAULTS" in tally.events()
P
    run_ok env PAPI_EVENTS=perf::PAGE-FAULTS venv/bin/python example.py
    expect_range "$(cat "$out")" 1000 1030
    expect_faults solve
}

# expect_faults PATH: that region touched 1000 pages.
expect_faults() {
    run_ok venv/bin/python -c "import tally
print(*(row['value'] for row in tally.read_report() if (row['path'], row['event']) == ('$1', 'perf::PAGE-FAULTS')))"
    expect_range "$(cat "$out")" 1000 1030
}

# expect_shared_report IMPORTS FLAG...: of an extension module that is linked with those flags.
expect_shared_report() {
    imports=$1
    shift
    run_ok $CC -shared -fPIC "$tests/extension.c" -I"$(ask 'sysconfig.get_path("include")')" \
        -I"$(ask 'tally.include_dir()')" "$@" -lpapi -o extension.so
    run_ok env PAPI_EVENTS=perf::PAGE-FAULTS venv/bin/python -c "import pages, $imports
with tally.region('outer'):
    extension.around(lambda: tally.region('inner')(pages.touch)(1000))"
    expect_faults outer/c/inner
    expect_equal "$(ls papi_hl_output)" rank_000000.json
}

ask() {
    venv/bin/python -c "import sysconfig, tally; print($1)"
}

expect_library_from() {
    run_ok venv/bin/python -c 'import tally; print(open("/proc/self/maps").read())'
    expect_out "$1/libpapi"
}

a_wheel_carries_the_library() {
    prepare
    run_ok venv/bin/pip wheel './the source/python'
    rm -r 'the source'
    run_ok venv/bin/pip install tally_papi-*.whl
    expect_library_from "$scratch/venv/.*"
    expect_the_example_works
    expect_shared_report 'tally, extension' -L"$(ask 'tally.library_dir()')"
    expect_shared_report 'extension, tally' -L"$TALLY_BUILD/lib" -Wl,-rpath,"$TALLY_BUILD/lib"
}

a_git_url_builds_the_library() {
    need autoconf
    prepare
    mv 'the source' repository
    git -C repository init -q
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.invalid commit -qm Import
    run_ok venv/bin/pip install "git+file://$scratch/repository#subdirectory=python"
    rm -rf repository
    expect_library_from "$scratch/venv/.*"
    expect_the_example_works
}

a_packager_builds_against_an_install() {
    prepare
    run env TALLY_PREFIX="$scratch/prefix" venv/bin/pip install './the source/python'
    expect_failure
    expect_err 'holds no Tally'
    run_ok make -s -C "$TALLY_BUILD" install prefix="$scratch/prefix"
    run_ok env TALLY_PREFIX="$scratch/prefix" venv/bin/pip install './the source/python'
    expect_equal "$(find venv -name 'libpapi*')" ''
    expect_library_from "$scratch/prefix/lib"
    expect_the_example_works
    expect_shared_report 'tally, extension' -L"$(ask 'tally.library_dir()')"
}

# In a build folder of its own, since make distcheck may be running beside this.
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
[ ! -e "$TALLY_SOURCE/.git" ] || (cd "$work" && "$TALLY_SOURCE/configure" -q FC=no 2>/dev/null && make -s dist) || exit
release=$(echo "$work"/tally-*.tar.gz)

run_cases a_wheel_carries_the_library a_git_url_builds_the_library a_packager_builds_against_an_install
