/* Opens a request: encodes its natives, plans their groups and opens those at each place. */
#include "components/perf_common/groups.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "components/perf_common/descriptor.h"
#include "components/perf_common/refusal.h"
#include "os/kernel.h"

enum { ARM_LONG_COUNTER = 1, ARM_USER_READ = 2, ATTEMPTS_AT_A_GROUP = 32 };

struct builder {
    const struct opening *opening;
    const struct scope *scope;
    const struct native *natives;
    struct plan plan;
    struct perf_counters *set;
    bool plain;  /* one pinned group whose totals are the values */
    bool mapped; /* and the calling thread can read them in user space */
};

static void close_legs(struct leg *legs, int count, bool own_process)
{
    /* Members first: a closed leader would set them free to count. */
    while (count-- > 0) {
        const struct leg *leg = &legs[count];
        uint64_t id = 0;

        /* A forked child has no copy of the page, and may have mapped something else there. */
        if (leg->page && own_process)
            kernel_unmap(leg->page, 0);
        /* If the program closed the descriptor, the number is no longer ours. Asking changes nothing for a parent. */
        int error = leg->id ? kernel_ioctl(leg->fd, PERF_EVENT_IOC_ID, &id) : 0;
        if (error ? error != -EBADF && error != -ENOTTY : id == leg->id)
            kernel_close(leg->fd);
    }
}

void counters_close(struct counters *counters)
{
    struct perf_counters *set = perf_counters_of(counters);

    close_legs(set->legs, set->leg_count, set->process == getpid());
    free(set->conversions);
    free(set->groups);
    free(set->legs);
    free(set);
}

static struct encoding leg_encoding(const struct builder *builder, const struct planned_group *group, int leg)
{
    struct encoding encoding = group->legs[leg].encoding;
    struct perf_event_attr *attr = &encoding.attr;
    bool whole_process = builder->scope->granularity == PAPI_GRN_PROC;

    attr->read_format =
        PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING | PERF_FORMAT_ID | (builder->set->reads_singly ? 0 : PERF_FORMAT_GROUP);
    attr->inherit = builder->scope->inherit || whole_process;
    attr->inherit_thread = whole_process && !builder->scope->inherit;
    /* The leader gates its members, and speaks for them. */
    attr->disabled = leg == 0;
    attr->enable_on_exec = leg == 0 && builder->set->start_on_exec;
    attr->pinned = leg == 0 && builder->set->pinned;
    attr->exclusive = 0;
    for (int i = 0; leg == 0 && i < group->leg_count; i++) {
        attr->pinned |= group->legs[i].encoding.attr.pinned;
        attr->exclusive |= group->legs[i].encoding.attr.exclusive;
    }
#ifdef __aarch64__
    if (builder->mapped && !(attr->config1 & ARM_LONG_COUNTER))
        attr->config1 |= ARM_USER_READ;
#endif
    return encoding;
}

/* Gives the number of legs that opened; if that is not all, they are closed again and *error says why. */
static int open_legs(const struct builder *builder, const struct planned_group *planned, struct place place,
                     struct leg *legs, int *error)
{
    for (int i = 0; i < planned->leg_count; i++) {
        struct encoding encoding = leg_encoding(builder, planned, i);
        int fd = descriptor_open(&encoding, place, i ? legs[0].fd : -1);

        if (fd < 0) {
            *error = fd;
            close_legs(legs, i, true);
            return i;
        }
        legs[i] = (struct leg){.fd = fd};
        kernel_ioctl(fd, PERF_EVENT_IOC_ID, &legs[i].id);
    }
    return planned->leg_count;
}

/* Leaves *error as the kernel's, for the caller that can do without a place. */
static int open_group(const struct builder *builder, const struct planned_group *planned, struct place place,
                      struct leg *legs, int *error)
{
    /* If a thread starts another meanwhile, the kernel may swap their contexts, and then takes the leader for another
     * thread's. */
    int attempts = builder->set->reads_singly ? ATTEMPTS_AT_A_GROUP : 1, opened;

    do
        opened = open_legs(builder, planned, place, legs, error);
    while (opened > 0 && opened < planned->leg_count && *error == -EINVAL && --attempts > 0);
    if (opened == planned->leg_count)
        return PAPI_OK;

