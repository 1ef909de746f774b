/* The one sentence that goes under a top-down table. */
#include <math.h>
#include <stdio.h>

#include "metrics/metrics.h"

/* A limit below this share of the slots is not worth chasing; retiring above that one is the main use of the core. */
enum { SMALL_SHARE = 15, LARGE_SHARE = 60 };

struct limit {
    const char *metric;
    const char *whole; /* the share of level 1 that this is a part of, or NULL */
    const char *what;
    const char *group;
};

static const struct limit limits[] = {
    {"topdown_backend", NULL, "the back end, which waits for data or for execution units", "cache"},
    {"topdown_frontend", NULL, "the front end, which does not deliver instructions fast enough", "tlb"},
    {"topdown_bad_speculation", NULL, "bad speculation, which is work that is thrown away", "branch"},
    {"topdown_smt_contention", NULL, "the other thread of the core", "ipc"},
    {"stalled_backend", NULL, "the back end, which waits for data or for execution units", "cache"},
    {"stalled_frontend", NULL, "the front end, which does not deliver instructions fast enough", "tlb"},
    {"topdown_memory", "topdown_backend", "the back end, mostly waiting for memory", "memory"},
    {"topdown_resources", "topdown_backend", "the back end, mostly with its queues full", "cache"},
    {"topdown_core", "topdown_backend", "the back end, mostly waiting for execution units or earlier results", "flops"},
    {"topdown_fetch_latency", "topdown_frontend", "the front end, mostly waiting for instructions to arrive", "tlb"},
    {"topdown_fetch_bandwidth", "topdown_frontend", "the front end, mostly decoding too slowly", "branch"},
    {"topdown_mispredicts", "topdown_bad_speculation", "bad speculation, mostly on mispredicted branches", "branch"},
    {"topdown_machine_clears", "topdown_bad_speculation",
     "bad speculation, mostly machine clears, such as those of data that threads share", "cache"},
};

struct shares {
    const struct metric *bound;
    const struct metric_result *results;
    int count;
    const char *suffix; /* of one kind of core */
};

/* -1 if there is none. */
static double share_of(const struct shares *shares, const char *name)
{
    for (int i = 0; i < shares->count; i++) {
        struct span whole = span_of(shares->bound[i].name);

        if ((whole.start = span_after(whole, name)) && span_is(whole, shares->suffix) &&
            !isnan(shares->results[i].value))
            return shares->results[i].value;
    }
    return -1;
}

static bool judge(const struct shares *shares, char *text, size_t size)
{
    const struct limit *const end = limits + sizeof limits / sizeof *limits, *main_limit = NULL, *detail;
    double largest = -1, retiring = share_of(shares, "topdown_retiring");

    for (const struct limit *limit = limits; limit < end; limit++) {
        if (!limit->whole && share_of(shares, limit->metric) > largest) {
            largest = share_of(shares, limit->metric);
            main_limit = limit;
        }
    }
    bool in_slots = main_limit && span_after(span_of(main_limit->metric), "topdown");
    /* With a share missing, the largest of the others proves nothing. */
    if (!main_limit || share_of(shares, in_slots ? "topdown_backend" : "stalled_backend") < 0 ||
        share_of(shares, in_slots ? "topdown_frontend" : "stalled_frontend") < 0)
        return false;
    if (retiring >= LARGE_SHARE || largest < SMALL_SHARE) {
        snprintf(text, size,
                 "The core is kept busy, so the main limit is the number of instructions; look at the "
                 "group flops next.");
        return true;
    }
    detail = main_limit;
    for (const struct limit *part = limits; part < end; part++)
        if (part->whole && strcmp(part->whole, main_limit->metric) == 0 && share_of(shares, part->metric) > largest / 2)
            detail = part;
    snprintf(text, size, "The main limit is %s (%d%% of the %s); look at the group %s next.", detail->what,
             largest < 100 ? (int)(largest + 0.5) : 100, in_slots ? "slots" : "cycles", detail->group);
    return true;
}

bool metrics_verdict(const struct metric *bound, const struct metric_result *results, int count, char *text,
                     size_t size)
{
    static const char *const suffixes[] = {"", "_cpu_atom", "_cpu_lowpower"};

    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (judge(&(struct shares){bound, results, count, suffixes[i]}, text, size))
            return true;
    return false;
}
