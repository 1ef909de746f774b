/* Time passes: groups are placed on counters, count, overflow and rotate. */
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sim/kernel/state.h"

enum { MAX_SIGNALS = 64 };

/* A stretch of one task's time on sim.cpu. */
struct slice {
    pid_t tid;
    enum { IDLE, USER, KERNEL } mode;
    uint64_t ns;
};

struct pending_signals {
    int count;
    struct {
        pid_t tid;
        int number, fd;
    } list[MAX_SIGNALS];
};

static uint64_t now;

bool sim_take_counter(struct counter_use *use, const struct sim_event *event)
{
    unsigned fixed = 1U << event->fixed;

    if (!event->pmu->counters || event->fixed == FIXED_METRIC)
        return true;
    if (event->fixed != FIXED_NONE && !(use->fixed & fixed)) {
        use->fixed |= fixed;
        return true;
    }
    return event->fixed < FIXED_REFERENCE && ++use->general <= event->pmu->counters;
}

static const struct sim_pmu *pmu_of_group(const struct sim_event *leader)
{
    while (!leader->pmu->counters && leader->next_member)
        leader = leader->next_member;
    return leader->pmu;
}

/* Whether the group's time_enabled advances. */
static bool wants_to_run(const struct sim_event *leader, pid_t tid)
{
    if (!leader->enabled || leader->in_error)
        return false;
    if (leader->tid < 0)
        return !sim_hardware.offline[leader->cpu] || leader->pmu->kind == PMU_UNCORE;
    return sim_event_follows(leader, tid);
}

/* The CPU whose counters the group needs, or -1 if it cannot run where its task is. */
static int cpu_of_group(const struct sim_event *leader)
{
    const struct sim_pmu *pmu = pmu_of_group(leader);

    if (pmu->kind == PMU_UNCORE)
        return leader->cpu - leader->cpu % sim_hardware.cpus_per_socket;
    if (leader->tid < 0)
        return leader->cpu;
    bool allowed = (leader->cpu < 0 || leader->cpu == sim.cpu) && sim.cpu >= pmu->first_cpu && sim.cpu <= pmu->last_cpu;
    return allowed ? sim.cpu : -1;
}

static bool fits(const struct sim_event *leader)
{
    const struct sim_pmu *pmu = pmu_of_group(leader);
    struct counter_use use = {0};

    if (!pmu->counters)
        return true;
    if (pmu->kind != PMU_UNCORE)
        use = (struct counter_use){sim.counters_held, sim_setting(SIM_WATCHDOG) ? 1U << FIXED_CYCLES : 0};
    for (const struct sim_event *event = sim_events; event; event = event->next) {
        bool rival = event->leader->placed && event->pmu == pmu && cpu_of_group(event->leader) == cpu_of_group(leader);

        if (event->enabled && (rival || event->leader == leader) && !sim_take_counter(&use, event))
            return false;
    }
    return true;
}

static struct sim_event *next_in_turn(uint64_t after, bool pinned, pid_t tid)
{
    struct sim_event *next = NULL;

    for (struct sim_event *event = sim_events; event; event = event->next)
        if (event->leader == event && event->attr.pinned == pinned && event->turn > after &&
            (!next || event->turn < next->turn) && wants_to_run(event, tid) && cpu_of_group(event) >= 0)
            next = event;
    return next;
}

void sim_reschedule(void)
{
    for (struct sim_event *event = sim_events; event; event = event->next)
        event->waiting = false;
}

/* Gives whether a flexible group was left waiting. */
static bool place_groups(pid_t tid)
{
    bool crowded = false;

    for (struct sim_event *event = sim_events; event; event = event->next)
        event->placed = false;
    for (struct sim_event *group = next_in_turn(0, true, tid); group; group = next_in_turn(group->turn, true, tid)) {
        group->placed = fits(group);
        group->in_error = !group->placed;
    }
    for (struct sim_event *group = next_in_turn(0, false, tid); group; group = next_in_turn(group->turn, false, tid)) {
        group->placed = !group->waiting && fits(group);
        group->waiting = !group->placed;
        crowded |= group->waiting;
    }
    return crowded;
}

