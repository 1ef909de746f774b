#include "components/perf_event/targets.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "components/perf_common/counters.h"
#include "components/perf_common/descriptor.h"
#include "components/perf_common/refusal.h"
#include "components/perf_event/cores.h"
#include "components/perf_event/encode.h"

enum { ATTEMPTS_AT_A_PROCESS = 5 };

/* An empty set has no event of its own to try the scope with. */
static int check_scope(const struct scope *scope, struct place place)
{
    struct encoding probe = descriptor_probe(scope->domain);

    if (place.tid == -1)
        probe.attr.config = PERF_COUNT_SW_CPU_CLOCK;
    int error = descriptor_try(&probe, place);
    if (place.has_cgroup && (error == -EBADF || error == -ENOENT))
        return fail(PAPI_EINVAL,
                    "descriptor %d is not the folder of a control group with the perf_event controller; open one below "
                    "/sys/fs/cgroup (with cgroup v1, /sys/fs/cgroup/perf_event)",
                    place.cgroup);
    return error ? explain_refusal("events", &probe, place, error) : PAPI_OK;
}

static int open_at(struct opening *opening, const struct place *places, int count, struct counters **counters)
{
    int status = opening->request->count ? PAPI_OK : check_scope(&opening->request->scope, places[0]);

    opening->places = places;
    opening->place_count = count;
    return status == PAPI_OK ? counters_open(opening, counters) : status;
}

static struct place cpu_place(const struct scope *scope, int cpu)
{
    return (struct place){.tid = -1, .cpu = cpu, .has_cgroup = scope->in_cgroup, .cgroup = scope->cgroup};
}

static int open_on_every_cpu(struct opening *opening, struct counters **counters)
{
    struct cpu_list online;
    int count = 0;

    if (!file_cpu_list(&online, "/sys/devices/system/cpu/online") || cpu_list_next(&online, -1) < 0)
        return fail(PAPI_ESYS, "cannot read /sys/devices/system/cpu/online; mount sysfs, or attach to each CPU");
    struct place *places = calloc(MAX_CPUS, sizeof *places);
    if (!places)
        return fail_no_memory();
    for (int cpu = -1; (cpu = cpu_list_next(&online, cpu)) >= 0;)
        places[count++] = cpu_place(&opening->request->scope, cpu);
    int status = open_at(opening, places, count, counters);
    free(places);
    return status;
}

static int list_threads(pid_t pid, struct names *threads)
{
    char folder[PAPI_MIN_STR_LEN];
    struct encoding probe = descriptor_probe(PAPI_DOM_USER);

    snprintf(folder, sizeof folder, "/proc/%d/task", pid);
    int status = names_list(folder, threads);
    if (status == PAPI_OK && threads->count == 0)
        return explain_refusal("events", &probe, (struct place){.tid = pid, .cpu = -1}, -ESRCH);
    return status;
}

static int open_on_threads(struct opening *opening, const struct names *threads, struct counters **counters)
{
    struct place *places = calloc((size_t)threads->count + 1, sizeof *places);

    if (!places)
        return fail_no_memory();
    for (int i = 0; i < threads->count; i++)
        places[i] = (struct place){.tid = (pid_t)strtol(threads->items[i], NULL, 10), .cpu = -1};
    int status = open_at(opening, places, opening->request->count ? threads->count : 1, counters);
    free(places);
    return status;
}

/* Both lists are sorted. */
static bool has_newcomer(const struct names *before, const struct names *after)
{
    for (int old = 0, new = 0; new < after->count; new ++) {
        while (old < before->count && strcmp(before->items[old], after->items[new]) < 0)
            old++;
        if (old == before->count || strcmp(before->items[old], after->items[new]) != 0)
            return true;
    }
    return false;
}

/* A thread that starts meanwhile inherits the events only if its creator had them by then, and nothing tells whether
 * it did. So the whole is done again until no thread has started. */
