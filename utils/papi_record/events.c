/* Each kernel event is tried on papi_record itself, which shows what this kernel and PMU can do before any ring is set
 * up or any command runs. */
#include "utils/papi_record/events.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "measure/reasons.h"
#include "os/array.h"
#include "papi_ext.h"
#include "utils/common/command.h"
#include "utils/papi_record/registers.h"
#include "utils/profile/notes.h"

/* The frequencies are primes, lest they keep step with the program's timers. The kernel's own events, such as page
 * faults, come in bursts, and their samples cost no interrupt. */
enum { DEFAULT_FREQUENCY = 997, BURSTY_FREQUENCY = 9973 };
enum { SHORTEST_CLOCK_PERIOD = 10000, MAX_TERMS = 64, MOST_PRECISE = 3 };

#define CLOCK_EVENT "perf::CPU-CLOCK"

int open_event(struct perf_event_attr *attr, int tid, int cpu)
{
    return (int)syscall(SYS_perf_event_open, attr, tid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool opens(struct perf_event_attr *attr, const struct cpu_list *cpus)
{
    int fd = open_event(attr, 0, cpu_list_next(cpus, -1));

    return fd >= 0 && close(fd) == 0;
}

static long long highest_frequency(void)
{
    long long limit;

    return file_number(&limit, "/proc/sys/kernel/perf_event_max_sample_rate") ? limit : INT_MAX;
}

/* Events that share a ring must agree on the clock, and records.c expects these fields. */
static void set_common_fields(struct perf_event_attr *attr, uint64_t read_format)
{
    attr->size = sizeof *attr;
    attr->sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    attr->read_format = read_format;
    attr->disabled = attr->inherit = attr->sample_id_all = attr->use_clockid = 1;
    attr->pinned = attr->exclusive = attr->enable_on_exec = 0;
    attr->wakeup_events = 0;
    attr->clockid = CLOCK_MONOTONIC;
}

void sampling_prepare(struct sampling *sampling)
{
    struct perf_event_attr *tracker = &sampling->tracker;

    if (sampling->stack_bytes && !SAMPLED_REGISTERS)
        die("-g needs x86-64, arm64, 64-bit POWER or 64-bit RISC-V");
    if (!file_cpu_list(&sampling->online, "/sys/devices/system/cpu/online"))
        for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF) && cpu < MAX_CPUS; cpu++)
            sampling->online.bits[cpu / 8] |= (unsigned char)(1 << cpu % 8);
    if (sampling->frequency > highest_frequency())
        die("-F %d is above the kernel's limit of %lld; lower it, or raise kernel.perf_event_max_sample_rate",
            sampling->frequency, highest_frequency());

    *tracker = (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY};
    set_common_fields(tracker, PERF_FORMAT_TOTAL_TIME_RUNNING | FORMAT_LOST);
    tracker->exclude_kernel = tracker->exclude_hv = 1;
    tracker->mmap = tracker->mmap2 = tracker->comm = tracker->comm_exec = tracker->task = 1;
    if (!opens(tracker, &sampling->online))
        tracker->read_format = PERF_FORMAT_TOTAL_TIME_RUNNING;
#ifdef PERF_RECORD_MISC_MMAP_BUILD_ID
    tracker->build_id = 1;
    tracker->build_id = opens(tracker, &sampling->online);
#endif
}

