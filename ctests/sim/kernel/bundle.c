/* Boots the machine that a file of papi_doctor --bundle describes. docs/troubleshooting.md has the format. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/kernel/quirks.h"

enum { MAX_TRIALS = 1024, MAX_LEAVES = 16, MAX_LINE = 1 << 16, MAX_LINES = 1000000, LONGEST_PATH = 500 };
enum { DEFAULT_COUNTERS = 4, CAPABILITY_SYS_ADMIN = 21, CAPABILITY_PERFMON = 38 };

static struct trial {
    uint32_t type;
    uint64_t config;
    long long result;
} trials[MAX_TRIALS];
static int trial_count;

static struct {
    char pmu[sizeof sim_hardware.pmus->name];
    int total;
} counters[SIM_MAX_KINDS];
static int kind_count, leaf_count;

static char libpfm4_name[64];
static bool withholds;

int sim_replay(struct sim_event *event, int status)
{
    for (const struct trial *trial = trials; trial < trials + trial_count; trial++) {
        if (trial->type != event->attr.type || trial->config != event->attr.config)
            continue;
        event->rate = trial->result <= 0 ? 0 : status == 0 && event->rate ? event->rate : SIM_OTHER_EVENTS;
        return trial->result < 0 ? (int)trial->result : 0;
    }
    if (withholds && event->fixed == FIXED_NONE)
        event->rate = 0;
    return status;
}

static bool take_file(char *path)
{
    char *text = strchr(path, '\t'), *kept;

    if (*path != '/' || !text || text - path > LONGEST_PATH)
        return false;
    *text++ = '\0';
    kept = text;
    for (const char *next = text; *next; next++) {
        bool escaped = *next == '\\';

        if (escaped && *++next != 'n' && *next != '\\')
            return false;
        *kept++ = escaped && *next == 'n' ? '\n' : *next;
    }
    *kept = '\0';
    if (path[strspn(path, "/")] == '\0')
        return false;
    sim_write(text, "%s", path);
    return true;
}

/* Gives whether the text is exactly so many numbers. */
static bool take_numbers(const char *text, uint64_t *numbers, int count)
{
    for (char *end; count-- > 0; text = end) {
        *numbers++ = strtoull(text, &end, 0);
        if (end == text)
            return false;
    }
    return !*text;
}

static bool take_trial(const char *text)
{
    uint64_t words[3];

    if (!take_numbers(text, words, 3) || trial_count == MAX_TRIALS || (long long)words[2] < -4095)
        return false;
    struct trial trial = trials[trial_count++] = (struct trial){(uint32_t)words[0], words[1], (long long)words[2]};
    if (trial.type == PERF_TYPE_SOFTWARE && trial.result < 0)
        sim.open_error = (int)-trial.result;
    if (trial.type == PERF_TYPE_HARDWARE && trial.config == PERF_COUNT_HW_INSTRUCTIONS && trial.result <= 0)
        sim.counters_dead = true;
    return true;
}

static bool take_counters(const char *text)
{
    size_t length = strcspn(text, " ");
    uint64_t words[3];

    if (kind_count == SIM_MAX_KINDS || length >= sizeof counters->pmu || !take_numbers(text + length, words, 3) ||
        words[0] > 64 || words[1] > words[0] || words[2] > words[1])
        return false;
    memcpy(counters[kind_count].pmu, text, length);
    counters[kind_count++].total = (int)words[0];
    sim.counters_held = (int)(words[0] - words[1]);
    sim.counters_backed = words[2] < words[1] ? (int)words[2] : 0;
    return true;
}

static bool take_cpuid(const char *text)
{
    uint64_t words[5];

    if (!take_numbers(text, words, 5) || ++leaf_count > MAX_LEAVES)
        return false;
    sim_set_cpuid((uint32_t)words[0], (uint32_t)words[1], (uint32_t)words[2], (uint32_t)words[3], (uint32_t)words[4]);
    return sim_hardware.has_cpuid = true;
}

static bool take_line(char *line)
{
    char *rest = line + strcspn(line, " ");

    if (!*line || *line == '#')
        return true;
    if (!*rest)
        return false;
    *rest++ = '\0';
    if (strcmp(line, "file") == 0)
        return take_file(rest);
    if (strcmp(line, "trial") == 0)
        return take_trial(rest);
    if (strcmp(line, "counters") == 0)
        return take_counters(rest);
    if (strcmp(line, "cpuid") == 0)
        return take_cpuid(rest);
    if (strcmp(line, "libpfm4") == 0)
        return snprintf(libpfm4_name, sizeof libpfm4_name, "%s", rest) < (int)sizeof libpfm4_name;
    withholds |= strcmp(line, "withheld") == 0;
    return strcmp(line, "withheld") == 0;
}

/* The text lasts until the next call, and is "" for a missing file. */
static const char *text_of(const char *folder, const char *name, const char *file)
{
    static char text[4096];
    char path[1024];

    snprintf(path, sizeof path, "%s/%s%s", folder, name, file);
    kernel_read_file(path, text, sizeof text);
    return text;
}

static int last_cpu_of(const char *list)
{
    const char *last = list + strlen(list);

    while (last > list && last[-1] != '-' && last[-1] != ',')
        last--;
    long cpu = strtol(last, NULL, 10);
    return cpu >= 0 && cpu < SIM_MAX_CPUS ? (int)cpu : SIM_MAX_CPUS - 1;
}

