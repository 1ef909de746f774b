/* Seeded sequences of the low-level calls, while counters are taken and given back, the thread moves and overflow is
 * throttled, against a model of what happened. Every number is exact, or marked, or an error; and nothing is marked or
 * refused without a cause. TALLY_SEED chooses other sequences. */
#include <signal.h>
#include <stdlib.h>

#include "sim/kernel/scheduler.h"
#include "sim/support/measure.h"

enum { SETS = 25, STEPS = 60, MOST_EVENTS = 12, CLOCK_RATE = -1, IDLE_NS = 5000 };

static const struct event {
    const char *name;
    int rate;
} pool[MOST_EVENTS] = {{"PAPI_TOT_INS", 1000},      {"perf::TASK-CLOCK", CLOCK_RATE}, {FAULTS, SIM_FAULTS},
                       {"r0124", SIM_OTHER_EVENTS}, {"r0224", SIM_OTHER_EVENTS},      {"r0324", SIM_OTHER_EVENTS},
                       {"r0424", SIM_OTHER_EVENTS}, {"r0524", SIM_OTHER_EVENTS},      {"r0624", SIM_OTHER_EVENTS},
                       {"r0724", SIM_OTHER_EVENTS}, {"r0824", SIM_OTHER_EVENTS},      {"r0924", SIM_OTHER_EVENTS}};

static struct model {
    int set, count;
    const struct event *events[MOST_EVENTS];
    long long truth[MOST_EVENTS], written[MOST_EVENTS];
    bool running, multiplexed, inherited, has_values;
    bool was_crowded; /* since the start */
    long throttles_at_start;
} model;

static unsigned seed = 13;
static int cpus, exact, marked, refused;

static int roll(int sides)
{
    return rand_r(&seed) / 16 % sides;
}

