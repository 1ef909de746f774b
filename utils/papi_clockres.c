#include "papi.h"
#include "utils/common/command.h"
#include "utils/common/timing.h"

enum { STEPS = 100000 };

static const struct command command = {
    .name = "papi_clockres",
    .summary = "Measures the latency and the resolution of the library's timers, each in its own unit.",
};

static void measure(const char *name, long long (*timer)(void))
{
    static long long readings[STEPS + 1], steps[STEPS];
    int ticks = 0;

    for (int pass = 0; pass < 2; pass++) /* the first pass takes the page faults */
        for (int i = 0; i <= STEPS; i++)
            readings[i] = timer();
    for (int i = 0; i < STEPS; i++) {
        steps[i] = readings[i + 1] - readings[i];
        ticks += steps[i] != 0;
    }
    if (ticks == 0)
        die("%s did not advance in %d calls", name, STEPS);

    struct summary step = summarise(steps, STEPS);

    printf("%s: min %.3f  max %.3f \n", name, (double)step.min, (double)step.max);
    printf("                   average %.3f std %.3f\n", step.mean, step.deviation);
    /* A timer that advanced at every call is finer than its latency can show. */
    printf("%s : %7.3f   %c%7.3f\n", name, step.mean, ticks == STEPS ? '<' : ' ', step.mean * STEPS / ticks);
}

int main(int argc, char **argv)
{
    command_parse(&command, argc, argv);
    library_start();
    puts("Printing Clock latency and resolution.\n-----------------------------------------------");
    measure("PAPI_get_real_cyc", PAPI_get_real_cyc);
    measure("PAPI_get_real_usec", PAPI_get_real_usec);
    measure("PAPI_get_virt_cyc", PAPI_get_virt_cyc);
    measure("PAPI_get_virt_usec", PAPI_get_virt_usec);
    return command_finish(0);
}
