#!/bin/sh
# The programs of examples/, built and run as their comments say.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

# build COMPILER NAME [FLAG...]
# shellcheck disable=SC2086
build() {
    compiler=$1 name=$2
    shift 2
    need "$compiler"
    run_ok $compiler $CFLAGS "$@" -I"$TALLY_SOURCE/src/include" "$TALLY_SOURCE/examples/$name.c" -o "$name" \
        $LDFLAGS -L"$TALLY_BUILD/lib" -Wl,-rpath,"$TALLY_BUILD/lib" -lpapi -lpfm -ldl -lpthread
}

need_report_of_plain_build() {
    need jq
    need_papi_report
    need_plain_build
}

first_count_counts() {
    need_software_events
    build "$CC" first_count
    run_ok ./first_count
    expect_out '664579 primes'
    expect_out '[1-9][0-9]{5,}  (PAPI_TOT_INS|perf::TASK-CLOCK)'
}

openmp_threads_share_a_row() {
    need_report_of_plain_build
    need "$CC"
    echo '#include <omp.h>' | $CC -fopenmp -E - >/dev/null 2>&1 || skip "the compiler lacks OpenMP"
    build "$CC" regions_openmp -fopenmp
    run_ok env OMP_NUM_THREADS=4 ./regions_openmp
    run_ok papi_report --json
    expect_query '[.regions[] | [.path, .threads, .calls]]' '[["fill",1,1],["solve",1,1],["solve/sweep",4,200]]' "$out"
}

mpi_ranks_are_one_run() {
    need_report_of_plain_build
    need mpirun
    mpirun --version 2>&1 | grep -q 'Open MPI' || skip "mpirun is not Open MPI's"
    build "$MPICC" regions_mpi
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader
    for _ in 1 2; do run_ok mpirun --oversubscribe -np 4 ./regions_mpi; done
    expect_equal "$(count_files 'papi_hl_output/*') $(count_files 'papi_hl_output-pmix-*/rank_00000[0-3].json')" '4 4'
    run_ok papi_report --json papi_hl_output
    expect_query '[.ranks, .notes, [.regions[] | [.path, .threads]]]' '[4,[],[["step",4],["step/compute",4],["step/reduce",4]]]' "$out"
}

run_cases first_count_counts openmp_threads_share_a_row mpi_ranks_are_one_run
