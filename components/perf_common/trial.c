#include "components/perf_common/trial.h"

#include <errno.h>
#include <string.h>

#include "components/perf_common/descriptor.h"
#include "os/kernel.h"

enum { MOST_ATTEMPTS = 3, X86_INSTRUCTIONS = 0xc0, LOOP_ROUNDS = 50 };

static const struct place here = {.tid = 0, .cpu = -1};

static struct health health;
static int attempts;

struct encoding core_event(uint32_t type, uint64_t config)
{
    struct encoding encoding = descriptor_probe(PAPI_DOM_USER);

    encoding.family = FAMILY_CORE;
    encoding.pmu = PERF_TYPE_RAW;
    encoding.attr.type = type;
    encoding.attr.config = config;
    return encoding;
}

void short_loop(void)
{
    for (volatile int round = 0; round < LOOP_ROUNDS; round++)
        continue;
}

/* Pinned, so that it need not wait for its turn. A thread's pinned event takes no counter from an older one. */
static int begin_trial(const struct encoding *encoding)
{
    struct encoding trial = core_event(encoding->attr.type, encoding->attr.config);

    trial.pmu = encoding->pmu;
    trial.attr.config1 = encoding->attr.config1;
    trial.attr.config2 = encoding->attr.config2;
    trial.attr.config3 = encoding->attr.config3;
    trial.attr.pinned = 1;
    trial.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    return descriptor_open(&trial, here, -1);
}

static enum motion end_trial(int fd)
{
    struct {
        uint64_t count, enabled, running;
    } seen = {0};

    if (fd < 0)
        return fd == -ENOENT || fd == -ENODEV || fd == -EOPNOTSUPP ? MOTION_ABSENT : MOTION_UNKNOWN;
    ssize_t length = kernel_read(fd, &seen, sizeof seen);
    kernel_close(fd);
    if (length < 0)
        return MOTION_UNKNOWN;
    if (seen.count > 0)
        return MOTION_MOVED;
    return seen.running > 0 && seen.running == seen.enabled ? MOTION_STILL : MOTION_NEVER_RAN;
}

/* A guest's counter also stands still while its host has lent the real one to something else. */
enum motion trial_of(const struct encoding *encoding, void (*work)(void))
{
    enum motion motion = MOTION_STILL;

    for (int attempt = 0; attempt < MOST_ATTEMPTS && motion == MOTION_STILL; attempt++) {
        int fd = begin_trial(encoding);

        if (fd >= 0)
            kernel_run(work);
        motion = end_trial(fd);
    }
    return motion;
}

int counters_for(const struct encoding *encoding, struct place place)
{
    struct encoding copy = *encoding;
    int fds[MOST_COUNTERS], count = 0;

    copy.attr.pinned = copy.attr.exclusive = 0;
    for (; count < MOST_COUNTERS; count++) {
        /* Arm leaves a leader that nothing will enable out of its reckoning. */
        copy.attr.disabled = copy.attr.enable_on_exec = count == 0;
        fds[count] = descriptor_open(&copy, place, count ? fds[0] : -1);
        if (fds[count] < 0)
            break;
    }
    for (int i = count - 1; i >= 0; i--)
        kernel_close(fds[i]);
    return count < MOST_COUNTERS ? count : 0;
}

struct census census_of(const struct encoding *encoding, int copies)
{
    struct census census = {0};
    int fds[MOST_COUNTERS];

    for (int i = 0; i < copies; i++)
        fds[i] = begin_trial(encoding);
    kernel_run(short_loop);
    /* The newest first, so that none gets a counter that another has just given back. */
    while (copies-- > 0) {
        enum motion motion = end_trial(fds[copies]);

        census.placed += motion >= MOTION_STILL;
        census.moved += motion == MOTION_MOVED;
    }
    return census;
}

static enum motion try_code(uint32_t type, uint64_t config)
{
    struct encoding encoding = core_event(type, config);

    return trial_of(&encoding, short_loop);
}

/* Cycles are no proof: some guests count nothing else. Where the hypervisor says that there are no generic events, an
 * x86 kernel still opens raw codes, which count only if it is wrong. */
static bool counts_nothing(void)
{
    uint32_t registers[4];

    if (health.instructions != MOTION_ABSENT || health.cycles != MOTION_ABSENT)
        return health.instructions == MOTION_STILL;
    return !kernel_cpuid(0, 0, registers) || try_code(PERF_TYPE_RAW, X86_INSTRUCTIONS) != MOTION_MOVED;
}

const struct health *pmu_health(void)
{
    if (health.instructions >= MOTION_ABSENT || attempts == MOST_ATTEMPTS)
        return &health;
    health.instructions = try_code(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    health.cycles = try_code(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    health.counts_nothing = counts_nothing();
    /* A lack of descriptors uses up no attempt. */
    if (health.instructions == MOTION_ABSENT && health.cycles == MOTION_UNKNOWN)
        health.instructions = MOTION_UNKNOWN;
    attempts += health.instructions != MOTION_UNKNOWN;
    return &health;
}

bool pmu_was_tried(void)
{
    return attempts > 0;
}

void trials_forget(void)
{
    health = (struct health){0};
    attempts = 0;
}

bool driver_is_generic(void)
{
    char name[PAPI_MIN_STR_LEN];

    file_text(name, sizeof name, PMU_FOLDER "/cpu/caps/pmu_name");
    return strncmp(name, "generic_arch", strlen("generic_arch")) == 0 || strcmp(name, "GENERIC_COMPAT") == 0 ||
           strcmp(name, "ISAv3") == 0;
}