    /* EINVAL for a member may mean a bad event or a full group: the event by itself tells which. */
    struct encoding encoding = leg_encoding(builder, planned, opened);
    if (opened > 0 && (*error == -EINVAL || *error == -ENOSPC) && (*error = descriptor_try(&encoding, place)) == 0)
        return explain_conflict(planned->legs[opened].name, &encoding, place);
    return explain_refusal(planned->legs[opened].name, &encoding, place, *error);
}

static void add_taps(const struct builder *builder, const struct planned_group *planned, struct group *group,
                     bool *timed)
{
    bool is_one_kind = planned->legs[0].encoding.kind;

    for (int i = 0; i < planned->tap_count; i++) {
        const struct planned_tap *tap = &planned->taps[i];
        uint64_t period = builder->natives[tap->native].request->period;

        group->taps[i] =
            (struct tap){.native = tap->native, .leg = tap->leg, .adds_enabled = !is_one_kind || !timed[tap->native]};
        timed[tap->native] = true;
        if (tap->leg >= 0 && period) {
            group->legs[tap->leg].period = period;
            builder->set->has_periods = true;
        }
    }
}

/* Whether the group belongs at this place, and on which CPU. */
static bool locate(const struct encoding *leader, bool is_first_place, struct place *place)
{
    if (leader->cpu >= 0) {
        if (place->tid == -1 && !is_first_place)
            return false;
        place->cpu = leader->cpu;
    }
    return !leader->kind || place->cpu < 0 || cpu_list_has(leader->kind, place->cpu);
}

/* The kernel drops a process's counters at the exec of a set-uid program, and no read says so. No program starts
 * without a page fault, so one more counter tells. */
static int open_exec_witness(const struct builder *builder, pid_t tid, int *error)
{
    struct perf_counters *set = builder->set;
    struct planned_leg faults = {.encoding = descriptor_probe(PAPI_DOM_USER), .name = "perf::PAGE-FAULTS"};
    struct group group = {.legs = set->legs + set->leg_count, .leg_count = 1, .taps = set->taps, .is_witness = true};

    faults.encoding.attr.config = PERF_COUNT_SW_PAGE_FAULTS;
    int status = open_group(builder, &(struct planned_group){.legs = &faults, .leg_count = 1},
                            (struct place){.tid = tid, .cpu = -1}, group.legs, error);
    if (status == PAPI_OK) {
        set->groups[set->group_count++] = group;
        set->leg_count++;
    }
    return status;
}

static int open_place(const struct builder *builder, int index, int *error)
{
    struct perf_counters *set = builder->set;
    bool timed[MAX_NATIVES] = {false};

    for (int i = 0; i < builder->plan.count; i++) {
        const struct planned_group *planned = &builder->plan.groups[i];
        struct place place = builder->opening->places[index];
        struct group group = {.legs = set->legs + set->leg_count,
                              .leg_count = planned->leg_count,
                              .taps = set->taps + set->tap_count,
                              .tap_count = planned->tap_count};

        if (!locate(&planned->legs[0].encoding, index == 0, &place))
            continue;
        int status = open_group(builder, planned, place, group.legs, error);
        if (status != PAPI_OK)
            return status;
        add_taps(builder, planned, &group, timed);
        set->groups[set->group_count++] = group;
        set->leg_count += group.leg_count;
        set->tap_count += group.tap_count;
    }
    return set->start_on_exec ? open_exec_witness(builder, builder->opening->places[index].tid, error) : PAPI_OK;
}

static int open_places(const struct builder *builder)
{
    for (int i = 0; i < builder->opening->place_count; i++) {
        int error = 0, status = open_place(builder, i, &error);

        /* One thread of a process may exit at any time. */
        if (status != PAPI_OK && !(error == -ESRCH && builder->scope->granularity == PAPI_GRN_PROC))
            return status;
    }
    return PAPI_OK;
}