static bool is_clock(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_SOFTWARE &&
           (attr->config == PERF_COUNT_SW_CPU_CLOCK || attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static uint64_t default_frequency(const struct perf_event_attr *attr)
{
    bool is_bursty = (attr->type == PERF_TYPE_SOFTWARE && !is_clock(attr)) || attr->type == PERF_TYPE_TRACEPOINT;
    long long wanted = is_bursty ? BURSTY_FREQUENCY : DEFAULT_FREQUENCY, limit = highest_frequency();

    return (uint64_t)(wanted < limit ? wanted : limit);
}

static void make_term(struct term *term, const struct sampling *sampling, const PAPIX_encoding_t *encoding)
{
    struct perf_event_attr *attr = &term->attr;

    memcpy(attr, encoding->attr, sizeof *attr);
    set_common_fields(attr, sampling->tracker.read_format);
    attr->freq = !sampling->period;
    attr->sample_period = (unsigned)(sampling->period + sampling->frequency);
    if (!attr->sample_period)
        attr->sample_period = default_frequency(attr);
    /* With a fixed period, asking for the period would make every software event a sample. */
    if (attr->freq)
        attr->sample_type |= PERF_SAMPLE_PERIOD;
    /* For a sample in the kernel, the registers say where the program called it. */
    if (SAMPLED_REGISTERS && (sampling->stack_bytes || !attr->exclude_kernel)) {
        attr->sample_type |= PERF_SAMPLE_REGS_USER;
        attr->sample_regs_user = SAMPLED_REGISTERS;
    }
    if (sampling->stack_bytes) {
        attr->sample_type |= PERF_SAMPLE_STACK_USER;
        attr->sample_stack_user = (uint32_t)sampling->stack_bytes;
    }
    if (!*encoding->cpus || !cpu_list_parse(&term->cpus, encoding->cpus))
        term->cpus = sampling->online;
    for (size_t i = 0; i < sizeof term->cpus.bits; i++)
        term->cpus.bits[i] &= sampling->online.bits[i];
}

static bool opens_most_precisely(struct term *term)
{
    uint32_t type = term->attr.type;

    if (term->attr.precise_ip || type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT ||
        type == PERF_TYPE_BREAKPOINT)
        return opens(&term->attr, &term->cpus);
    for (unsigned precision = MOST_PRECISE + 1; precision-- > 0;) {
        term->attr.precise_ip = precision & MOST_PRECISE;
        if (opens(&term->attr, &term->cpus))
            return true;
    }
    return false;
}

static const char *kernel_refusal(int error)
{
    if (error == EOPNOTSUPP)
        return "its counter raises no interrupt on this machine; try " CLOCK_EVENT;
    if (error == EINVAL)
        return "the kernel will not sample it like this; it may be an event that can only be counted, as with "
               "papi_stat, or -c may be too small for it, or the kernel older than 4.1";
    return strerror(error);
}

/* Gives NULL, or the reason why not. */
static const char *try_to_add(struct sampling *sampling, struct profile *profile, const char *name)
{
    static PAPIX_encoding_t encodings[MAX_TERMS] = {{.size = sizeof *encodings}};
    PAPIX_description_t description = {.size = sizeof description};
    int code, count, first = sampling->term_count;

    if ((count = PAPI_event_name_to_code(name, &code)) < 0 || (count = PAPI_query_event(code)) < 0 ||
        (count = PAPIX_describe_event(code, &description)) < 0 ||
        (count = PAPIX_encode_event(code, 0, encodings, MAX_TERMS)) < 0)
        return library_reason(count);
    if (count > MAX_TERMS)
        return "it is the sum of more than 64 events";
    for (int i = 0; i < count; i++) {
        struct term term = {0};

        make_term(&term, sampling, &encodings[i]);
        if (is_clock(&term.attr) && sampling->period && sampling->period < SHORTEST_CLOCK_PERIOD)
            usage_error("the period of %s is in nanoseconds, and at least %d", name, SHORTEST_CLOCK_PERIOD);
        if (cpu_list_next(&term.cpus, -1) < 0)
            continue;
        if (!opens_most_precisely(&term)) {
            sampling->term_count = first;
            return kernel_refusal(errno);
        }
        sampling->terms = allocated(array_with_room(sampling->terms, sampling->term_count, sizeof term));
        sampling->terms[sampling->term_count++] = term;
    }
    if (sampling->term_count == first)
        return "none of its CPUs is online";

    struct sampled_event event = {profile_add_text(profile, name), profile_add_text(profile, description.unit)};

    for (int i = first; i < sampling->term_count; i++) {
        sampling->terms[i].event = profile_add_part(profile, EVENT, &event);
        sampling->terms[i].name = profile_text(profile, event.name);
    }
    return NULL;
}

void sampling_add(struct sampling *sampling, struct profile *profile, const char *name)
{
    for (int i = 0; i < sampling->term_count; i++)
        if (strcasecmp(sampling->terms[i].name, name) == 0)
            return;

    const char *refusal = try_to_add(sampling, profile, name);

    if (refusal)
        die("cannot sample %s: %s", name, reason_without_name(refusal, name));
}

void sampling_add_default(struct sampling *sampling, struct profile *profile)
{
    if (try_to_add(sampling, profile, "PAPI_TOT_CYC") && try_to_add(sampling, profile, "perf::CYCLES"))
        sampling_add(sampling, profile, CLOCK_EVENT);
}

char *sampling_rate(const struct sampling *sampling)
{
    unsigned long long lowest = ULLONG_MAX, highest = 0;

    if (sampling->period)
        return sampling->period == 1 ? formatted("at every event") : formatted("every %d events", sampling->period);
    for (const struct term *term = sampling->terms; term < sampling->terms + sampling->term_count; term++) {
        lowest = term->attr.sample_freq < lowest ? term->attr.sample_freq : lowest;
        highest = term->attr.sample_freq > highest ? term->attr.sample_freq : highest;
    }
    return lowest == highest ? formatted("at %llu Hz", lowest) : formatted("at %llu and %llu Hz", lowest, highest);
}
