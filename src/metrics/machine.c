#include "metrics/machine.h"

#include <stdlib.h>

#include "arch/arch.h"
#include "os/clock.h"
#include "os/topology.h"

enum { THREADS_PER_CORE, SMT_ON, CORES_PER_SOCKET, SOCKETS, CPUS, CPU_REVISION, NOMINAL_HZ, CONSTANTS };

static const char *const names[CONSTANTS + 1] = {"threads_per_core", "smt_on",    "cores_per_socket", "sockets", "cpus",
                                                 "cpu_revision",     "nominal_hz"};

void machine_identify(struct machine *machine)
{
    static const char *const hybrid_pmus[] = {"cpu_core", "cpu_atom", "cpu_lowpower"};
    struct core_identity core = {.kernel_pmu = "cpu"};
    char cpus[2];

    *machine = (struct machine){.is_known = true, .is_here = true};
    machine_cpu(&core.cpu);
    /* POWER has no family or model, so a CPU line names it: "POWER9 (raw)" is power9. */
    if (span_after(span_of(core.cpu.name), "POWER"))
        snprintf(core.pfm_pmu, sizeof core.pfm_pmu, "%.*s", (int)strcspn(core.cpu.name, " ,") % 32, core.cpu.name);
    machine->cores[0] = core;
    for (size_t i = 0; i < sizeof hybrid_pmus / sizeof *hybrid_pmus; i++) {
        snprintf(core.kernel_pmu, sizeof core.kernel_pmu, "%s", hybrid_pmus[i]);
        if (file_text(cpus, sizeof cpus, "/sys/bus/event_source/devices/%s/cpus", core.kernel_pmu) && *cpus)
            machine->cores[machine->core_count++] = core;
    }
    machine->core_count += machine->core_count == 0;
}

void machine_print(const struct machine *machine, FILE *stream)
{
    const struct cpu_model *cpu = &machine->cores[0].cpu;

    fprintf(stream, "# machine %d %d", cpu->family, cpu->model);
    for (int k = 0; k < machine->core_count; k++)
        fprintf(stream, "%c%s", k ? ',' : ' ', machine->cores[k].kernel_pmu);
    fprintf(stream, " %s\n", *machine->cores[0].pfm_pmu ? machine->cores[0].pfm_pmu : cpu->vendor);
}

void machine_parse(struct machine *machine, struct span line)
{
    const char *after = span_after(line, "# machine ");
    struct core_identity core = {0};
    struct span word, pmus, pmu;

    *machine = (struct machine){.core_count = 1};
    if (!after)
        return;
    line.start = after;
    for (int i = 0; i < 2 && event_list_take(&line, &word) > 0; i++)
        *(i ? &core.cpu.model : &core.cpu.family) = (int)strtol(word.start, NULL, 10);
    pmus = trimmed(line.start, line.end);
    if ((after = memchr(pmus.start, ' ', span_length(pmus)))) {
        snprintf(core.cpu.vendor, sizeof core.cpu.vendor, "%.*s", (int)(pmus.end - after - 1), after + 1);
        snprintf(core.pfm_pmu, sizeof core.pfm_pmu, "%s", core.cpu.vendor);
        pmus.end = after;
    }
    for (int k = 0; k < MAX_CORE_KINDS && event_list_take(&pmus, &pmu) > 0; k++) {
        snprintf(core.kernel_pmu, sizeof core.kernel_pmu, "%.*s", QUOTED(pmu));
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
static long long nominal_hz(const struct cpu_model *cpu)
{
    uint64_t first = 0, last = 0;

    if (strcmp(cpu->vendor, "arm") == 0 || !arch_cycles())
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
        values[index] = nominal_hz(cpu);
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
