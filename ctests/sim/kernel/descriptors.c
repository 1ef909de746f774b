/* ioctl, read and fcntl on an event's descriptor. */
#include <errno.h>
#include <string.h>

#include "sim/kernel/quirks.h"

static int enter(enum sim_call call, int fd, struct sim_event **event)
{
    int status = sim_enter(call);

    *event = sim_event_of(fd);
    return status == 0 && !*event ? -EBADF : status;
}

static int control(struct sim_event *event, unsigned long request, uint64_t *argument)
{
    sim.controls += request != PERF_EVENT_IOC_ID;
    if (request == PERF_EVENT_IOC_ENABLE || request == PERF_EVENT_IOC_DISABLE) {
        if (argument)
            sim_panic("a group enabled or disabled as a whole loses counts");
        if (!event->enabled)
            sim_unthrottle(event);
        event->enabled = request == PERF_EVENT_IOC_ENABLE && !event->cut_off;
        event->in_error &= !event->enabled;
        if (event->enabled)
            sim_reschedule();
    } else if (request == PERF_EVENT_IOC_PERIOD) {
        if (!event->attr.sample_period || !*argument || *argument >> 63)
            return -EINVAL;
        event->attr.sample_period = *argument;
        event->next_overflow = event->thousandths + *argument * 1000;
    } else if (request == PERF_EVENT_IOC_ID && !sim_hardware.old_kernel) {
        *argument = event->id;
    } else {
        return -ENOTTY;
    }
    sim_tick();
    return 0;
}

int kernel_ioctl(int fd, unsigned long request, void *argument)
{
    struct sim_event *event;
    int status = enter(SIM_IOCTL, fd, &event);

    if (status == 0)
        status = control(event, request, argument);
    sim_unlock();
    return status;
}

static size_t lay_out(const struct sim_event *event, uint64_t *words)
{
    uint64_t format = event->attr.read_format;
    size_t count = 1;

    if (format & PERF_FORMAT_GROUP)
        event = event->leader;
    words[0] = format & PERF_FORMAT_GROUP ? 0 : sim_count_read(event);
    if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
        words[count++] = event->time_enabled;
    if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
        words[count++] = event->time_running;
    for (; event; event = format & PERF_FORMAT_GROUP ? event->next_member : NULL) {
        if (format & PERF_FORMAT_GROUP) {
            words[0]++;
            words[count++] = sim_count_read(event);
        }
        if (format & PERF_FORMAT_ID)
            words[count++] = event->id;
    }
    return count * sizeof *words;
}

static ssize_t read_event(const struct sim_event *event, void *buffer, size_t size)
{
    static uint64_t words[3 + 2 * SIM_MAX_EVENTS];

    sim_tick();
    if (event->in_error)
        return 0;
    size_t length = lay_out(event, words);
    if (length > size)
        return -ENOSPC;
    memcpy(buffer, words, length);
    return (ssize_t)length;
}

ssize_t kernel_read(int fd, void *buffer, size_t size)
{
    struct sim_event *event;

    if (sim.work_per_read)
        sim_work(sim.work_per_read);
    ssize_t result = enter(SIM_READ, fd, &event);
    if (result == 0)
        result = read_event(event, buffer, size);
    sim_unlock();
    return result;
}

int kernel_route_signal(int fd, pid_t tid, int signal_number)
{
    struct sim_event *event;
    int status = enter(SIM_ROUTE, fd, &event);

    if (status == 0) {
        event->signalled = tid;
        event->signal_number = signal_number;
    }
    sim_unlock();
    return status;
}