static uint64_t thousandths_per_ns(const struct sim_event *event, const struct slice *slice)
{
    if (!event->enabled || !event->leader->placed || slice->mode == IDLE)
        return 0;
    if (event->clock)
        return 1000;
    if (event->tid < 0 && event->cpu != sim.cpu)
        return 0;
    if (slice->mode == USER ? event->attr.exclude_user || event->kernel_only : event->attr.exclude_kernel)
        return 0;
    return (uint64_t)event->rate;
}

static void end_at_first_overflow(struct slice *slice)
{
    for (const struct sim_event *event = sim_events; event; event = event->next) {
        uint64_t rate = thousandths_per_ns(event, slice);

        if (!rate || !event->attr.sample_period)
            continue;
        uint64_t ns = (event->next_overflow - event->thousandths + rate - 1) / rate;
        if (ns < slice->ns)
            slice->ns = ns;
    }
}

static void count(struct sim_event *event, const struct slice *slice, struct pending_signals *signals)
{
    event->time_enabled += slice->ns;
    event->time_running += event->leader->placed ? slice->ns : 0;
    event->thousandths += thousandths_per_ns(event, slice) * slice->ns;
    for (; event->attr.sample_period && event->thousandths >= event->next_overflow;
         event->next_overflow += event->attr.sample_period * 1000)
        if (event->signal_number && signals->count < MAX_SIGNALS) {
            signals->list[signals->count].tid = event->signalled;
            signals->list[signals->count].number = event->signal_number;
            signals->list[signals->count++].fd = sim_descriptor_of(event);
        }
}

/* Runs the slice, after shortening it to end at the next rotation or overflow. */
static void run(struct slice *slice, struct pending_signals *signals)
{
    bool crowded = place_groups(slice->tid);
    uint64_t until_rotation = SIM_ROTATION_NS - now % SIM_ROTATION_NS;

    if (crowded && slice->ns > until_rotation)
        slice->ns = until_rotation;
    end_at_first_overflow(slice);
    for (struct sim_event *event = sim_events; event; event = event->next)
        if (event->enabled && wants_to_run(event->leader, slice->tid))
            count(event, slice, signals);
    now += slice->ns;
    struct sim_event *first = crowded && slice->ns == until_rotation ? next_in_turn(0, false, slice->tid) : NULL;
    if (first) {
        first->turn = sim_next_id();
        sim_reschedule();
        place_groups(slice->tid);
    }
    sim_update_pages();
}

void sim_tick(void)
{
    run(&(struct slice){sim_current_task(), IDLE, 1}, &(struct pending_signals){0});
}

/* Linux lets a thread forge the details of a signal only to itself. */
static void send_signal(pid_t tid, int number, int fd)
{
    siginfo_t info = {.si_signo = number, .si_code = POLL_IN};

    info.si_fd = fd;
    if (tid == sim_current_task())
        syscall(SYS_rt_tgsigqueueinfo, getpid(), tid, number, &info);
    else
        syscall(SYS_tgkill, getpid(), tid, number);
}

static void work(struct slice whole)
{
    while (whole.ns > 0) {
        struct slice slice = whole;
        struct pending_signals signals = {0};

        sim_lock();
        sim_reschedule();
        run(&slice, &signals);
        sim_unlock();
        whole.ns -= slice.ns;
        for (int i = 0; i < signals.count; i++)
            send_signal(signals.list[i].tid, signals.list[i].number, signals.list[i].fd);
    }
}

void sim_task_work(pid_t tid, long long instructions)
{
    work((struct slice){tid, USER, (uint64_t)instructions});
}

void sim_work(long long instructions)
{
    sim_task_work(sim_current_task(), instructions);
}

void sim_kernel_work(long long instructions)
{
    work((struct slice){sim_current_task(), KERNEL, (uint64_t)instructions});
}

void sim_uncore_work(const char *pmu, uint64_t config, int socket, long long events)
{
    sim_lock();
    sim_reschedule();
    sim_tick();
    for (struct sim_event *event = sim_events; event; event = event->next)
        if (event->enabled && event->leader->placed && strcmp(event->pmu->name, pmu) == 0 &&
            event->attr.config == config && event->cpu / sim_hardware.cpus_per_socket == socket)
            event->thousandths += (uint64_t)events * 1000;
    sim_unlock();
}