static int open_on_process(struct opening *opening, pid_t pid, struct counters **counters)
{
    struct names before, after = {0};
    int status = list_threads(pid, &before);

    for (int attempt = 1; status == PAPI_OK; attempt++) {
        status = open_on_threads(opening, &before, counters);
        if (status != PAPI_OK || opening->request->count == 0 || list_threads(pid, &after) != PAPI_OK ||
            !has_newcomer(&before, &after))
            break;
        if (attempt == ATTEMPTS_AT_A_PROCESS) {
            static atomic_bool warned;

            warn_once(&warned,
                      "pid %d kept starting threads while its counters were opened; a few of those may not be counted",
                      pid);
            break;
        }
        counters_close(*counters);
        names_free(&before);
        before = after;
        after = (struct names){0};
    }
    names_free(&before);
    names_free(&after);
    return status;
}

static int check_thread_inheritance(void)
{
    struct encoding probe = descriptor_probe(PAPI_DOM_USER);

    probe.attr.inherit = probe.attr.inherit_thread = 1;
    if (descriptor_try(&probe, (struct place){.tid = 0, .cpu = -1}) == -EINVAL)
        return fail(PAPI_ENOSUPP, "before Linux 5.13 a process's new threads cannot be counted without its child "
                                  "processes; set PAPI_INHERIT_ALL first");
    return PAPI_OK;
}

/* As when a kind of core was offline at init, or has no driver. A lone PMU that lists no CPUs serves all. */
static bool has_unserved_cpus(void)
{
    static struct cpu_list present;
    static bool knows_present;
    uint64_t unserved = 0;

    if (cpu_list_next(&core_at(0)->cpus, -1) < 0)
        return false;
    if (!knows_present && !(knows_present = file_cpu_list(&present, "/sys/devices/system/cpu/present")))
        return true;
    for (size_t at = 0; at < sizeof present.bits; at += sizeof unserved) {
        uint64_t cpus, served;

        memcpy(&cpus, present.bits + at, sizeof cpus);
        for (int kind = 0; cpus && kind < cores_count(); kind++) {
            memcpy(&served, core_at(kind)->cpus.bits + at, sizeof served);
            cpus &= ~served;
        }
        unserved |= cpus;
    }
    return unserved;
}

/* Sets on several CPUs would each count the event's own, and their sum would hold it several times. */
static int encode_for_cpu(const struct scope *scope, struct native *native)
{
    int status = encode_event(scope, native), cpu = status == PAPI_OK ? native->encodings[0].cpu : -1;

    if (cpu >= 0 && cpu != scope->cpu)
        return fail(PAPI_ECOMBO,
                    "%s is tied to CPU %d, but the set counts CPU %d; drop :cpu= from its name, or count CPU %d",
                    native->request->name, cpu, scope->cpu, cpu);
    return status;
}

int open_on_targets(const struct request *request, bool user_reads, struct counters **counters)
{
    const struct scope *scope = &request->scope;
    struct opening opening = {.request = request,
                              .encode = scope->cpu >= 0 ? encode_for_cpu : encode_event,
                              .user_reads = user_reads,
                              .has_unserved_cpus = !request->trial && has_unserved_cpus()};

    switch (scope->granularity) {
    case PAPI_GRN_PROC: {
        int status = scope->inherit ? PAPI_OK : check_thread_inheritance();

        return status == PAPI_OK ? open_on_process(&opening, scope->attached ? scope->attached : getpid(), counters)
                                 : status;
    }
    case PAPI_GRN_SYS: {
        struct place place = cpu_place(scope, scope->cpu >= 0 ? scope->cpu : sched_getcpu());

        return open_at(&opening, &place, 1, counters);
    }
    case PAPI_GRN_SYS_CPU:
        return open_on_every_cpu(&opening, counters);
    default:
        return open_at(&opening, &(struct place){.tid = scope->attached, .cpu = -1}, 1, counters);
    }
}
