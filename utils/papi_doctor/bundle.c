/* The file for a bug report, from which the scripted kernel can boot the same machine. Only files and lines that are
 * listed here go into it, so that it names neither the host nor the user. docs/troubleshooting.md has the format. */
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "components/perf_common/descriptor.h"
#include "components/perf_common/trial.h"
#include "os/exercise.h"
#include "os/kernel.h"
#include "os/topology.h"
#include "utils/common/command.h"
#include "utils/papi_doctor/checkup.h"

#define LENGTH(array) (sizeof(array) / sizeof *(array))

enum { FILE_SIZE = 16384, MOST_TRIALS = 512, MOST_ENCODINGS = 32 };

static FILE *bundle;

static void write_text(const char *path, const char *text)
{
    fprintf(bundle, "file %s\t", path);
    for (; *text; text++)
        if (*text == '\n' || *text == '\\')
            fputs(*text == '\n' ? "\\n" : "\\\\", bundle);
        else if (*text != '\r')
            putc(*text, bundle);
    putc('\n', bundle);
}

static bool copy_file(const char *name, void *folder)
{
    char path[PATH_MAX], text[FILE_SIZE];

    if (snprintf(path, sizeof path, "%s/%s", (const char *)folder, name) < (int)sizeof path &&
        file_text(text, sizeof text, "%s", path))
        write_text(path, text);
    return true;
}

/* A name that ends in a slash is a folder. */
static void copy_files(const char *folder, const char *const *names)
{
    char inner[PATH_MAX];

    for (; *names; names++) {
        size_t length = strlen(*names);

        snprintf(inner, sizeof inner, "%s/%.*s", folder, (int)length - 1, *names);
        if ((*names)[length - 1] == '/')
            kernel_list_folder(inner, copy_file, inner);
        else
            copy_file(*names, (void *)folder);
    }
}

#define COPY_FILES(folder, ...) copy_files(folder, (const char *const[]){__VA_ARGS__, NULL})

/* Up to the first empty line, the lines that begin with one of the labels. */
static void copy_lines(const char *path, const char *const *labels)
{
    char text[FILE_SIZE], kept[FILE_SIZE] = "", *end = kept;

    if (!file_text(text, sizeof text, "%s", path))
        return;
    for (const char *line = text; *line && *line != '\n';) {
        size_t length = strcspn(line, "\n");
        const char *const *label = labels;

        length += line[length] == '\n';
        while (*label && strncmp(line, *label, strlen(*label)) != 0)
            label++;
        if (*label)
            end = mempcpy(end, line, length);
        line += length;
    }
    write_text(path, kept);
}

#define COPY_LINES(path, ...) copy_lines(path, (const char *const[]){__VA_ARGS__, NULL})

static void copy_cpus(void)
{
    struct cpu_list present;
    char folder[PAPI_MAX_STR_LEN];

    COPY_LINES("/proc/cpuinfo", "processor", "vendor_id", "cpu", "CPU", "model", "stepping", "microcode", "flags",
               "Features", "revision", "clock", "isa", "uarch", "mvendorid", "marchid", "mimpid");
    COPY_FILES(CPU_FOLDER, "online", "present", "possible", "cpu0/cpufreq/cpuinfo_max_freq");
    file_cpu_list(&present, CPU_FOLDER "/present");
    for (int cpu = -1; (cpu = cpu_list_next(&present, cpu)) >= 0;) {
        snprintf(folder, sizeof folder, CPU_FOLDER "/cpu%d", cpu);
        COPY_FILES(folder, "online", "topology/physical_package_id", "topology/core_id", "topology/core_siblings_list",
                   "topology/thread_siblings_list", "regs/identification/midr_el1");
    }
    for (int index = 0; index < 5; index++) {
        snprintf(folder, sizeof folder, CPU_FOLDER "/cpu0/cache/index%d", index);
        COPY_FILES(folder, "level", "type", "size", "coherency_line_size", "ways_of_associativity", "number_of_sets");
    }
}

static void copy_machine(const struct surroundings *machine)
{
    static const uint32_t leaves[] = {0, 1, 7, 0xa, 0x1a, 0x40000000, 0x40000100, 0x80000000, 0x80000001, 0x80000022};
    char folder[PATH_MAX];
    uint32_t words[4];

    for (size_t i = 0; i < LENGTH(leaves) && kernel_cpuid(leaves[i], 0, words); i++)
        fprintf(bundle, "cpuid %#x %#x %#x %#x %#x\n", leaves[i], words[0], words[1], words[2], words[3]);
    COPY_FILES("/proc/sys/kernel", "osrelease", "perf_event_paranoid", "nmi_watchdog", "perf_user_access",
               "perf_event_max_sample_rate");
    COPY_LINES("/proc/self/status", "TracerPid:", "CapEff:", "Seccomp:");
    COPY_FILES("/sys", "class/dmi/id/sys_vendor", "class/dmi/id/product_name", "class/dmi/id/bios_version",
               "hypervisor/type");
    COPY_FILES("/proc/device-tree", "compatible", "hypervisor/compatible");
    /* Anywhere else this tag is the owner's number for the machine. */
    if (machine->platform == PLATFORM_AZURE)
        write_text("/sys/class/dmi/id/chassis_asset_tag", AZURE_ASSET_TAG);
    copy_cpus();
    for (int i = 0; i < machine->pmus.count; i++) {
        snprintf(folder, sizeof folder, PMU_FOLDER "/%s", machine->pmus.name[i]);
        COPY_FILES(folder, "type", "cpus", "cpumask", "caps/", "format/", "events/");
    }
}

