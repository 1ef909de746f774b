/* What the scripted kernel believes about perf_event, asked of the seam alone, so that a real kernel can disagree. */
#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "components/perf_common/pages.h"
#include "sim/contract/platform.h"

enum { TIMES = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING, FEW = 200, TOO_MANY = 40 };

struct timed_count {
    uint64_t count, enabled, running;
};

#define EVENT(kind, code, ...)                                                                                         \
    (&(struct perf_event_attr){.type = (kind), .config = (code), .exclude_kernel = 1, __VA_ARGS__})
#define FAULTS(...) EVENT(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, __VA_ARGS__)
#define INSTRUCTIONS(...) EVENT(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, __VA_ARGS__)

static int try_open(struct perf_event_attr *attr, int leader)
{
    return kernel_open_event(attr, 0, -1, leader, 0);
}

static int opened(int fd)
{
    CHECK_RANGE(fd, 0, INT_MAX);
    return fd;
}

static struct timed_count read_timed(int fd)
{
    struct timed_count sample;

    CHECK_EQ(kernel_read(fd, &sample, sizeof sample), sizeof sample);
    return sample;
}

static void unclaimed_events_give_enoent(void)
{
    CHECK_EQ(try_open(EVENT(9999, 0, .disabled = 1), -1), -ENOENT);
    CHECK_EQ(try_open(EVENT(PERF_TYPE_SOFTWARE, 9999, .disabled = 1), -1), -ENOENT);
}

static void hardware_events_give_enoent_without_a_pmu(void)
{
    CHECK_EQ(try_open(INSTRUCTIONS(.disabled = 1), -1), -ENOENT);
    CHECK_EQ(try_open(EVENT(PERF_TYPE_HW_CACHE, 0, .disabled = 1), -1), -ENOENT);
    CHECK_EQ(try_open(EVENT(PERF_TYPE_RAW, 0xc0, .disabled = 1), -1), -ENOENT);
}

static void bad_targets_are_refused(void)
{
    CHECK_EQ(kernel_open_event(FAULTS(.disabled = 1), 0, 100000, -1, 0), -EINVAL);
    CHECK_EQ(kernel_open_event(FAULTS(.disabled = 1), -1, -1, -1, 0), -EINVAL);
    CHECK_EQ(kernel_open_event(FAULTS(.disabled = 1), ended_process(), -1, -1, 0), -ESRCH);
    CHECK_EQ(try_open(FAULTS(.sample_period = 1ULL << 63), -1), -EINVAL);
}

static void bad_members_are_refused(void)
{
    int leader = opened(try_open(FAULTS(.disabled = 1), -1));

    CHECK_EQ(try_open(FAULTS(.pinned = 1), leader), -EINVAL);
    CHECK_EQ(kernel_open_event(FAULTS(.disabled = 0), 0, 0, leader, 0), -EINVAL);
    kernel_close(leader);
    CHECK_EQ(try_open(FAULTS(.disabled = 0), leader), -EBADF);
}

static void the_leader_gates_its_group(void)
{
    struct {
        uint64_t members, enabled, running, clock, clock_id, faults, faults_id;
    } group;
    uint64_t format = PERF_FORMAT_GROUP | PERF_FORMAT_ID | TIMES;
    int leader =
        opened(try_open(EVENT(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, .disabled = 1, .read_format = format), -1));

    opened(try_open(FAULTS(.read_format = format), leader));
    for (int round = 1; round <= 2; round++) {
        cause_faults(1000);
        CHECK_OK(kernel_ioctl(leader, PERF_EVENT_IOC_ENABLE, NULL));
        cause_faults(1000);
        CHECK_OK(kernel_ioctl(leader, PERF_EVENT_IOC_DISABLE, NULL));
        CHECK_EQ(kernel_read(leader, &group, sizeof group), sizeof group);
        CHECK_RANGE(group.faults, round * 1000, round * (1000 + FEW));
    }
    CHECK_EQ(group.members, 2);
    CHECK(group.clock > 0 && group.running > 0 && group.running == group.enabled && group.clock_id < group.faults_id);
    CHECK_EQ(kernel_read(leader, &group, sizeof group - 8), -ENOSPC);
}