static void ignore(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

static void zero(void)
{
    for (int i = 0; i < MOST_EVENTS; i++)
        model.truth[i] = model.written[i] = 0;
}

static void add(void)
{
    const struct event *event = &pool[roll(model.multiplexed || roll(2) ? MOST_EVENTS : 4)];

    for (int i = 0; i < model.count; i++)
        if (model.events[i] == event)
            return;
    int status = PAPI_add_named_event(model.set, event->name);
    CHECK(status == PAPI_OK || status == (model.running ? PAPI_EISRUN : PAPI_ECNFLCT));
    if (status != PAPI_OK)
        return;
    model.events[model.count++] = event;
    model.has_values = false;
    if (event == pool && !model.multiplexed && !model.inherited && roll(2))
        CHECK(PAPI_overflow(model.set, PAPI_TOT_INS, 300000, 0, ignore) == PAPI_OK || sim.counters_held);
}

static void start(void)
{
    int status = PAPI_start(model.set);

    CHECK(status == PAPI_OK || (status == PAPI_ECNFLCT && sim.counters_held));
    model.running = model.has_values = status == PAPI_OK;
    model.was_crowded = sim.counters_held;
    model.throttles_at_start = sim_scheduler.throttles;
    zero();
}

static void work(void)
{
    long long user = 1000LL * roll(roll(2) ? 6000 : 50), kernel = 1000LL * roll(2) * roll(2000);
    sigset_t all, before;

    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    pthread_sigmask(roll(3) ? SIG_UNBLOCK : SIG_BLOCK, &all, &before);
    sim_work(user);
    sim_kernel_work(kernel);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    for (int i = 0; i < model.count && model.running; i++)
        model.truth[i] += model.events[i]->rate == CLOCK_RATE ? user + kernel : user / 1000 * model.events[i]->rate;
}

static bool succeeded(int status)
{
    CHECK(status == PAPI_OK || (status == PAPI_ECLOST && model.was_crowded));
    refused += status != PAPI_OK;
    return status == PAPI_OK;
}

/* Inherited groups of two kinds of core cannot be read at one instant, which hides a loss of a few microseconds. */
static long long unseen_loss(void)
{
    return model.inherited && cpus > 2 && model.was_crowded ? IDLE_NS : 0;
}

/* The library's own calls take a few nanoseconds, which a clock sees, and in which counters may rotate. */
static void judge(const long long *values, const double *coverage)
{
    bool has_cause = model.multiplexed || model.was_crowded || sim_scheduler.throttles != model.throttles_at_start;

    for (int i = 0; i < model.count; i++) {
        long long slack = model.events[i]->rate == CLOCK_RATE    ? IDLE_NS
                          : model.multiplexed || model.inherited ? 100
                                                                 : 0;

        slack += unseen_loss();
        CHECK(coverage[i] == 1 || has_cause);
        if (coverage[i] == 1)
            CHECK_RANGE(values[i] - model.written[i], model.truth[i] - slack, model.truth[i] + slack);
        CHECK(values[i] >= model.written[i]);
        exact += coverage[i] == 1;
        marked += coverage[i] < 1;
    }
}

static void check_raw(void)
{
    PAPIX_reading_t readings[MOST_EVENTS] = {{.size = sizeof *readings}};

    CHECK_OK(PAPIX_read_raw(model.set, readings));
    for (int i = 0; i < model.count; i++) {
        bool is_whole = !readings[i].flags && readings[i].running_ns == readings[i].wanted_ns;

        CHECK(readings[i].running_ns <= readings[i].wanted_ns);
        CHECK_RANGE(readings[i].count, is_whole ? model.truth[i] - unseen_loss() : 0,
                    model.truth[i] + (model.events[i]->rate == CLOCK_RATE ? IDLE_NS : 0));
    }
}

static void read_or_stop(bool stops)
{
    long long values[MOST_EVENTS];
    double coverage[MOST_EVENTS];
    bool has_values = succeeded(stops ? PAPI_stop(model.set, values) : PAPI_read(model.set, values));

    model.running &= !stops;
    CHECK_OK(PAPIX_read_coverage(model.set, coverage));
    if (has_values)
        judge(values, coverage);
    check_raw();
}

static void accum(void)
{
    long long values[MOST_EVENTS] = {0};
    double coverage[MOST_EVENTS];

    CHECK_OK(PAPIX_read_coverage(model.set, coverage));
    if (!succeeded(PAPI_accum(model.set, values)))
        return;
    judge(values, coverage);
    zero();
}

static void reset_or_write(bool writes)
{
    long long values[MOST_EVENTS];

    for (int i = 0; i < MOST_EVENTS; i++)
        values[i] = writes ? roll(1000000) : 0;
    if (!succeeded(writes ? PAPI_write(model.set, values) : PAPI_reset(model.set)))
        return;
    zero();
    for (int i = 0; i < MOST_EVENTS; i++)
        model.written[i] = values[i];
}

static void step(void)
{
    int choice = roll(16);

    if (choice < 5)
        work();
    else if (choice == 5)
        model.was_crowded |= (sim.counters_held = roll(2) ? 0 : 3 + roll(6)) > 0;
    else if (choice == 6)
        sim.cpu = roll(cpus);
    else if (choice == 7 || model.count == 0 || (!model.running && choice < 11))
        add();
    else if (!model.running && (choice < 15 || !model.has_values))
        start();
    else if (choice < 11 || !model.running)
        read_or_stop(false);
    else if (choice < 14)
        accum();
    else if (choice == 14)
        reset_or_write(roll(2));
    else
        read_or_stop(true);
}

static void run_on(const char *machine, int cpu_count, bool user_reads)
{
    sim_boot(machine);
    if (user_reads && !sim_allow_user_reads())
        skip("rdpmc cannot be scripted here");
    setenv("PAPI_VERBOSE", "0", 1);
    const char *choice = getenv("TALLY_SEED");
    seed += choice ? 10 * (unsigned)strtoul(choice, NULL, 10) : 0;
    cpus = cpu_count;
    for (int round = 0; round < SETS; round++) {
        sim.counters_held = 0;
        sim_scheduler.samples_per_tick = roll(2) ? 0 : 3;
        sim_scheduler.throttles_alone = roll(2);
        model = (struct model){.set = empty_set(), .multiplexed = roll(3) == 0, .inherited = roll(6) == 0};
        CHECK_OK(model.multiplexed ? multiplex(model.set) : PAPI_OK);
        CHECK_OK(model.inherited ? inherit_all(model.set) : PAPI_OK);
        for (int events = roll(model.multiplexed ? 30 : 8); events > 0; events--)
            add();
        for (int i = 0; i < STEPS; i++)
            step();
        if (model.running)
            read_or_stop(true);
        CHECK_OK(PAPI_cleanup_eventset(model.set));
    }
    CHECK(exact > 100 && marked > 20 && refused > 0);
}

static void by_system_calls(void)
{
    run_on("unknown-cpu", 2, false);
}

static void from_the_pages(void)
{
    seed++;
    run_on("unknown-cpu", 2, true);
}

static void from_pages_without_times(void)
{
    seed += 2;
    sim_scheduler.pages_lack_times = true;
    run_on("unknown-cpu", 2, true);
}

static void with_fast_starts(void)
{
    seed += 3;
    setenv("PAPI_FAST_START", "1", 1);
    run_on("unknown-cpu", 2, true);
}

static void on_two_kinds_of_core(void)
{
    seed += 4;
    run_on("alder-lake", 16, true);
}

static void on_an_old_kernel(void)
{
    seed += 5;
    run_on("westmere-ex", 2, false);
}

TEST_MAIN(CASE(by_system_calls), CASE(from_the_pages), CASE(from_pages_without_times), CASE(with_fast_starts),
          CASE(on_two_kinds_of_core), CASE(on_an_old_kernel))