static int check_all_placed(const struct builder *builder)
{
    const struct perf_counters *set = builder->set;
    bool placed[MAX_NATIVES] = {false};

    for (int i = 0; i < set->tap_count; i++)
        placed[set->taps[i].native] = true;
    for (int native = 0; native < set->native_count; native++) {
        const struct encoding *encoding = &builder->natives[native].encodings[0];
        struct place place = builder->opening->places[0];

        if (placed[native])
            continue;
        if (builder->scope->granularity == PAPI_GRN_PROC && encoding->cpu < 0)
            return explain_refusal(set->conversions[native].name, encoding, place, -ESRCH);
        return fail(PAPI_ENOEVNT,
                    "%s cannot count on CPU %d, which is offline or another kind of core; choose a CPU from its PMU's "
                    "'cpus' in " PMU_FOLDER,
                    set->conversions[native].name, encoding->cpu >= 0 ? encoding->cpu : place.cpu);
    }
    return PAPI_OK;
}

/* A page that cannot be mapped, as past the limit on locked memory, only means that this set uses read(). */
static bool map_pages(struct perf_counters *set)
{
    for (int i = 0; i < set->leg_count; i++)
        if (kernel_map(set->legs[i].fd, 0, &set->legs[i].page) != 0 ||
            !(set->legs[i].page->capabilities & CAPABILITY_USER_READ))
            return false;
    for (int i = 0; i < set->tap_count; i++)
        set->taps[i].page = set->legs[set->taps[i].leg].page;
    return true;
}

static int route_signals(const struct perf_counters *set, const struct request *request)
{
    for (int i = 0; i < set->leg_count; i++) {
        int error =
            set->legs[i].period ? kernel_route_signal(set->legs[i].fd, request->signalled, request->signal_number) : 0;

        if (error)
            return fail(PAPI_ESYS, "the kernel cannot signal a thread on overflow (%s); use PAPI_OVERFLOW_FORCE_SW",
                        strerror(-error));
    }
    return PAPI_OK;
}

/* The kernel can accept a group that it will never schedule, for example when the NMI watchdog holds a counter. */
static int confirm_groups_run(const struct builder *builder, const struct planned_leg *newest)
{
    const struct perf_counters *set = builder->set;
    bool must_have_run = builder->plain;
    struct sample sample;
    int status = groups_switch(set, PERF_EVENT_IOC_ENABLE);

    for (int i = 0; i < set->group_count && status == PAPI_OK; i++) {
        status = group_sample(set, &set->groups[i], &sample);
        if (status == PAPI_OK && must_have_run && sample.enabled > 0 && sample.running == 0)
            status = PAPI_ECLOST;
    }
    int disabled = groups_switch(set, PERF_EVENT_IOC_DISABLE);
    if (status == PAPI_ECLOST)
        return explain_conflict(newest->name, &newest->encoding, builder->opening->places[0]);
    return status == PAPI_OK ? disabled : status;
}

static bool counts_calling_thread(const struct builder *builder)
{
    return builder->scope->granularity == PAPI_GRN_THR && builder->opening->places[0].tid == 0 &&
           !builder->scope->inherit;
}

static int build(struct builder *builder);

static int confirm_fit(const struct builder *builder)
{
    static const struct place here = {.tid = 0, .cpu = -1};
    const struct planned_leg *newest = NULL;

    for (int i = 0; i < builder->plan.count; i++)
        for (int leg = 0; leg < builder->plan.groups[i].leg_count; leg++)
            if (builder->plan.groups[i].legs[leg].encoding.family == FAMILY_CORE)
                newest = &builder->plan.groups[i].legs[leg];
    if (!newest || builder->scope->multiplex || builder->opening->request->trial)
        return PAPI_OK;
    if (counts_calling_thread(builder) || builder->opening->places[0].tid == -1)
        return confirm_groups_run(builder, newest);

    /* Another thread may be asleep, so this one stands in for it. */
    struct request request = *builder->opening->request;
    struct opening opening = {.request = &request, .places = &here, .place_count = 1};
    struct builder stand_in = {
        .opening = &opening, .scope = &request.scope, .natives = builder->natives, .plan = builder->plan};

    request.scope = (struct scope){.granularity = PAPI_GRN_THR, .cpu = -1};
    request.start_on_exec = false;
    int status = build(&stand_in);
    if (stand_in.set)
        counters_close(&stand_in.set->head);
    return status;
}