/* Each event once. One that opens and never runs says nothing about the machine. */
static void write_trial(uint32_t type, uint64_t config)
{
    static struct {
        uint32_t type;
        uint64_t config;
    } tried[MOST_TRIALS];
    static size_t count;
    struct encoding event = type == PERF_TYPE_SOFTWARE ? descriptor_probe(PAPI_DOM_USER) : core_event(type, config);

    for (size_t i = 0; i < count; i++)
        if (tried[i].type == type && tried[i].config == config)
            return;
    if (count == LENGTH(tried))
        return;
    tried[count].type = type;
    tried[count++].config = config;
    int error = descriptor_try(&event, (struct place){.tid = 0, .cpu = -1});
    enum motion motion = error ? MOTION_ABSENT : trial_of(&event, exercise);
    if (motion >= MOTION_ABSENT)
        fprintf(bundle, "trial %u %#llx %d\n", type, (unsigned long long)config,
                error ? error : motion == MOTION_MOVED);
}

static void write_preset_trials(int preset)
{
    PAPI_event_info_t info;
    PAPIX_encoding_t encodings[MOST_ENCODINGS] = {{.size = sizeof *encodings}};
    struct perf_event_attr attr;

    if (PAPI_get_event_info(preset, &info) != PAPI_OK)
        return;
    for (unsigned term = 0; term < info.count && term < LENGTH(info.code); term++) {
        int code = (int)info.code[term];

        for (int i = 0, count = PAPIX_encode_event(code, PAPI_DOM_USER, encodings, MOST_ENCODINGS);
             i < count && i < MOST_ENCODINGS; i++) {
            memcpy(&attr, encodings[i].attr, sizeof attr);
            write_trial(attr.type, attr.config);
        }
    }
}

static void write_trials(const struct trials *tried)
{
    enum { GENERIC_EVENTS = 10, CACHES = 7, MISS = 1 << 16, WRITE = 1 << 8 };
    int preset = PAPI_PRESET_MASK;

    if (libpfm4_model(tried))
        fprintf(bundle, "libpfm4 %s\n", libpfm4_model(tried));
    for (const struct kind_counters *kind = tried->kinds; kind < tried->kinds + tried->kind_count; kind++)
        fprintf(bundle, "counters %s %d %d %d\n", kind->pmu, kind->total, kind->free, kind->real);
    for (int i = 0; i < tried->withheld.count; i++)
        fprintf(bundle, "withheld %s\n", tried->withheld.name[i]);
    write_trial(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);
    for (unsigned event = 0; event < GENERIC_EVENTS; event++)
        write_trial(PERF_TYPE_HARDWARE, event);
    for (unsigned event = 0; event < 4 * CACHES; event++)
        write_trial(PERF_TYPE_HW_CACHE, event / 4 | (event & 1 ? MISS : 0) | (event & 2 ? WRITE : 0));
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_event(&preset, step) == PAPI_OK; step = PAPI_PRESET_ENUM_AVAIL)
        write_preset_trials(preset);
}

/* A line that names a file in the user's home is left out. */
static void write_as_comments(FILE *text)
{
    const char *home = getenv("HOME");
    char *line = NULL;
    size_t size;

    while (getline(&line, &size, text) > 0)
        if (!home || strlen(home) < 2 || !strstr(line, home))
            fprintf(bundle, "# %.*s\n", (int)strcspn(line, "\n"), line);
    free(line);
    fclose(text);
}

static void write_findings(const struct checkup *checkup)
{
    char *findings = NULL;
    size_t size;
    FILE *text = allocated(open_memstream(&findings, &size));

    print_findings(text, checkup);
    fclose(text);
    write_as_comments(allocated(fmemopen(findings, size, "r")));
    free(findings);
}

/* The papi_validate that was installed with this command. */
static void write_validation(void)
{
    char path[PATH_MAX + sizeof "papi_validate"] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX - 1) > 0 ? strrchr(path, '/') : NULL;
    posix_spawn_file_actions_t actions;
    int ends[2], status;
    pid_t child;

    strcpy(slash ? slash + 1 : path, "papi_validate");
    if (pipe2(ends, O_CLOEXEC) != 0)
        die("no descriptor is left; raise the limit with ulimit -n");
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    int error = posix_spawn(&child, path, &actions, NULL, (char *[]){path, NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    write_as_comments(allocated(fdopen(ends[0], "r")));
    if (error)
        fprintf(bundle, "# papi_validate could not be run: %s\n", strerror(error));
    else if (waitpid(child, &status, 0) == child)
        fprintf(bundle, "# papi_validate ended with %s %d\n", WIFEXITED(status) ? "status" : "signal",
                WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
}

void write_bundle(FILE *stream, const struct checkup *checkup)
{
    bundle = stream;
    fputs("tally_bundle 1\n", bundle);
    write_findings(checkup);
    if (checkup->verdict == HARDWARE_COUNTS)
        write_validation();
    else
        fputs("# papi_validate was not run, as no hardware event counts\n", bundle);
    write_trials(&checkup->tried);
    copy_machine(&checkup->machine);
    fputs("end\n", bundle);
}
