#include "metrics/machine.h"

#include <stdlib.h>

#include "arch/arch.h"
#include "definitions/cores.h"
#include "os/clock.h"
#include "os/error.h"
#include "os/topology.h"

#if defined(__x86_64__) || defined(__i386__)
enum { IS_X86 = 1 };
#else
enum { IS_X86 = 0 };
#endif

enum { THREADS_PER_CORE, SMT_ON, CORES_PER_SOCKET, SOCKETS, CPUS, CPU_REVISION, NOMINAL_HZ, CONSTANTS };

static const char *const names[CONSTANTS + 1] = {"threads_per_core", "smt_on",    "cores_per_socket", "sockets", "cpus",
                                                 "cpu_revision",     "nominal_hz"};

int machine_identify(struct machine *machine)
{
    *machine = (struct machine){.is_known = true, .is_here = true};
    machine->core_count = machine_cores(machine->cores);
    return machine->core_count > 0 ? PAPI_OK : fail_because(PAPIX_last_cause(), PAPI_ENOINIT, "%s", PAPIX_last_error());
}

static const char *or_dash(const char *word)
{
    return *word && !strchr(word, ' ') ? word : "-";
}

void machine_print(const struct machine *machine, FILE *stream)
{
    fprintf(stream, "# machine %s", or_dash(machine->cores[0].cpu.vendor));
    for (const struct core_identity *core = machine->cores; core < machine->cores + machine->core_count; core++)
        fprintf(stream, ", %d %d %s %s", core->cpu.family, core->cpu.model, or_dash(core->kernel_pmu),
                or_dash(core->pfm_pmu));
    fputc('\n', stream);
}

static bool take_word(struct span *line, char *word, size_t size)
{
    struct span taken;
    bool found = event_list_take(line, &taken) > 0;

    snprintf(word, size, "%.*s", span_is(taken, "-") ? 0 : (int)span_length(taken), taken.start);
    return found;
}

void machine_parse(struct machine *machine, struct span line)
{
    struct core_identity core = {0};
    char family[16], model[16];

    *machine = (struct machine){.core_count = 1};
    if (!(line.start = span_after(line, "# machine ")))
        return;
    take_word(&line, core.cpu.vendor, sizeof core.cpu.vendor);
    for (int k = 0; k < MAX_CORE_KINDS && take_word(&line, family, sizeof family); k++) {
        take_word(&line, model, sizeof model);
        take_word(&line, core.kernel_pmu, sizeof core.kernel_pmu);
        take_word(&line, core.pfm_pmu, sizeof core.pfm_pmu);
        core.cpu.family = (int)strtol(family, NULL, 10);
        core.cpu.model = (int)strtol(model, NULL, 10);
        machine->cores[k] = core;
        machine->core_count = k + 1;
        machine->is_known = true;
    }
}

int constant_named(struct span name)
{
    for (int i = 0; i < CONSTANTS; i++)
        if (span_is(name, names[i]))
            return i;
    return -1;
}

const char *constant_name(int index)
{
    return names[index];
}

/* The time, and the time-stamp counter then: the closest of a few tries, as the thread may be preempted in one. */
static long long time_and_ticks(uint64_t *ticks)
{
    long long time = 0;
    uint64_t narrowest = UINT64_MAX;

    for (int i = 0; i < 5; i++) {
        uint64_t before = arch_cycles();
        long long now = clock_nanoseconds(CLOCK_MONOTONIC_RAW);
        uint64_t width = arch_cycles() - before;

        if (width < narrowest) {
            narrowest = width;
            *ticks = before + width / 2;
            time = now;
        }
    }
    return time;
}

/* On x86 the time-stamp counter runs at the nominal rate, which the kernel does not publish. */
static long long nominal_hz(void)
{
    uint64_t first = 0, last = 0;

    if (!IS_X86 || !arch_cycles())
        return machine_max_mhz() * 1000000LL;
    long long began = time_and_ticks(&first), took;
    while ((took = time_and_ticks(&last) - began) < 500000)
        continue;
    return ((long long)(last - first) * 1000 + took / 2) / took * 1000000;
}

long long constant_value(struct metrics *metrics, int index)
{
    const struct cpu_model *cpu = &metrics->machine.cores[0].cpu;
    long long *values = metrics->constants;

    _Static_assert(sizeof metrics->constants / sizeof *values >= CONSTANTS, "each has a place");
    if (index == CPU_REVISION)
        return cpu->stepping > 0 ? cpu->stepping : 0;
    if (index == NOMINAL_HZ && !values[index])
        values[index] = nominal_hz();
    if (index != NOMINAL_HZ && !metrics->has_topology) {
        PAPI_hw_info_t *info = calloc(1, sizeof *info);

        if (!info)
            return -1;
        topology_count(info);
        values[THREADS_PER_CORE] = info->threads;
        values[SMT_ON] = info->threads > 1;
        values[CORES_PER_SOCKET] = info->cores;
        values[SOCKETS] = info->sockets;
        values[CPUS] = info->totalcpus;
        metrics->has_topology = true;
        free(info);
    }
    return values[index];
}
