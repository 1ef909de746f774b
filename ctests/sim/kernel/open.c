/* perf_event_open and close: the checks, in the kernel's order, and the table of descriptors. */
#include <errno.h>
#include <string.h>

#include "sim/kernel/quirks.h"

enum { OLD_ATTR_SIZE = 64, ALL_FORMATS = 15 };

struct sim_event *sim_events;
static struct sim_event table[SIM_MAX_EVENTS];

struct sim_event *sim_event_of(int fd)
{
    bool valid = fd >= SIM_FIRST_FD && fd < SIM_FIRST_FD + SIM_MAX_EVENTS && table[fd - SIM_FIRST_FD].has_descriptor;

    return valid ? &table[fd - SIM_FIRST_FD] : NULL;
}

int sim_descriptor_of(const struct sim_event *event)
{
    return SIM_FIRST_FD + (int)(event - table);
}

const struct perf_event_attr *sim_open_event(int nth)
{
    const struct sim_event *event = sim_events;

    while (event && nth--)
        event = event->next;
    return event ? &event->attr : NULL;
}

static int check_for_old_kernel(struct perf_event_attr *attr, unsigned long flags)
{
    if (flags)
        return -EINVAL;
    if (attr->size > OLD_ATTR_SIZE) {
        attr->size = OLD_ATTR_SIZE;
        return -E2BIG;
    }
    if (attr->precise_ip || attr->sample_id_all || attr->exclude_host || attr->exclude_guest || attr->remove_on_exec ||
        attr->inherit_thread)
        return -EINVAL;
    return attr->inherit && (attr->read_format & PERF_FORMAT_GROUP) ? -EINVAL : 0;
}

static int check_attr(struct perf_event_attr *attr, unsigned long flags)
{
    int status = sim_hardware.old_kernel ? check_for_old_kernel(attr, flags) : 0;

    if (status < 0)
        return status;
    if ((flags & ~(PERF_FLAG_FD_CLOEXEC | PERF_FLAG_PID_CGROUP)) || attr->reserved_1 || attr->read_format > ALL_FORMATS)
        return -EINVAL;
    /* The levels above 2 are Debian's and Ubuntu's, and take no notice of CAP_PERFMON. */
    long long paranoid = sim_setting(SIM_PARANOID);
    if (paranoid > 2 ? !sim.sys_admin : paranoid == 2 && !attr->exclude_kernel && !sim_hardware.perfmon)
        return -EACCES;
    return attr->sample_period >> 63 || (attr->inherit_thread && !attr->inherit) ? -EINVAL : 0;
}

static int check_target(struct sim_event *event)
{
    int status = event->tid < 0 ? 0 : sim_check_task(event->tid);

    if (status < 0)
        return status;
    if (event->cpu < -1 || event->cpu >= sim_hardware.cpus || (event->cpu < 0 && event->tid < 0))
        return -EINVAL;
    status = sim_decode(event);
    if (status < 0 || event->tid >= 0)
        return status;
    if (!sim_hardware.perfmon && sim_setting(SIM_PARANOID) > 0)
        return -EACCES;
    return sim_hardware.offline[event->cpu] ? -ENODEV : 0;
}

static bool is_power9_cache_event(const struct sim_event *event)
{
    unsigned unit = event->attr.config >> 12 & 0xf;

    return sim_design == SIM_POWER9 && event->attr.type == PERF_TYPE_RAW && unit >= 6 && unit <= 9;
}

static bool is_on_pmc4(const struct sim_event *event)
{
    return is_power9_cache_event(event) && (event->attr.config >> 16 & 0xf) == 4;
}

static bool lacks_pmc4(const struct sim_event *event, const struct sim_event *member)
{
    while (member && !is_on_pmc4(member))
        member = member->next_member;
    return is_power9_cache_event(event) && !is_on_pmc4(event) && !member;
}

/* Arm leaves out a leader that nothing will enable. */
static bool is_reckoned(const struct sim_event *member)
{
    return member->pmu->kind != PMU_ARM || member->enabled || member->attr.enable_on_exec;
}