static void switches_happen_only_in_the_kernel(void)
{
    int fd = opened(try_open(EVENT(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES, .read_format = TIMES), -1));

    cause_switches(20);
    CHECK_EQ(read_timed(fd).count, 0);
}

static void an_event_for_another_cpu_is_enabled_but_never_runs(void)
{
    int other = settle_on_one_cpu();

    if (other < 0)
        skip("it needs two CPUs");
    int fd = opened(kernel_open_event(FAULTS(.read_format = TIMES), 0, other, -1, 0));
    cause_switches(2);
    cause_faults(100);
    struct timed_count sample = read_timed(fd);
    CHECK(sample.count == 0 && sample.running == 0 && sample.enabled > 0);
}

static void only_an_inherited_event_counts_new_threads(void)
{
    const volatile struct perf_event_mmap_page *page;
    int inherited = opened(try_open(FAULTS(.read_format = TIMES, .inherit = 1), -1));
    int own = opened(try_open(FAULTS(.read_format = TIMES), -1));

    cause_faults_in_new_thread(5000);
    CHECK_RANGE(read_timed(inherited).count - read_timed(own).count, 4990, 6000);
    CHECK_EQ(kernel_map(inherited, 0, &page), -EINVAL);
}

static void a_software_event_has_no_counter_to_read(void)
{
    const volatile struct perf_event_mmap_page *page;

    CHECK_OK(kernel_map(opened(try_open(FAULTS(.disabled = 0), -1)), 0, &page));
    cause_faults(10);
    CHECK_EQ(page->index, 0);
    CHECK_EQ(page->cap_user_rdpmc, 0);
}

static volatile sig_atomic_t signals, signalling_fd;

static void note_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    signals++;
    signalling_fd = info->si_fd;
}

static void each_period_sends_a_signal(void)
{
    int fd = opened(try_open(FAULTS(.disabled = 1, .sample_period = 200), -1));

    sigaction(SIGURG, &(struct sigaction){.sa_sigaction = note_signal, .sa_flags = SA_SIGINFO}, NULL);
    CHECK_OK(kernel_route_signal(fd, (pid_t)syscall(SYS_gettid), SIGURG));
    CHECK_OK(kernel_ioctl(fd, PERF_EVENT_IOC_ENABLE, NULL));
    cause_faults(210);
    CHECK_OK(kernel_ioctl(fd, PERF_EVENT_IOC_DISABLE, NULL));
    CHECK_EQ(signals, 1);
    CHECK_EQ(signalling_fd, fd);
}

static void a_group_larger_than_the_pmu_is_refused(void)
{
    int leader = opened(try_open(INSTRUCTIONS(.disabled = 1), -1)), members = 1, fd;

    while (members < TOO_MANY && (fd = try_open(INSTRUCTIONS(.disabled = 0), leader)) >= 0)
        members++;
    /* That kernel checks no group. */
    if (is_risc_v) {
        CHECK_EQ(members, TOO_MANY);
        return;
    }
    CHECK_RANGE(members, 2, TOO_MANY - 1);
    CHECK_EQ(fd, -EINVAL);
}

static void a_pinned_event_with_no_counter_reads_nothing(void)
{
    uint64_t count;
    int fds[TOO_MANY], empty = 0;

    settle_on_one_cpu();
    for (int i = 0; i < TOO_MANY; i++)
        fds[i] = opened(try_open(INSTRUCTIONS(.pinned = 1), -1));
    for (int i = 0; i < TOO_MANY; i++)
        empty += kernel_read(fds[i], &count, sizeof count) == 0;
    CHECK_RANGE(empty, 1, TOO_MANY - 2);
}

