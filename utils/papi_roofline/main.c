#include <errno.h>
#include <libgen.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/machine.h"
#include "os/topology.h"
#include "utils/common/escape.h"
#include "utils/common/json.h"
#include "utils/papi_roofline/team.h"
#include "utils/roofline/ceilings.h"

#define DEFAULT_OUTPUT "roofline.json"

enum {
    MOST_LEVELS = 4,
    MOST_CACHES = 10,
    LEAST_MEMORY_MIB = 512,
    TIMES_THE_CACHE = 8,
    MOST_PASSES = 6,
    SECONDS_A_PASS = 4
};

static const char *output;
static int seconds = 24, memory_mib;

static const struct flag flags[] = {
    {'o', "output", "FILE", "save the ceilings there (default " DEFAULT_OUTPUT ")", .text = &output},
    {0, "seconds", "N", "measure for about that long in all (default 24)", .number = &seconds, .min = 1, .max = 3600},
    {0, "memory", "MIB", "the data that all threads together stream from memory", .number = &memory_mib, .min = 1,
     .max = 1 << 20},
    {0},
};

static const struct command command = {
    .name = "papi_roofline",
    .summary = "Measures this machine's peak FLOP rate and the bandwidth of each cache and of memory.",
    .details = "It uses one CPU, and then all that it may run on. papi_report --roofline FILE plots regions under the "
               "ceilings.",
    .flags = flags,
};

static int cpus[MAX_CPUS];
static struct ceilings ceilings;
static bool was_disturbed[MAX_CEILINGS];
static int pass, passes;

static int find_cpus(void)
{
    cpu_set_t *set = allocated(CPU_ALLOC(MAX_CPUS));
    int count = 0;

    if (sched_getaffinity(0, CPU_ALLOC_SIZE(MAX_CPUS), set) != 0)
        die("cannot tell which CPUs may be used: %s", strerror(errno));
    for (int cpu = 0; cpu < MAX_CPUS; cpu++)
        if (CPU_ISSET_S((size_t)cpu, CPU_ALLOC_SIZE(MAX_CPUS), set))
            cpus[count++] = cpu;
    CPU_FREE(set);
    return count;
}

/* The bytes of each level of data cache that fall to the first of so many threads; 0 for a level that is not there. */
static void find_shares(int threads, double shares[1 + MOST_LEVELS])
{
    for (int index = 0; index < MOST_CACHES; index++) {
        char folder[128], type[32], size[32], *unit;
        struct cpu_list sharers;
        long long level;
        int users = 0;

        snprintf(folder, sizeof folder, CPU_FOLDER "/cpu%d/cache/index%d", cpus[0], index);
        if (!file_number(&level, "%s/level", folder) || level < 1 || level > MOST_LEVELS ||
            !file_text(type, sizeof type, "%s/type", folder) || strcmp(type, "Instruction") == 0 ||
            !file_text(size, sizeof size, "%s/size", folder) || !file_cpu_list(&sharers, "%s/shared_cpu_list", folder))
            continue;
        for (int i = 0; i < threads; i++)
            users += cpu_list_has(&sharers, cpus[i]);
        shares[level] = strtod(size, &unit) / (users ? users : 1);
        shares[level] *= *unit == 'M' ? 1 << 20 : *unit == 'K' ? 1 << 10 : 1;
    }
}

static double memory_for_each(int threads, double last_share)
{
    double total = memory_mib * 1048576.0, most = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 4;

    if (!memory_mib) {
        total = TIMES_THE_CACHE * last_share * threads;
        total = total > LEAST_MEMORY_MIB * 1048576.0 ? total : LEAST_MEMORY_MIB * 1048576.0;
        total = total < most ? total : most;
    }
    if (total / threads < 2 * last_share)
        notice("the data is so small that the caches hold much of it, and memory will seem faster than it is");
    return total / threads;
}

static void measure(enum ceiling_kind kind, const char *name, struct trial trial, double bytes)
{
    struct ceiling *ceiling = &ceilings.items[ceilings.count++];

    progress("Measuring %s on %d of the CPUs", name, trial.thread_count);
    trial.bytes = bytes < KERNEL_BLOCK ? KERNEL_BLOCK : (size_t)(bytes / KERNEL_BLOCK) * KERNEL_BLOCK;
    struct outcome outcome = run_trial(&trial);
    if (pass > 0 && outcome.rate <= ceiling->value)
        return;
    *ceiling = (struct ceiling){.kind = kind, .threads = trial.thread_count, .value = outcome.rate};
    snprintf(ceiling->name, sizeof ceiling->name, "%s", name);
    was_disturbed[ceiling - ceilings.items] = outcome.was_disturbed;
}

