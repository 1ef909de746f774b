/* Seeded sequences of nested regions, while counters are taken and given back, against a model of what happened: every
 * number in the report is exact or marked. ctests/sim/random_use.c does the same for the low-level calls. */
#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/kernel/sim.h"
#include "support/scenes.h"

enum { RUNS = 6, STEPS = 150, NAMES = 60, DEEPEST = 3, OWN_INSTRUCTIONS = 5000 };

/* The child writes this, and its report at its exit. */
static struct truth {
    long long instructions[NAMES];
    bool was_crowded;
} * truth;

static int exact, marked;

static void run_regions(unsigned seed)
{
    int open[DEEPEST], depth = 0, begun = 0;
    char name[16];

    for (int step = 0; step < STEPS || depth > 0; step++) {
        int choice = step < STEPS ? rand_r(&seed) / 16 % 10 : 9;
        long long instructions = 1000LL * (rand_r(&seed) % 6000);

        if (choice < 4) {
            sim_work(instructions);
            for (int i = 0; i < depth; i++)
                truth->instructions[open[i]] += instructions;
        } else if (choice == 4) {
            sim.counters_held = truth->was_crowded && begun > 0 && seed % 3 == 0 ? 8 : 0;
            usleep(2000);
        } else if (choice < 8 && depth < DEEPEST && begun < NAMES) {
            snprintf(name, sizeof name, "%d", open[depth++] = begun++);
            PAPI_hl_region_begin(name);
        } else if (depth > 0) {
            snprintf(name, sizeof name, "%d", open[--depth]);
            PAPI_hl_region_end(name);
        }
    }
}

static bool is_marked(const json_t *thread, const char *id, const char *event)
{
    return json_object_get(json_object_get(json_object_get(thread, "coverage"), id), event) ||
           json_object_get(json_object_get(json_object_get(thread, "lower_bounds"), id), event);
}

static void check_report(const char *path, bool may_be_marked)
{
    json_t *report = json_load_file(path, 0, NULL), *entry;
    json_t *thread = json_object_get(json_object_get(report, "threads"), "0");
    const char *id;

    CHECK(json_object_size(json_object_get(thread, "regions")) > 10);
    json_object_foreach(json_object_get(thread, "regions"), id, entry)
    {
        long region = strtol(json_string_value(json_object_get(entry, "name")), NULL, 10);
        const char *value = json_string_value(json_object_get(entry, "r0124"));
        long long expected = truth->instructions[region] / 1000 * SIM_OTHER_EVENTS;

        CHECK(value);
        if (is_marked(thread, id, "r0124")) {
            CHECK(may_be_marked);
            marked++;
            continue;
        }
        /* The library's trials, when it opens a set again, are work too. */
        CHECK_RANGE(strtoll(value, NULL, 10), expected, expected + (may_be_marked ? OWN_INSTRUCTIONS : 0));
        exact++;
    }
    json_decref(report);
}

static void find_report(const char *folder, char *path, size_t size)
{
    glob_t found;

    snprintf(path, size, "%s/papi_hl_output/rank_*.json", folder);
    CHECK_OK(glob(path, 0, NULL, &found));
    snprintf(path, size, "%s", found.gl_pathv[0]);
    globfree(&found);
}

static void check_runs(const char *events, bool is_multiplexed)
{
    char folder[] = "/tmp/random_regions.XXXXXX", path[128];

    truth = mmap(NULL, sizeof *truth, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(truth != MAP_FAILED && mkdtemp(folder));
    setenv("PAPI_EVENTS", events, 1);
    setenv("PAPI_OUTPUT_DIRECTORY", folder, 1);
    capture_errors();
    for (unsigned run = 0; run < RUNS; run++) {
        *truth = (struct truth){.was_crowded = run > 1};
        fflush(NULL);
        pid_t child = fork();
        if (child == 0) {
            sim_boot("unknown-cpu");
            if (run % 2)
                sim_allow_user_reads();
            run_regions(run);
            exit(EXIT_SUCCESS);
        }
        check_child(child);
        find_report(folder, path, sizeof path);
        check_report(path, is_multiplexed || truth->was_crowded);
        CHECK_OK(remove(path));
        *strrchr(path, '/') = '\0';
        CHECK_OK(remove(path));
    }
    CHECK_OK(remove(folder));
    CHECK(exact > 20 && marked > 5);
}

static void with_events_that_fit(void)
{
    check_runs("PAPI_TOT_INS,r0124,perf::TASK-CLOCK", false);
}

static void with_events_that_take_turns(void)
{
    check_runs("r0124,r0224,r0324,r0424,r0524,r0624,r0724,r0824,r0924,r0a24", true);
}

TEST_MAIN(CASE(with_events_that_fit), CASE(with_events_that_take_turns))
