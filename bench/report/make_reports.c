/* make_reports FOLDER RANKS THREADS CALLS: reports in which each thread calls 50 regions, with three events. */
#include <stdio.h>
#include <stdlib.h>

enum { REGIONS = 50 };

static void write_thread(FILE *file, int rank, int thread, int calls)
{
    fprintf(file, "%s    \"%d\":{\n      \"regions\":{\n", thread ? ",\n" : "", thread);
    for (int entry = 0; entry < REGIONS * calls; entry++) {
        int nsec = 100000 + (entry * 7 + rank * 13 + thread * 17) % 9000;

        fprintf(
            file,
            "%s        \"%d\":{\"name\":\"region_%d\", \"parent_region_id\":\"%d\", \"cycles\":\"%d\", "
            "\"real_time_nsec\":\"%d\", \"perf::TASK-CLOCK\":\"%d\", \"PAPI_TOT_INS\":\"%d\", \"PAPI_TOT_CYC\":\"%d\"}",
            entry ? ",\n" : "", entry, entry % REGIONS, entry % 5 ? entry - entry % 5 : -1, 2 * nsec,
            entry % 5 ? nsec : 5 * nsec, nsec - 90, 5 * nsec, 3 * nsec);
    }
    fputs("\n      }\n    }", file);
}

int main(int argc, char **argv)
{
    int ranks, threads, calls;

    if (argc != 5)
        return 2;
    ranks = (int)strtol(argv[2], NULL, 10);
    threads = (int)strtol(argv[3], NULL, 10);
    calls = (int)strtol(argv[4], NULL, 10);
    for (int rank = 0; rank < ranks; rank++) {
        char path[4096];
        FILE *file;

        snprintf(path, sizeof path, "%s/rank_%06d.json", argv[1], rank);
        if (!(file = fopen(path, "w")))
            return 1;
        fputs("{\n  \"tally_format\":\"2\",\n  \"event_definitions\":{\"perf::TASK-CLOCK\":{}, \"PAPI_TOT_INS\":{}, "
              "\"PAPI_TOT_CYC\":{}},\n  \"threads\":{\n",
              file);
        for (int thread = 0; thread < threads; thread++)
            write_thread(file, rank, thread, calls);
        fputs("\n  }\n}\n", file);
        if (fclose(file) != 0)
            return 1;
    }
    return 0;
}