/* A group is tried on an empty PMU: counters that others hold go unnoticed. */
static int check_group(const struct sim_event *event, const struct sim_event *leader)
{
    struct counter_use use = {0};

    if ((event->fixed == FIXED_METRIC && !(leader && leader->fixed == FIXED_SLOTS)) || lacks_pmc4(event, leader))
        return -EINVAL;
    if (!leader)
        return 0;
    if (leader->leader != leader || event->attr.pinned || event->attr.exclusive || event->tid != leader->tid ||
        event->cpu != leader->cpu || event->attr.inherit != leader->attr.inherit)
        return -EINVAL;
    if (!event->pmu->counters || sim_design == SIM_RISCV)
        return 0;
    for (const struct sim_event *member = leader; member; member = member->next_member)
        if (member->pmu->counters &&
            (member->pmu != event->pmu || (is_reckoned(member) && !sim_take_counter(&use, member))))
            return -EINVAL;
    return sim_take_counter(&use, event) ? 0 : -EINVAL;
}

static int install(const struct sim_event *draft, struct sim_event *leader)
{
    struct sim_event *event = table, **link = &sim_events;

    while (event->in_use)
        if (++event == table + SIM_MAX_EVENTS)
            return -ENFILE;
    *event = *draft;
    event->in_use = event->has_descriptor = true;
    event->enabled = !event->attr.disabled;
    event->turn = event->id = sim_next_id();
    event->next_overflow = event->attr.sample_period * 1000;
    event->leader = leader ? leader : event;
    while (*link)
        link = &(*link)->next;
    *link = event;
    while (leader && leader->next_member)
        leader = leader->next_member;
    if (leader)
        leader->next_member = event;
    sim.descriptors++;
    return sim_descriptor_of(event);
}

static int open_event(struct perf_event_attr *attr, pid_t tid, int cpu, int leader_fd, unsigned long flags)
{
    struct sim_event draft = {.tid = tid ? tid : sim_current_task(), .cpu = cpu}, *leader = sim_event_of(leader_fd);
    int status = sim.open_error ? -sim.open_error : check_attr(attr, flags);

    if (status < 0)
        return status;
    if (sim.descriptors >= sim.descriptor_limit)
        return -EMFILE;
    if (leader_fd != -1 && !leader)
        return -EBADF;
    if (flags & PERF_FLAG_PID_CGROUP) {
        draft.cgroup = tid;
        draft.tid = -1;
    }
    size_t size = attr->size ? attr->size : OLD_ATTR_SIZE;
    memcpy(&draft.attr, attr, size < sizeof *attr ? size : sizeof *attr);
    status = check_target(&draft);
    if (status == 0)
        status = check_group(&draft, leader);
    return status < 0 ? status : install(&draft, leader);
}

int kernel_open_event(struct perf_event_attr *attr, pid_t tid, int cpu, int leader, unsigned long flags)
{
    int result = sim_enter(SIM_OPEN);

    if (result == 0)
        result = open_event(attr, tid, cpu, leader, flags);
    sim.refused_opens += result < 0;
    sim_unlock();
    return result;
}

/* An event lives while it has a descriptor or a mapping. A leader's members live on as separate events. */
void sim_release(struct sim_event *event)
{
    if (event->has_descriptor || event->page)
        return;
    for (struct sim_event **link = &sim_events, *other; (other = *link);) {
        if (other->leader == event) {
            other->leader = other;
            other->next_member = NULL;
        } else if (other->next_member == event) {
            other->next_member = event->next_member;
        }
        if (other == event)
            *link = other->next;
        else
            link = &other->next;
    }
    event->in_use = false;
}

void kernel_close(int fd)
{
    sim_lock();
    struct sim_event *event = sim_event_of(fd);
    if (!event)
        sim_panic("close of %d, which is not open", fd);
    event->has_descriptor = false;
    sim.descriptors--;
    sim_release(event);
    sim_unlock();
}
