#include "components/perf_common/descriptor.h"

#include <errno.h>
#include <string.h>

#include "os/kernel.h"

enum { GUEST_BITS = 1, OPEN_FLAGS = 2, HYPERVISOR_BIT = 4, LEVEL_BITS = 8 };
enum { REMEMBERED_PMUS = 64, FIRST_ATTR_SIZE = 64 };

/* What software events cannot have, no event can. */
static unsigned kernel_lacks;
static unsigned pmu_lacks[REMEMBERED_PMUS];
static uint32_t attr_size = sizeof(struct perf_event_attr);

void descriptors_forget(void)
{
    kernel_lacks = 0;
    memset(pmu_lacks, 0, sizeof pmu_lacks);
    attr_size = sizeof(struct perf_event_attr);
}

static unsigned dispensable(const struct encoding *encoding)
{
    const struct perf_event_attr *attr = &encoding->attr;
    bool has_levels = attr->exclude_user || attr->exclude_kernel;

    return (encoding->family == FAMILY_SOFTWARE ? OPEN_FLAGS : 0U) |
           (encoding->guest_optional && (attr->exclude_guest || attr->exclude_host) ? GUEST_BITS : 0U) |
           (attr->exclude_hv ? HYPERVISOR_BIT : 0U) | (encoding->levels_optional && has_levels ? LEVEL_BITS : 0U);
}

static bool fits(const struct perf_event_attr *attr, uint32_t size)
{
    for (size_t i = size; i < sizeof *attr; i++)
        if (((const unsigned char *)attr)[i])
            return false;
    return true;
}

static int open_without(const struct encoding *encoding, unsigned lacks, struct place place, int leader)
{
    unsigned long flags = lacks & OPEN_FLAGS ? 0 : PERF_FLAG_FD_CLOEXEC;
    struct perf_event_attr attr = encoding->attr;

    lacks &= dispensable(encoding);
    if (lacks & GUEST_BITS)
        attr.exclude_guest = attr.exclude_host = 0;
    if (lacks & HYPERVISOR_BIT)
        attr.exclude_hv = 0;
    if (lacks & LEVEL_BITS)
        attr.exclude_user = attr.exclude_kernel = 0;
    attr.size = attr_size;
    if (!fits(&attr, attr.size))
        return -E2BIG;
    int fd = place.has_cgroup ? kernel_open_event(&attr, place.cgroup, place.cpu, leader, flags | PERF_FLAG_PID_CGROUP)
                              : kernel_open_event(&attr, place.tid, place.cpu, leader, flags);
    /* The kernel answers a size that it does not know with its own. */
    if (fd == -E2BIG && attr.size >= FIRST_ATTR_SIZE && attr.size < attr_size) {
        attr_size = attr.size;
        return open_without(encoding, lacks | (flags ? 0U : OPEN_FLAGS), place, leader);
    }
    return fd;
}

static bool may_be_a_missing_feature(int error)
{
    return error == -EINVAL || error == -EPERM || error == -EOPNOTSUPP;
}

int descriptor_open(const struct encoding *encoding, struct place place, int leader)
{
    static const unsigned retries[] = {GUEST_BITS, OPEN_FLAGS, GUEST_BITS | OPEN_FLAGS, GUEST_BITS | HYPERVISOR_BIT,
                                       GUEST_BITS | HYPERVISOR_BIT | LEVEL_BITS};
    unsigned unremembered = 0;
    unsigned *learnt = encoding->family == FAMILY_SOFTWARE ? &kernel_lacks
                       : encoding->pmu < REMEMBERED_PMUS   ? &pmu_lacks[encoding->pmu]
                                                           : &unremembered;
    unsigned known = kernel_lacks | *learnt, tried = 1;
    int fd = open_without(encoding, known, place, leader);

    for (size_t i = 0; i < sizeof retries / sizeof *retries && may_be_a_missing_feature(fd); i++) {
        unsigned more = retries[i] & dispensable(encoding) & ~known;

        if (tried >> more & 1)
            continue;
        tried |= 1U << more;
        int retried = open_without(encoding, known | more, place, leader);
        if (retried >= 0)
            *learnt |= more;
        if (!may_be_a_missing_feature(retried))
            fd = retried;
    }
    return fd;
}

int descriptor_try(const struct encoding *encoding, struct place place)
{
    struct encoding alone = *encoding;

    alone.attr.disabled = 1;
    int fd = descriptor_open(&alone, place, -1);
    if (fd < 0)
        return fd;
    kernel_close(fd);
    return 0;
}

void encoding_set_domain(struct encoding *encoding, int domain)
{
    encoding->attr.exclude_user = !(domain & PAPI_DOM_USER);
    encoding->attr.exclude_kernel = !(domain & PAPI_DOM_KERNEL);
    encoding->attr.exclude_hv = !(domain & PAPI_DOM_SUPERVISOR);
}

struct encoding descriptor_probe(int domain)
{
    struct encoding probe = {
        .attr = {.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK, .exclude_guest = 1},
        .family = FAMILY_SOFTWARE,
        .pmu = PERF_TYPE_SOFTWARE,
        .cpu = -1,
        .guest_optional = true,
    };

    encoding_set_domain(&probe, domain);
    return probe;
}
