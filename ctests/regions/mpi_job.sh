#!/bin/sh
# A real Open MPI job with OpenMP threads, which a scheduler ends half way.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

# shellcheck disable=SC2086
build() {
    need jq
    need_papi_report
    need_plain_build
    need mpirun
    need "$MPICC"
    mpirun --version 2>&1 | grep -q 'Open MPI' || skip "mpirun is not Open MPI's"
    echo '#include <omp.h>' | $MPICC -fopenmp -E - >/dev/null 2>&1 || skip "the compiler lacks OpenMP"
    cat >job.c <<'C'
#include <mpi.h>
#include <papi.h>
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    int rank, provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    /* The higher ranks have more to write than the first to die. */
    for (int i = 0; i < 20000 * rank; i++) {
        PAPI_hl_region_begin("setup");
        PAPI_hl_region_end("setup");
    }
    for (int step = 0; step < 6000; step++) {
        PAPI_hl_region_begin("step");
#pragma omp parallel num_threads(2)
        {
            PAPI_hl_region_begin("sweep");
            usleep(10000);
            PAPI_hl_region_end("sweep");
        }
        MPI_Barrier(MPI_COMM_WORLD);
        PAPI_hl_region_end("step");
        if (step == 5 && rank == 0)
            fclose(fopen("under_way", "w"));
    }
    return MPI_Finalize();
}
C
    run_ok $MPICC -fopenmp -I"$TALLY_SOURCE/src/include" job.c -o job $LDFLAGS -L"$TALLY_BUILD/lib" \
        -Wl,-rpath,"$TALLY_BUILD/lib" -lpapi $LIBRARY_LIBS
}

a_terminated_job_has_every_rank_in_its_report_and_trace() {
    build
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader
    PAPI_HL_TRACE=1 OMP_WAIT_POLICY=passive mpirun --oversubscribe -np 4 ./job >log 2>&1 &
    while [ ! -e under_way ] && kill -0 $!; do sleep 0.05; done
    kill -TERM $!
    wait $! || true
    find papi_hl_output -name 'rank_*' -exec cat {} + >all
    expect_equal "$(query '[.cut_short, (.threads | map(.trace | length > 5))]' all | uniq -c | xargs)" \
        '4 [SIGTERM,[true,true]]'
    run_ok papi_report --json
    expect_query '[.ranks, [.regions[] | select(.path != "setup") | [.path, .threads]]]' \
        '[4,[["step",4],["step/sweep",8]]]' "$out"
    run_ok papi_report --trace
    expect_query '[(.traceEvents? // .)[] | select(.name == "sweep") | [.pid, .tid]] | unique | length' 8 "$out"
}

run_cases a_terminated_job_has_every_rank_in_its_report_and_trace