static void flexible_events_take_turns(void)
{
    int fds[TOO_MANY];

    settle_on_one_cpu();
    for (int i = 0; i < TOO_MANY; i++)
        fds[i] = opened(try_open(INSTRUCTIONS(.read_format = TIMES), -1));
    for (int round = 0; round < 100 && read_timed(fds[TOO_MANY - 1]).count < 1000000; round++)
        execute(20000000);
    struct timed_count last = read_timed(fds[TOO_MANY - 1]);
    CHECK(last.count >= 1000000 && last.running < last.enabled);
}

static void the_page_of_an_event_that_is_off_holds_its_count(void)
{
    const volatile struct perf_event_mmap_page *page;

    settle_on_one_cpu();
    int fd = opened(try_open(INSTRUCTIONS(.read_format = TIMES), -1));
    execute(1000000);
    CHECK_OK(kernel_ioctl(fd, PERF_EVENT_IOC_DISABLE, NULL));
    CHECK_OK(kernel_map(fd, 0, &page));
    CHECK_EQ(page->offset, read_timed(fd).count);
    CHECK(page->offset >= 1000000);
}

static void pages_tell_the_times_that_read_does(void)
{
    enum { EVENTS = 12, SLACK_NS = 20000 };
    const volatile struct perf_event_mmap_page *pages[EVENTS];
    int fds[EVENTS], compared = 0;

    need_pages_with_times();
    settle_on_one_cpu();
    for (int i = 0; i < EVENTS; i++) {
        fds[i] = opened(try_open(INSTRUCTIONS(.read_format = TIMES, .config1 = ARCH_ASKS_FOR_USER_READS * 2), -1));
        CHECK_OK(kernel_map(fds[i], 0, &pages[i]));
    }
    if (!pages[0]->cap_user_time || !pages[0]->cap_user_rdpmc)
        skip("its pages offer no times or no counts");
    for (int round = 0; round < 5 * EVENTS; round++) {
        const volatile struct perf_event_mmap_page *page = pages[round % EVENTS];
        struct counts counts;
        bool is_live;

        cause_switches(round % 2);
        execute(1000000);
        struct timed_count before = read_timed(fds[round % EVENTS]);
        if (!page_counts(page, page_clock(page), &counts, &is_live))
            continue;
        struct timed_count after = read_timed(fds[round % EVENTS]);
        CHECK_RANGE(counts.value, before.count, after.count);
        CHECK_RANGE(counts.enabled, before.enabled - SLACK_NS, after.enabled + SLACK_NS);
        CHECK_RANGE(counts.running, before.running - SLACK_NS, after.running + SLACK_NS);
        compared++;
    }
    CHECK(compared > EVENTS);
}

CONTRACTS({HARDWARE, CASE(the_page_of_an_event_that_is_off_holds_its_count)},
          {HARDWARE, CASE(pages_tell_the_times_that_read_does)}, {SOFTWARE, CASE(unclaimed_events_give_enoent)},
          {ONLY_SOFTWARE, CASE(hardware_events_give_enoent_without_a_pmu)}, {SOFTWARE, CASE(bad_targets_are_refused)},
          {SOFTWARE, CASE(bad_members_are_refused)}, {SOFTWARE, CASE(the_leader_gates_its_group)},
          {SOFTWARE, CASE(switches_happen_only_in_the_kernel)},
          {SOFTWARE, CASE(an_event_for_another_cpu_is_enabled_but_never_runs)},
          {SOFTWARE, CASE(only_an_inherited_event_counts_new_threads)},
          {SOFTWARE, CASE(a_software_event_has_no_counter_to_read)}, {SOFTWARE, CASE(each_period_sends_a_signal)},
          {HARDWARE, CASE(a_group_larger_than_the_pmu_is_refused)},
          {HARDWARE, CASE(a_pinned_event_with_no_counter_reads_nothing)}, {HARDWARE, CASE(flexible_events_take_turns)});
