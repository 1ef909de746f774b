/* Regions in an MPI program. The higher ranks get more work on purpose, which papi_report shows as imbalance.
 *
 *     mpicc -O2 regions_mpi.c -lpapi -o regions_mpi
 *     mpirun -np 4 ./regions_mpi && papi_report */
#include <stdio.h>

#include <mpi.h>
#include <papi.h>

enum { STEPS = 5, SLICES = 2000000 };

static double estimate_pi(int slices)
{
    double sum = 0;

    for (int i = 0; i < slices; i++) {
        double x = (i + 0.5) / slices;

        sum += 4 / (1 + x * x);
    }
    return sum / slices;
}

int main(int argc, char **argv)
{
    double own, sum = 0;
    int rank, ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int step = 0; step < STEPS; step++) {
        PAPI_hl_region_begin("step");

        PAPI_hl_region_begin("compute");
        own = estimate_pi(SLICES * (1 + rank % 4) + step);
        PAPI_hl_region_end("compute");

        PAPI_hl_region_begin("reduce");
        MPI_Allreduce(&own, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
        PAPI_hl_region_end("reduce");

        PAPI_hl_region_end("step");
    }
    if (rank == 0)
        printf("Pi is about %.12f\n", sum / ranks);
    MPI_Finalize();
    return 0;
}
