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

struct sim_scheduler sim_scheduler;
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
    if (leader->cgroup)
        return leader->cgroup == sim_scheduler.cgroup && leader->cpu == sim.cpu;
    return leader->tid < 0 || sim_event_follows(leader, tid);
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

bool sim_can_run_here(const struct sim_event *leader)
{
    return cpu_of_group(leader) >= 0;
}

static bool fits(const struct sim_event *leader)
{
    const struct sim_pmu *pmu = pmu_of_group(leader);
    struct counter_use use = {0};

    if (!pmu->counters)
        return true;
    if (pmu->kind != PMU_UNCORE)
        use = (struct counter_use){sim.counters_held, sim_setting(SIM_WATCHDOG) ? 1U << FIXED_CYCLES : 0};
    for (struct sim_event *event = sim_events; event; event = event->next) {
        int general = use.general;
        bool rival = event->leader->placed && event->pmu == pmu && cpu_of_group(event->leader) == cpu_of_group(leader);

        if (event->enabled && (rival || event->leader == leader) && !sim_take_counter(&use, event))
            return false;
        if (event->leader == leader)
            event->counter = use.general > general ? use.general : 0;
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

/* Linux lets a thread forge the details of a signal only to itself. The spare argument changes a register each time,
 * as a program does that makes headway. */
static void send_signal(pid_t tid, int number, int fd, int code)
{
    static _Thread_local long sent;
    siginfo_t info = {.si_signo = number, .si_code = code};

    info.si_fd = fd;
    if (tid == sim_current_task())
        syscall(SYS_rt_tgsigqueueinfo, getpid(), tid, number, &info, ++sent);
    else
        syscall(SYS_tgkill, getpid(), tid, number);
}

/* The events of a CPU that goes offline are turned off for good, and their groups broken up. */
static void cut_off_offline_cpus(void)
{
    for (struct sim_event *event = sim_events; event; event = event->next)
        if (event->tid < 0 && event->pmu->kind != PMU_UNCORE && sim_hardware.offline[event->cpu]) {
            event->cut_off = true;
            event->enabled = false;
            event->leader = event;
            event->next_member = NULL;
        }
}

/* Since Linux 6.15 the owner is told, by the signal of its overflows. */
static void lose(struct sim_event *leader)
{
    leader->in_error = true;
    if (leader->signal_number && !sim_hardware.old_kernel)
        send_signal(leader->signalled, leader->signal_number, sim_descriptor_of(leader), POLL_ERR);
}

/* After a group that does not fit, Linux places no other on that PMU, however small. */
static void hold_back_later_groups(const struct sim_event *leader)
{
    for (struct sim_event *event = sim_events; event; event = event->next)
        if (event->leader == event && event->enabled && !event->attr.pinned && event->turn >= leader->turn &&
            pmu_of_group(event) == pmu_of_group(leader) && cpu_of_group(event) == cpu_of_group(leader))
            event->waiting = true;
}

/* Gives whether a flexible group was left waiting. */
static bool place_groups(pid_t tid)
{
    bool crowded = false;

    cut_off_offline_cpus();
    for (struct sim_event *event = sim_events; event; event = event->next)
        event->placed = false;
    for (struct sim_event *group = next_in_turn(0, true, tid); group; group = next_in_turn(group->turn, true, tid)) {
        group->placed = fits(group);
        if (!group->placed)
            lose(group);
    }
    for (struct sim_event *group = next_in_turn(0, false, tid); group; group = next_in_turn(group->turn, false, tid)) {
        group->placed = !group->waiting && fits(group);
        if (!group->placed && !group->waiting)
            hold_back_later_groups(group);
        crowded |= !group->placed;
    }
    return crowded;
}

/* Sends the first group of each crowded PMU to the back. */
static void rotate(pid_t tid)
{
    for (const struct sim_event *left = sim_events; left; left = left->next) {
        struct sim_event *first = NULL;

        for (struct sim_event *group = left->waiting ? next_in_turn(0, false, tid) : NULL; group;
             group = next_in_turn(group->turn, false, tid))
            if (pmu_of_group(group) == pmu_of_group(left) && cpu_of_group(group) == cpu_of_group(left)) {
                first = first ? first : group;
                group->waiting = false;
            }
        if (first)
            first->turn = sim_next_id();
    }
    sim_reschedule();
}

void sim_unthrottle(struct sim_event *leader)
{
    for (struct sim_event *event = leader; event; event = event->next_member)
        if (event->throttled) {
            event->throttled = false;
            event->interrupts = 0;
            if (event == leader || sim_scheduler.throttles_alone)
                sim_write_record(event, PERF_RECORD_UNTHROTTLE);
        }
}

/* Running time goes on meanwhile. */
static void throttle(struct sim_event *sampled)
{
    sim_scheduler.throttles++;
    for (struct sim_event *event = sampled->leader; event; event = event->next_member)
        event->throttled |= event == sampled || !sim_scheduler.throttles_alone;
    sim_write_record(sim_scheduler.throttles_alone ? sampled : sampled->leader, PERF_RECORD_THROTTLE);
}

static uint64_t thousandths_per_ns(const struct sim_event *event, const struct slice *slice)
{
    if (!event->enabled || !event->leader->placed || slice->mode == IDLE || event->throttled)
        return 0;
    if (sim.counters_backed && event->counter > sim.counters_backed)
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

static void count(struct sim_event *event, const struct slice *slice)
{
    event->time_enabled += slice->ns;
    event->time_running += event->leader->placed ? slice->ns : 0;
    event->thousandths += thousandths_per_ns(event, slice) * slice->ns;
}

static void overflow(struct sim_event *event, struct pending_signals *signals)
{
    for (; event->attr.sample_period && event->thousandths >= event->next_overflow;
         event->next_overflow += event->attr.sample_period * 1000) {
        sim_write_record(event, PERF_RECORD_SAMPLE);
        if (event->signal_number && signals->count < MAX_SIGNALS) {
            signals->list[signals->count].tid = event->signalled;
            signals->list[signals->count].number = event->signal_number;
            signals->list[signals->count++].fd = sim_descriptor_of(event);
        }
        if ((event->pmu->counters || event->clock) && ++event->interrupts == sim_scheduler.samples_per_tick)
            throttle(event);
    }
}

/* Runs the slice, after shortening it to end at the next tick that matters, or overflow. */
static void run(struct slice *slice, struct pending_signals *signals)
{
    bool crowded = place_groups(slice->tid);
    uint64_t until_tick = SIM_ROTATION_NS - now % SIM_ROTATION_NS;

    if ((crowded || sim_scheduler.samples_per_tick) && slice->ns > until_tick)
        slice->ns = until_tick;
    end_at_first_overflow(slice);
    for (struct sim_event *event = sim_events; event; event = event->next)
        if (event->enabled && wants_to_run(event->leader, slice->tid))
            count(event, slice);
    for (struct sim_event *event = sim_events; event; event = event->next)
        overflow(event, signals);
    now += slice->ns;
    for (struct sim_event *event = sim_events; event && slice->ns >= until_tick; event = event->next) {
        sim_unthrottle(event);
        event->interrupts = 0;
    }
    if (crowded && slice->ns == until_tick) {
        rotate(slice->tid);
        place_groups(slice->tid);
    }
    sim_update_pages();
}

long long kernel_clock_ns(void)
{
    sim_lock();
    long long ns = (long long)now;
    sim_unlock();
    return ns;
}

void sim_tick(void)
{
    run(&(struct slice){sim_current_task(), IDLE, 1}, &(struct pending_signals){0});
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
            send_signal(signals.list[i].tid, signals.list[i].number, signals.list[i].fd, POLL_IN);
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

void kernel_run(void (*real_work)(void))
{
    (void)real_work;
    sim_work(100);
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