static void measure_all(const struct kernels *kernels, int threads, double time)
{
    double shares[1 + MOST_LEVELS] = {0}, below = 0;
    int trials = 3;

    find_shares(threads, shares);
    for (int level = 1; level <= MOST_LEVELS; level++)
        trials += shares[level] > 0;
    struct trial trial = {cpus, threads, &kernels->doubles, 1, .seconds = time / trials};
    measure(CEILING_FLOPS, "double", trial, 0);
    trial.kernels = &kernels->singles;
    measure(CEILING_FLOPS, "single", trial, 0);
    trial.kernels = kernels->streams;
    trial.kernel_count = STREAM_KERNELS;
    for (int level = 1; level <= MOST_LEVELS; level++) {
        const char name[] = {'L', (char)('0' + level), '\0'};

        if (shares[level] <= 0)
            continue;
        /* A cache that is hardly larger than the one below holds only what that one evicts, so their sizes add up. */
        measure(CEILING_BANDWIDTH, name, trial, shares[level] / 2 + (shares[level] < 4 * below ? below : 0));
        below = shares[level];
    }
    if (below <= 0 && threads == 1 && pass == 0)
        notice("the kernel does not give the caches' sizes, so only memory is measured");
    /* Its data takes long to set up, and its speed depends little on the clock. */
    if (pass > 0) {
        ceilings.count++;
        return;
    }
    trial.seconds *= passes;
    measure(CEILING_BANDWIDTH, "memory", trial, memory_for_each(threads, below));
}

static void print_table(int threads)
{
    int rows = threads > 1 ? ceilings.count / 2 : ceilings.count;

    write_visible(stdout, ceilings.cpu);
    printf(", with %s\n\n%-18s %10s", ceilings.instructions, "", "1 thread");
    if (threads > 1)
        printf(" %6d threads", threads);
    for (const struct ceiling *row = ceilings.items; row < ceilings.items + rows; row++) {
        bool is_flops = row->kind == CEILING_FLOPS;

        printf("\n%-6s %-11s %10.1f", row->name, is_flops ? "precision" : "", row->value);
        if (threads > 1)
            printf(" %14.1f", row[rows].value);
        printf("  %s", is_flops ? "GFLOP/s" : "GB/s");
    }
    putchar('\n');
}

/* So that no measuring is wasted. The file itself is not touched until there is something to put in it. */
static void check_output(void)
{
    if (!output && access(DEFAULT_OUTPUT, F_OK) == 0 && ceilings_load(&ceilings, DEFAULT_OUTPUT) != PAPI_OK)
        die(DEFAULT_OUTPUT " is there, and holds something else; name a file with -o");
    output = output ? output : DEFAULT_OUTPUT;
    bool is_there = access(output, F_OK) == 0;
    char *copy = allocated(strdup(output));
    if (access(is_there ? output : dirname(copy), W_OK) != 0)
        die("cannot write %s: %s", output, strerror(errno));
    free(copy);
}

int main(int argc, char **argv)
{
    const struct kernels *kernels = widest_kernels();
    struct cpu_model cpu;

    command_parse(&command, argc, argv);
    json_prepare(NULL);
    check_output();
    machine_cpu(&cpu);
    snprintf(ceilings.cpu, sizeof ceilings.cpu, "%s", cpu.name);
    snprintf(ceilings.instructions, sizeof ceilings.instructions, "%s", kernels->instructions);
    int threads = find_cpus();
    /* The clock rate comes and goes, so each ceiling is tried at several times. */
    passes = seconds / SECONDS_A_PASS < MOST_PASSES ? 1 + seconds / SECONDS_A_PASS : MOST_PASSES;
    for (pass = 0; pass < passes; pass++) {
        ceilings.count = 0;
        measure_all(kernels, 1, seconds / 2.0 / passes);
        if (threads > 1)
            measure_all(kernels, threads, seconds / 2.0 / passes);
    }
    progress_clear();
    FILE *stream = fopen(output, "we");
    if (stream)
        ceilings_print(&ceilings, stream);
    else
        notice("cannot write %s: %s", output, strerror(errno));
    bool saved = stream && output_complete(stream, output) && fclose(stream) == 0;
    print_table(threads);
    if (saved)
        printf("\nSaved in %s\n", output);
    if (memchr(was_disturbed, true, sizeof was_disturbed))
        notice("other programs kept the CPUs busy, so some ceilings are too low; measure on an idle machine");
    return command_finish(saved ? 0 : EXIT_FAILURE);
}
