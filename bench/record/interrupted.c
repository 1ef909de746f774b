/* Prints the share of its time, in percent, that short interruptions take from it. It watches the clock for gaps, since
 * on a shared machine the time of a fixed job varies by more than a sampler costs. Long gaps are other programs'. */
#include <stdio.h>
#include <string.h>

#include "os/clock.h"

enum { SHORTEST_GAP_NS = 1000, LONGEST_GAP_NS = 200000, RUNNING_NS = 400000000 };

int main(void)
{
    /* More stack than either sampler copies. */
    char frame[64 * 1024];
    long long running = 0, interrupted = 0, last = clock_nanoseconds(CLOCK_MONOTONIC);

    explicit_bzero(frame, sizeof frame);
    while (running < RUNNING_NS) {
        long long gap = clock_nanoseconds(CLOCK_MONOTONIC) - last;

        last += gap;
        if (gap < SHORTEST_GAP_NS)
            running += gap;
        else if (gap < LONGEST_GAP_NS)
            interrupted += gap;
    }
    printf("%.2f\n", 100.0 * (double)interrupted / (double)running);
    return 0;
}
