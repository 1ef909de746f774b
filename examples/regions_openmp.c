/* Regions in an OpenMP program: each thread marks its own share of the loop.
 *
 *     cc -O2 -fopenmp regions_openmp.c -lpapi -o regions_openmp
 *     OMP_NUM_THREADS=4 ./regions_openmp && papi_report */
#include <stdio.h>

#include <papi.h>

enum { SIDE = 1000, STEPS = 50 };

static double grids[2][SIDE][SIDE];

static void sweep(double (*to)[SIDE], double (*from)[SIDE])
{
#pragma omp parallel
    {
        PAPI_hl_region_begin("sweep");
        /* With nowait, the wait for the slowest thread falls outside the region, and the imbalance shows. */
#pragma omp for nowait
        for (int row = 1; row < SIDE - 1; row++)
            for (int i = 1; i < SIDE - 1; i++)
                to[row][i] = (from[row - 1][i] + from[row + 1][i] + from[row][i - 1] + from[row][i + 1]) / 4;
        PAPI_hl_region_end("sweep");
    }
}

int main(void)
{
    PAPI_hl_region_begin("fill");
    for (int row = 0; row < SIDE; row++)
        for (int i = 0; i < SIDE; i++)
            grids[0][row][i] = grids[1][row][i] = row == 0 ? 100 : 20;
    PAPI_hl_region_end("fill");

    PAPI_hl_region_begin("solve");
    for (int step = 0; step < STEPS; step++)
        sweep(grids[(step + 1) % 2], grids[step % 2]);
    PAPI_hl_region_end("solve");

    printf("Next to the hot edge it is %.1f degrees\n", grids[STEPS % 2][1][SIDE / 2]);
    return 0;
}
