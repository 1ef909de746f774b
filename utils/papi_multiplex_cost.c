#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/banner.h"
#include "utils/common/events.h"
#include "utils/common/timing.h"

enum { MAX_EVENTS = 384, DEFAULT_EVENTS = 16, CALLS = 5 };
enum multiplexer { KERNEL, SOFTWARE, MULTIPLEXERS };

static const struct {
    enum timed_call call;
    const char *name, *path;
} calls[CALLS] = {
    {TIME_START_STOP, "PAPI_start() and PAPI_stop()", "papi_startstop.dat"},
    {TIME_READ, "PAPI_read()", "papi_read.dat"},
    {TIME_READ_TS, "PAPI_read_ts()", "papi_read_ts.dat"},
    {TIME_ACCUM, "PAPI_accum()", "papi_accum.dat"},
    {TIME_RESET, "PAPI_reset()", "papi_reset.dat"},
};

static int fewest = 1, most, iterations = 100000;
static bool skipped[MULTIPLEXERS];
static int events[MAX_EVENTS], event_count;
static struct summary costs[CALLS][MAX_EVENTS + 1][MULTIPLEXERS];

static const struct flag flags[] = {
    {'m', NULL, "MIN", "begin with a set of MIN events (1)", .number = &fewest, .min = 1, .max = MAX_EVENTS},
    {'x', NULL, "MAX", "end with a set of MAX events (those given, or up to 16)", .number = &most, .min = 1,
     .max = MAX_EVENTS},
    {'s', NULL, NULL, "skip the sets that ask for PAPI_MULTIPLEX_FORCE_SW", .given = &skipped[SOFTWARE]},
    {'k', NULL, NULL, "skip the sets that ask for the kernel's multiplexing", .given = &skipped[KERNEL]},
    {'t', NULL, "N", "make each call N times (100000)", .number = &iterations, .min = 1, .max = MAX_ITERATIONS},
    {0},
};

static const struct command command = {
    .name = "papi_multiplex_cost",
    .operands = "[EVENT...]",
    .summary = "Times the calls on multiplexed sets of more and more events.",
    .details = "Without events it takes the available presets and then software events. It prints its tables, and\n"
               "also writes them to five files named papi_*.dat in the current folder.",
    .flags = flags,
};

static void keep_event(int code)
{
    if (event_count < MAX_EVENTS)
        events[event_count++] = code;
}

static void choose_default_events(void)
{
    static const char *const software[] = {"perf::TASK-CLOCK", "perf::PAGE-FAULTS", "perf::CPU-CLOCK",
                                           "perf::MINOR-FAULTS", "perf::MAJOR-FAULTS"};

    notice_hardware_obstacle();
    for (int code = 0; next_defined(&code) && IS_PRESET(code);)
        if (event_fits(PAPI_NULL, code))
            keep_event(code);
    for (size_t i = 0; i < sizeof software / sizeof *software; i++)
        keep_event(event_named(software[i]));
}

static void choose_events(char *const *names, int count)
{
    for (int i = 0; i < count; i++)
        keep_event(event_named(names[i]));
    if (count == 0)
        choose_default_events();
    if (fewest > event_count)
        die("there are only %d events for a set of %d; name more", event_count, fewest);
    if (most > event_count)
        notice("there are only %d events, so the largest set has that many", event_count);
    if (most == 0)
        most = count > 0 || fewest > DEFAULT_EVENTS ? event_count : DEFAULT_EVENTS;
    most = most < event_count ? most : event_count;
}

static int multiplexed_set(enum multiplexer multiplexer)
{
    int set = set_of_events(NULL, 0);
    PAPI_option_t option = {.multiplex = {.eventset = set}};

    option.multiplex.flags = multiplexer == SOFTWARE ? PAPI_MULTIPLEX_FORCE_SW : PAPI_MULTIPLEX_DEFAULT;
    library_check(PAPI_set_opt(PAPI_MULTIPLEX, &option), "multiplex");
    return set;
}

static void measure(enum multiplexer multiplexer)
{
    long long *durations = allocated(calloc((size_t)iterations, sizeof *durations));
    int set = multiplexed_set(multiplexer);

    for (int size = 1; size <= most; size++) {
        library_check(PAPI_add_event(set, events[size - 1]), "add an event");
        for (int i = 0; i < CALLS && size >= fewest; i++) {
            progress("%d of %d events: %s", size, most, calls[i].name);
            time_call(calls[i].call, set, durations, iterations);
            costs[i][size][multiplexer] = summarise(durations, iterations);
        }
    }
    progress_clear();
    library_check(PAPI_cleanup_eventset(set), "empty the set");
    free(durations);
}

static void write_table(FILE *stream, int call)
{
    fprintf(stream,
            "###Multiplexed %s\n#number of events\tmin cycles\tmax cycles\tmean cycles\tstd deviation"
            "\tsw min cycles\tsw max cycles\tsw avg cycles\tsw std dev\n",
            calls[call].name);
    for (int size = fewest; size <= most; size++) {
        fprintf(stream, "%20d", size);
        for (int multiplexer = 0; multiplexer < MULTIPLEXERS; multiplexer++) {
            const struct summary *cost = &costs[call][size][multiplexer];

            if (skipped[multiplexer])
                fprintf(stream, "\t%10s\t%10s\t%10s\t%10s", "NaN", "NaN", "NaN", "NaN");
            else
                fprintf(stream, "\t%10lld\t%10lld\t%10f\t%10f", cost->min, cost->max, cost->mean, cost->deviation);
        }
        fputc('\n', stream);
    }
}

static bool save_table(int call)
{
    FILE *file = fopen(calls[call].path, "w");

    if (!file) {
        notice("cannot write %s: %s", calls[call].path, strerror(errno));
        return false;
    }
    write_table(file, call);

    bool complete = output_complete(file, calls[call].path);

    fclose(file);
    return complete;
}

int main(int argc, char **argv)
{
    int first = command_parse(&command, argc, argv);
    bool saved = true;

    if (skipped[KERNEL] && skipped[SOFTWARE])
        usage_error("-s with -k leaves nothing to measure");
    if (most && fewest > most)
        usage_error("-m %d is more than -x %d", fewest, most);
    if (argc - first > MAX_EVENTS)
        usage_error("a set holds at most %d events", MAX_EVENTS);
    library_start();
    choose_events(argv + first, argc - first);
    for (enum multiplexer multiplexer = KERNEL; multiplexer < MULTIPLEXERS; multiplexer++)
        if (!skipped[multiplexer])
            measure(multiplexer);
    for (int call = 0; call < CALLS; call++)
        saved = save_table(call) && saved;
    puts("The kernel multiplexes both kinds of set, so their costs should agree.");
    for (int call = 0; call < CALLS; call++) {
        putchar('\n');
        write_table(stdout, call);
    }
    return command_finish(saved ? 0 : 1);
}
