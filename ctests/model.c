/* Random sequences of calls, against a model of what state each set must be in. */
#include <stdint.h>
#include <stdio.h>

#include "support/scenes.h"

enum { SETS = 3, EVENTS = 3, SEEDS = 8, STEPS = 1500, PAGES = 20 };

static const char *const names[EVENTS] = {FAULTS, "perf::TASK-CLOCK", "perf::MINOR-FAULTS"};

struct model {
    bool exists, bound, running, multiplexed;
    int count, events[EVENTS];
    bool overflows[EVENTS];
    long long least_faults; /* that the set must have counted */
};

static struct model models[SETS];
static uint32_t state;

static int below(int limit)
{
    state = state * 1664525 + 1013904223;
    return (int)((state >> 16) % (uint32_t)limit);
}

static int position(const struct model *model, int event)
{
    for (int i = 0; i < model->count; i++)
        if (model->events[i] == event)
            return i;
    return -1;
}

/* Checks the call's result against the first refusal that applies; true if it succeeded. */
static bool expect(const struct model *model, int result, int refusal)
{
    int expected = model->exists ? refusal : PAPI_ENOEVST;

    CHECK_EQ(result, expected);
    return expected == PAPI_OK;
}

static int unless_running(const struct model *model, int refusal)
{
    return model->running ? PAPI_EISRUN : refusal;
}

static int unless_unbound(const struct model *model, int refusal)
{
    return model->bound ? refusal : PAPI_ENOCMP;
}

static void ignore(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

static void create(void)
{
    int lowest = 0, handle = PAPI_NULL;

    while (lowest < SETS && models[lowest].exists)
        lowest++;
    if (lowest == SETS)
        return;
    CHECK_OK(PAPI_create_eventset(&handle));
    CHECK_EQ(handle, lowest);
    models[lowest] = (struct model){.exists = true};
}

static void change(int set, struct model *model)
{
    int event = below(EVENTS), at = position(model, event), threshold = below(2) * 2000000000;

    switch (below(8)) {
    case 0:
        if (expect(model, PAPI_destroy_eventset(&(int){set}),
                   unless_running(model, model->count ? PAPI_EINVAL : PAPI_OK)))
            *model = (struct model){0};
        break;
    case 1:
        if (expect(model, PAPI_cleanup_eventset(set), unless_running(model, PAPI_OK)))
            *model = (struct model){.exists = true};
        break;
    case 2:
        if (!expect(model, PAPI_remove_named_event(set, names[event]),
                    unless_running(model, at < 0 ? PAPI_EINVAL : PAPI_OK)))
            break;
        for (model->count--; at < model->count; at++)
            model->events[at] = model->events[at + 1];
        model->overflows[event] = false;
        break;
    case 3:
        model->multiplexed |= expect(model, PAPI_set_multiplex(set), unless_running(model, PAPI_OK));
        break;
    case 4:
        if (expect(model, PAPI_overflow(set, code_of(names[event]), threshold, 0, ignore),
                   unless_running(model, at < 0                                   ? PAPI_ENOEVNT
                                         : !threshold && !model->overflows[event] ? PAPI_EINVAL
                                                                                  : PAPI_OK)))
            model->overflows[event] = threshold;
        break;
    default:
        if (!expect(model, PAPI_add_named_event(set, names[event]),
                    unless_running(model, at < 0 ? PAPI_OK : PAPI_ECNFLCT)))
            break;
        model->events[model->count++] = event;
        model->bound = true;
        model->least_faults = event == 0 ? 0 : model->least_faults;
    }
}

static void count(int set, struct model *model)
{
    long long values[EVENTS] = {0}, least = model->least_faults;
    bool has_values = false;

    switch (below(6)) {
    case 0:
        has_values =
            expect(model, PAPI_stop(set, values), unless_unbound(model, model->running ? PAPI_OK : PAPI_ENOTRUN));
        model->running = false;
        break;
    case 1:
        has_values = expect(model, PAPI_read(set, values), unless_unbound(model, PAPI_OK));
        break;
    case 2:
        has_values = expect(model, PAPI_accum(set, values), unless_unbound(model, PAPI_OK));
        model->least_faults = 0;
        break;
    case 3:
        expect(model, PAPI_reset(set), unless_unbound(model, PAPI_OK));
        model->least_faults = 0;
        break;
    case 4:
        if (expect(model, PAPI_write(set, (long long[]){9000, 9000, 9000}), unless_unbound(model, PAPI_OK)))
            model->least_faults = 9000;
        break;
    default:
        if (expect(model, PAPI_start(set),
                   unless_running(model, unless_unbound(model, model->count ? PAPI_OK : PAPI_EINVAL)))) {
            model->running = true;
            model->least_faults = 0;
        }
    }
    if (has_values && position(model, 0) >= 0)
        CHECK_RANGE(values[position(model, 0)], least, least + 200LL * FEW_FAULTS);
}

static void check_state(int set, const struct model *model)
{
    int codes[EVENTS], listed = EVENTS, bits = 0;
    bool overflows = model->overflows[0] || model->overflows[1] || model->overflows[2];

    if (!expect(model, PAPI_state(set, &bits), PAPI_OK))
        return;
    CHECK_EQ(bits, (model->running ? PAPI_RUNNING : PAPI_STOPPED) | (model->multiplexed ? PAPI_MULTIPLEXING : 0) |
                       (overflows ? PAPI_OVERFLOWING : 0));
    CHECK_OK(PAPI_list_events(set, codes, &listed));
    CHECK_EQ(listed, model->count);
    for (int i = 0; i < listed; i++)
        CHECK_EQ(codes[i], code_of(names[model->events[i]]));
}

static void follows_the_model(void)
{
    need_event(FAULTS);
    int before = open_descriptors();

    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        state = seed;
        init_library();
        for (int step = 0; step < STEPS; step++) {
            int set = below(SETS), kind = below(10);

            if (kind == 0)
                create();
            else if (kind < 5)
                change(set, &models[set]);
            else
                count(set, &models[set]);
            touch_pages(PAGES);
            for (int i = 0; i < SETS; i++) {
                models[i].least_faults += models[i].running ? PAGES : 0;
                check_state(i, &models[i]);
            }
        }
        PAPI_shutdown();
        CHECK_EQ(open_descriptors(), before);
        for (int i = 0; i < SETS; i++)
            models[i] = (struct model){0};
    }
}

TEST_MAIN(CASE(follows_the_model))
