/* How many counters each kind of core has, how many are free, and how many of those are real. */
#include <sched.h>
#include <string.h>

#include "components/perf_common/descriptor.h"
#include "components/perf_common/trial.h"
#include "os/kernel.h"
#include "utils/common/command.h"
#include "utils/papi_doctor/checkup.h"

static const struct place here = {.tid = 0, .cpu = -1};

static void name_kind(struct kind_counters *kind, const PAPIX_encoding_t *encoding, const struct name_list *pmus)
{
    char cpus[sizeof encoding->cpus];

    strcpy(kind->pmu, "cpu");
    for (int i = 0; i < pmus->count; i++)
        if (file_text(cpus, sizeof cpus, PMU_FOLDER "/%s/cpus", pmus->name[i]) &&
            (strncmp(pmus->name[i], "armv", 4) == 0 || *encoding->cpus) &&
            (!*encoding->cpus || strcmp(cpus, encoding->cpus) == 0))
            memcpy(kind->pmu, pmus->name[i], sizeof kind->pmu);
}

static bool move_to(const char *list, cpu_set_t *set, size_t size)
{
    struct cpu_list cpus;

    cpu_list_parse(&cpus, list);
    CPU_ZERO_S(size, set);
    for (int cpu = -1; (cpu = cpu_list_next(&cpus, cpu)) >= 0;)
        CPU_SET_S((size_t)cpu, size, set);
    return sched_setaffinity(0, size, set) == 0;
}

static void count_kind(struct kind_counters *kind, const struct encoding *instructions, bool is_there)
{
    int offered = counters_for(instructions, here);
    struct census census = {offered, offered};

    if (is_there)
        census = census_of(instructions, offered ? offered : MOST_COUNTERS);
    kind->total = offered ? offered : census.placed;
    kind->free = census.placed;
    /* Where the kernel checks no group, one event may not be counted twice at once. */
    kind->real = offered && census.moved ? census.moved : census.placed;
}

static bool page_allows_reads(const struct encoding *instructions)
{
    const volatile struct perf_event_mmap_page *page;
    int fd = descriptor_open(instructions, here, -1);
    bool allows = false;

    if (fd >= 0 && kernel_map(fd, 0, &page) == 0) {
        allows = page->cap_user_rdpmc;
        kernel_unmap(page, 0);
    }
    if (fd >= 0)
        kernel_close(fd);
    return allows;
}

void count_counters(struct trials *tried, const struct surroundings *machine)
{
    PAPIX_encoding_t encodings[MAX_CORE_KINDS] = {{.size = sizeof *encodings}};
    size_t size = CPU_ALLOC_SIZE(MAX_CPUS);
    int code, count;

    if (tried->hardware.cause == PAPIX_CAUSE_NO_PMU ||
        PAPI_event_name_to_code(tried->hardware.event, &code) != PAPI_OK ||
        (count = PAPIX_encode_event(code, PAPI_DOM_USER, encodings, MAX_CORE_KINDS)) < 1)
        return;
    /* This teaches descriptor_open what an old kernel lacks. */
    const struct encoding software = descriptor_probe(PAPI_DOM_USER);
    descriptor_try(&software, here);
    cpu_set_t *before = allocated(CPU_ALLOC(MAX_CPUS)), *set = allocated(CPU_ALLOC(MAX_CPUS));
    bool can_return = sched_getaffinity(0, size, before) == 0;
    for (; tried->kind_count < count && tried->kind_count < MAX_CORE_KINDS; tried->kind_count++) {
        const PAPIX_encoding_t *encoding = &encodings[tried->kind_count];
        struct perf_event_attr attr;

        memcpy(&attr, encoding->attr, sizeof attr);
        const struct encoding instructions = core_event(attr.type, attr.config);
        name_kind(&tried->kinds[tried->kind_count], encoding, &machine->pmus);
        count_kind(&tried->kinds[tried->kind_count], &instructions, count == 1 || move_to(encoding->cpus, set, size));
        tried->page_allows_reads = page_allows_reads(&instructions);
    }
    if (count > 1 && can_return)
        sched_setaffinity(0, size, before);
    CPU_FREE(before);
    CPU_FREE(set);
}