static int allocate(struct builder *builder)
{
    const struct request *request = builder->opening->request;
    size_t places = (size_t)builder->opening->place_count, witnesses = request->start_on_exec;
    size_t groups = (size_t)builder->plan.count + witnesses, legs = witnesses, taps = 0;

    for (int i = 0; i < builder->plan.count; i++) {
        legs += (size_t)builder->plan.groups[i].leg_count;
        taps += (size_t)builder->plan.groups[i].tap_count;
    }
    struct perf_counters *set = builder->set = calloc(1, sizeof *set + places * taps * sizeof *set->taps);
    if (!set)
        return fail_no_memory();
    set->process = getpid();
    set->multiplexed = builder->scope->multiplex;
    set->reads_singly = builder->scope->inherit || builder->scope->granularity == PAPI_GRN_PROC;
    /* A child's failure to get its counters would not show in the parent's read, but its times do. */
    set->pinned = !set->multiplexed && !set->reads_singly;
    set->start_on_exec = request->start_on_exec;
    set->native_count = request->count;
    set->conversions = calloc((size_t)request->count + 1, sizeof *set->conversions);
    set->groups = calloc(places * groups + 1, sizeof *set->groups);
    set->legs = calloc(places * legs + 1, sizeof *set->legs);
    return set->conversions && set->groups && set->legs ? PAPI_OK : fail_no_memory();
}

static void choose_route(struct builder *builder)
{
    struct perf_counters *set = builder->set;

    builder->plain =
        set->pinned && builder->plan.count == 1 && builder->opening->place_count == 1 && !set->start_on_exec;
    builder->mapped = ARCH_USER_READS && builder->opening->user_reads && counts_calling_thread(builder) &&
                      !builder->opening->request->trial;
    for (int i = 0; i < set->native_count; i++) {
        const struct native *native = &builder->natives[i];
        const struct encoding *encoding = &native->encodings[0];

        set->conversions[i] = (struct conversion){
            .name = native->request->name,
            .scale = native->unit.scale,
            .is_level = native->unit.is_level,
            .partial = native->partial,
            .always_counts = encoding->family == FAMILY_SOFTWARE && !native->partial,
            .spans_kinds = encoding->kind && !native->partial,
        };
        builder->plain &= native->count == 1 && !native->partial && !encoding->kind && native->unit.scale == 1 &&
                          !native->unit.is_level;
        builder->mapped &= encoding->family == FAMILY_CORE && !encoding->needs_read;
    }
    builder->mapped &= builder->plain;
}

static int build(struct builder *builder)
{
    int status = allocate(builder);
    struct perf_counters *set = builder->set;

    if (status != PAPI_OK)
        return status;
    choose_route(builder);
    status = open_places(builder);
    if (status == PAPI_OK)
        status = check_all_placed(builder);
    if (status == PAPI_OK)
        status = confirm_fit(builder);
    if (status == PAPI_OK)
        status = route_signals(set, builder->opening->request);
    if (status != PAPI_OK)
        return status;
    set->taps_end = set->taps + set->tap_count;
    set->head.never_warns = builder->plain;
    set->head.any_thread = builder->plain ? &plain_calls : &general_calls;
    set->head.own_thread = builder->mapped && map_pages(set) ? &mapped_calls : set->head.any_thread;
    return PAPI_OK;
}

int counters_open(const struct opening *opening, struct counters **counters)
{
    const struct request *request = opening->request;
    struct native *natives = calloc((size_t)request->count + 1, sizeof *natives);
    struct builder builder = {.opening = opening, .scope = &request->scope, .natives = natives};
    unsigned mark = files_mark();
    int status = PAPI_OK;

    if (!natives)
        return fail_no_memory();
    for (int i = 0; i < request->count && status == PAPI_OK; i++) {
        natives[i] = (struct native){.request = &request->natives[i], .unit.scale = 1};
        status = files_confirm(mark, opening->encode(&request->scope, &natives[i]));
        for (int k = 0; k < natives[i].count && request->natives[i].period; k++) {
            natives[i].encodings[k].attr.sample_period = request->natives[i].period;
            natives[i].encodings[k].attr.freq = 0;
        }
    }
    if (status == PAPI_OK)
        status = plan_groups(natives, request->count, request->scope.multiplex, &builder.plan);
    if (status == PAPI_OK)
        status = build(&builder);
    if (status == PAPI_OK)
        *counters = &builder.set->head;
    else if (builder.set)
        counters_close(&builder.set->head);
    plan_free(&builder.plan);
    for (int i = 0; i < request->count; i++)
        free(natives[i].encodings);
    free(natives);
    return status;
}
