#include <stdlib.h>
#include <string.h>

#include "utils/common/banner.h"
#include "utils/common/events.h"
#include "utils/common/timing.h"

enum { MAX_BINS = 10000, BAR_WIDTH = 60, DEVIATIONS = 10 };

static bool distribution, percentiles, outliers;
static int bins = 100, iterations = 1000000;

static const struct flag flags[] = {
    {'b', NULL, "BINS", "give the distribution BINS bins (100)", .number = &bins, .min = 1, .max = MAX_BINS},
    {'d', NULL, NULL, "draw the distribution of the costs", .given = &distribution},
    {'p', NULL, NULL, "print the 25th, 50th, 75th and 99th percentiles", .given = &percentiles},
    {'s', NULL, NULL, "count the calls in each standard deviation above the mean", .given = &outliers},
    {'t', NULL, "N", "make each call N times (1000000)", .number = &iterations, .min = 1, .max = MAX_ITERATIONS},
    {0},
};

static const struct command command = {
    .name = "papi_cost",
    .operands = "[EVENT...]",
    .summary = "Times starting, stopping, reading, accumulating and resetting a set of events.",
    .details = "Without events it takes cycles and instructions, or two software events where those cannot count.",
    .flags = flags,
};

static int ascending(const void *left, const void *right)
{
    long long first = *(const long long *)left, second = *(const long long *)right;

    return (first > second) - (first < second);
}

static void print_percentiles(long long *durations)
{
    static const int ranks[] = {25, 50, 75, 99};

    qsort(durations, (size_t)iterations, sizeof *durations, ascending);
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++)
        printf("%d%% cycles   : %lld\n", ranks[i], durations[(long long)iterations * ranks[i] / 100]);
}

static void print_outliers(const long long *durations, const struct summary *cost)
{
    int counts[DEVIATIONS] = {0};

    for (int i = 0; i < iterations; i++) {
        double excess = (double)durations[i] - cost->mean;

        if (excess > 0 && excess < DEVIATIONS * cost->deviation)
            counts[(int)(excess / cost->deviation) % DEVIATIONS]++;
    }
    puts("\n              --------# Standard Deviations Above the Mean--------\n"
         "0-------1-------2-------3-------4-------5-------6-------7-------8-------9-----10");
    for (int i = 0; i < DEVIATIONS; i++)
        printf("  %d\t", counts[i]);
    puts("\n");
}

static void print_distribution(const long long *durations, const struct summary *cost)
{
    long long width = (cost->max - cost->min) / bins + 1;
    int counts[MAX_BINS] = {0};

    for (int i = 0; i < iterations; i++)
        counts[(durations[i] - cost->min) / width]++;
    puts("\nCost distribution profile\n");
    for (int bin = 0; cost->min + bin * width <= cost->max; bin++) {
        printf("%8lld:", cost->min + bin * width);
        for (long long star = 0; star * iterations < (long long)counts[bin] * BAR_WIDTH; star++)
            putchar('*');
        if (counts[bin])
            printf(" %d counts", counts[bin]);
        putchar('\n');
    }
}

static void measure(enum timed_call call, int set, const char *subject)
{
    long long *durations = allocated(calloc((size_t)iterations, sizeof *durations));

    time_call(call, set, durations, iterations);

    struct summary cost = summarise(durations, iterations);

    printf("Total cost for %s over %d iterations\n", subject, iterations);
    printf("min cycles   : %lld\nmax cycles   : %lld\nmean cycles  : %f\nstd deviation: %f\n", cost.min, cost.max,
           cost.mean, cost.deviation);
    if (percentiles)
        print_percentiles(durations);
    if (outliers)
        print_outliers(durations, &cost);
    if (distribution)
        print_distribution(durations, &cost);
    free(durations);
}

static void report(enum timed_call call, int set, const char *test, const char *name)
{
    char subject[PAPI_MAX_STR_LEN];

    snprintf(subject, sizeof subject, "%s (%d counters)", name, PAPI_num_events(set));
    printf("\nPerforming %s test...\n\n", test);
    measure(call, set, call == TIME_NOTHING ? name : subject);
}

static void report_calls(char *const *events, int count)
{
    int set = set_of_events(events, count);

    fputs("Cost of the calls that count", stdout);
    for (int i = 0; i < count; i++)
        printf(" %s", events[i]);
    puts(".\nThe cycles are those of PAPI_get_real_cyc.");
    report(TIME_NOTHING, set, "loop latency", "loop latency");
    report(TIME_START_STOP, set, "start/stop", "PAPI_start/stop");
    report(TIME_READ, set, "read", "PAPI_read");
    report(TIME_READ_TS, set, "read with timestamp", "PAPI_read_ts");
    report(TIME_ACCUM, set, "accum", "PAPI_accum");
    report(TIME_RESET, set, "reset", "PAPI_reset");
}

/* Times the first available event of either type, if there is one. */
static void report_derived(const char *type, const char *other_type, const char *title, const char *subject)
{
    PAPI_event_info_t info;

    for (int code = 0; next_defined(&code);) {
        describe_event(code, &info);
        if (info.count && (strcmp(info.derived, type) == 0 || strcmp(info.derived, other_type) == 0)) {
            printf("\nPerforming %s PAPI_read(%u counters)  test (%s)...\n", title, info.count, info.symbol);
            measure(TIME_READ, set_of_events((char *[]){info.symbol}, 1), subject);
            return;
        }
    }
}

static void report_defaults(void)
{
    static char *const hardware[] = {"PAPI_TOT_CYC", "PAPI_TOT_INS"};
    static char *const software[] = {"perf::TASK-CLOCK", "perf::PAGE-FAULTS"};
    int status = PAPI_query_event(PAPI_TOT_CYC);

    if (status == PAPI_OK)
        status = PAPI_query_event(PAPI_TOT_INS);
    if (status != PAPI_OK)
        library_notice(status, "using software events");
    report_calls(status == PAPI_OK ? hardware : software, 2);
    report_derived("DERIVED_POSTFIX", "DERIVED_INFIX", "DERIVED_POSTFIX", "PAPI_read (1 derived_postfix counter)");
    report_derived("DERIVED_ADD", "DERIVED_SUB", "DERIVED_[ADD|SUB]", "PAPI_read (1 derived_[add|sub] counter)");
}

int main(int argc, char **argv)
{
    int first = command_parse(&command, argc, argv);

    library_start();
    if (first < argc)
        report_calls(argv + first, argc - first);
    else
        report_defaults();
    return command_finish(0);
}