static void add_core(struct sim_pmu *pmu)
{
    const char *cpus = text_of(SIM_PMUS, pmu->name, "/cpus");

    if (*cpus) {
        pmu->first_cpu = (int)strtol(cpus, NULL, 10);
        pmu->last_cpu = last_cpu_of(cpus);
    }
    pmu->top_down = *text_of(SIM_PMUS, pmu->name, "/events/slots");
    for (int i = 0; i < kind_count; i++)
        if (strcmp(counters[i].pmu, pmu->name) == 0 && counters[i].total)
            pmu->counters = counters[i].total - (sim_design == SIM_INTEL);
}

static bool add_pmu(const char *name, void *context)
{
    bool is_arm = strncmp(name, "armv", 4) == 0 || strncmp(name, "apple_", 6) == 0;
    bool is_core = is_arm || strcmp(name, "cpu") == 0 || strncmp(name, "cpu_", 4) == 0;
    struct sim_pmu pmu = {.type = (uint32_t)strtoul(text_of(SIM_PMUS, name, "/type"), NULL, 10),
                          .last_cpu = sim_hardware.cpus - 1,
                          .counters = DEFAULT_COUNTERS};

    (void)context;
    snprintf(pmu.name, sizeof pmu.name, "%s", name);
    if (is_core) {
        pmu.kind = is_arm ? PMU_ARM : PMU_INTEL;
        add_core(&pmu);
    } else if (*text_of(SIM_PMUS, name, "/cpumask")) {
        pmu.kind = PMU_UNCORE;
    } else if (strcmp(name, "software") == 0 || strcmp(name, "msr") == 0) {
        pmu.kind = *name == 'm' ? PMU_MSR : PMU_SOFTWARE;
        pmu.counters = 0;
    } else {
        return true;
    }
    sim_hardware.pmus[sim_hardware.pmu_count++] = pmu;
    return sim_hardware.pmu_count < SIM_MAX_PMUS;
}

static enum sim_design find_design(void)
{
    const char *cpuinfo = text_of("/proc", "cpuinfo", "");

    if (strstr(cpuinfo, "GenuineIntel"))
        return SIM_INTEL;
    if (strstr(cpuinfo, "CPU implementer"))
        return strstr(cpuinfo, ": 0x61\n") ? SIM_APPLE : SIM_ARM;
    return sim_hardware.has_cpuid ? SIM_AMD : strstr(cpuinfo, "POWER") ? SIM_POWER9 : SIM_RISCV;
}

static void build_machine(void)
{
    const char *capabilities = strstr(text_of("/proc", "self", "/status"), "CapEff:");
    unsigned long long held = capabilities ? strtoull(capabilities + strlen("CapEff:"), NULL, 16) : 0;
    long long sockets = 1;
    char path[128];

    sim.sys_admin = held >> CAPABILITY_SYS_ADMIN & 1;
    sim_hardware.perfmon = sim.sys_admin || (held >> CAPABILITY_PERFMON & 1);
    sim_hardware.cpus = last_cpu_of(text_of(SIM_CPUS, "present", "")) + 1;
    for (int cpu = 0; cpu < sim_hardware.cpus; cpu++) {
        snprintf(path, sizeof path, SIM_CPUS "/cpu%d/topology/physical_package_id", cpu);
        sim_hardware.offline[cpu] = !*text_of("", path, "");
        sockets += sim_setting(path) == sockets;
    }
    sim_hardware.cpus_per_socket = (int)((sim_hardware.cpus + sockets - 1) / sockets);
    sim_design = find_design();
    /* One of Intel's counters for instructions is a fixed one. */
    sim.counters_backed -= sim.counters_backed > 1 && sim_design == SIM_INTEL;
    kernel_list_folder(SIM_PMUS, add_pmu, NULL);
    sim_steer_libpfm4(*libpfm4_name ? libpfm4_name : NULL);
}

/* Gives the number of the first line that is wrong, 0 if none is, or -1 if the file stops short. */
static int take_lines(FILE *file)
{
    static char line[MAX_LINE];

    for (int number = 1; fgets(line, sizeof line, file); number++) {
        size_t length = strcspn(line, "\r\n");

        if (length == sizeof line - 1 || number == MAX_LINES)
            return number;
        while (length > 0 && line[length - 1] == ' ')
            length--;
        line[length] = '\0';
        if (number > 1 && strcmp(line, "end") == 0)
            return 0;
        if (number == 1 ? strcmp(line + (strncmp(line, "\xef\xbb\xbf", 3) ? 0 : 3), "tally_bundle 1") != 0
                        : !take_line(line))
            return number;
    }
    return -1;
}

const char *sim_boot_bundle(const char *path)
{
    static char fault[1024];
    FILE *file = fopen(path, "r");

    if (!file) {
        snprintf(fault, sizeof fault, "%s is no machine, and no bundle: %s", path, strerror(errno));
        return fault;
    }
    sim_hardware.booted = true;
    int line = take_lines(file);
    fclose(file);
    if (line < 0)
        snprintf(fault, sizeof fault, "%s is cut short: a bundle's last line is 'end'", path);
    else if (line == 1)
        snprintf(fault, sizeof fault, "%s is no bundle that this version reads: it must begin 'tally_bundle 1'", path);
    else if (line > 0)
        snprintf(fault, sizeof fault, "%s:%d: this line of the bundle is damaged", path, line);
    else
        build_machine();
    return line ? fault : NULL;
}
