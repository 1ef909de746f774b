#!/bin/sh
# What configure chooses, and what make would then do.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/configure.sh"

# tool NAME COMMAND: puts a script on PATH.
tool() {
    mkdir -p tools
    printf '#!/bin/sh\n%s\n' "$2" >"tools/$1"
    chmod +x "tools/$1"
    PATH=$scratch/tools:$PATH
}

cross_build_takes_no_tool_of_this_machine() {
    need_plain_build
    tool board-linux-gnu-gcc "PATH='$PATH' exec $CC \"\$@\""
    for name in ar objcopy; do tool "board-linux-gnu-$name" "exec $(command -v "$name") \"\$@\""; done
    for name in gcc cc g++ gfortran mpicc ar objcopy; do tool "$name" "echo $name >>'$scratch/used'"; done
    unset CC
    configure --host=board-linux-gnu
    expect_status 0
    expect_err 'no working Fortran compiler.*gfortran-board-linux-gnu'
    expect_equal "$(setting CC) $(setting AR)" 'board-linux-gnu-gcc board-linux-gnu-ar'
    expect_equal "$(setting FC)$(setting MPICC)$(setting CXX)" ''
    expect_empty used
}

missing_cross_compiler_is_an_error() {
    unset CC
    configure --host=board-linux-gnu
    expect_failure
    expect_err 'install gcc-board-linux-gnu'
}

make_builds_no_test_and_no_warning_stops_it() {
    need_plain_build
    configure
    run_ok make -n
    expect_out 'src/os/kernel\.c'
    expect_no_out 'ctests|-Werror'
}

missing_libpfm_is_named_with_its_package() {
    need_plain_build
    configure ac_cv_header_perfmon_pfmlib_h=no
    expect_failure
    expect_err 'libpfm4 is missing: install libpfm4-dev'
}

wrong_switches_are_refused() {
    configure --with-components=cuda
    expect_failure
    expect_err "no component 'cuda': choose from .*vmware"
    configure --with-static-lib=no --disable-shared
    expect_failure
    expect_err 'both libraries'
}

run_cases cross_build_takes_no_tool_of_this_machine missing_cross_compiler_is_an_error \
    make_builds_no_test_and_no_warning_stops_it missing_libpfm_is_named_with_its_package \
    wrong_switches_are_refused
