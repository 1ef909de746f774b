#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "papi_ext.h"
#include "utils/common/command.h"
#include "utils/common/events.h"
#include "utils/common/workload.h"
#include "utils/papi_doctor/checkup.h"

enum { PAGES = 1000, INSTRUCTIONS = 1000000, MAX_COUNTERS = 64, EXCESS_PERCENT = 2 };

/* The kernel's generic events come first, since no event file can redefine them, but a forced PMU may hide them. */
static const char *known_name(const char *generic, const char *other)
{
    int code;

    return getenv("LIBPFM_FORCE_PMU") && PAPI_event_name_to_code(generic, &code) != PAPI_OK ? other : generic;
}

bool count_is_right(const struct live_count *count)
{
    long long excess = count->measured - count->expected;

    return count->measured > 0 &&
           (count->expected == 0 || (excess >= 0 && excess <= count->expected * EXCESS_PERCENT / 100));
}

static int start_event(int *set, const char *event)
{
    int status;

    *set = PAPI_NULL;
    status = PAPI_create_eventset(set);
    if (status == PAPI_OK)
        status = PAPI_add_named_event(*set, event);
    return status == PAPI_OK ? PAPI_start(*set) : status;
}

static void discard(int set)
{
    PAPI_stop(set, NULL);
    PAPI_cleanup_eventset(set);
    PAPI_destroy_eventset(&set);
}

static void keep_refusal(struct live_count *count, int status)
{
    snprintf(count->refusal, sizeof count->refusal, "%s", library_reason(status));
}

static void count_live(struct live_count *count, void (*work)(long long), long long amount)
{
    int set;
    int status = start_event(&set, count->event);

    if (status == PAPI_OK) {
        work(amount);
        status = PAPI_stop(set, &count->measured);
    }
    if (status != PAPI_OK)
        keep_refusal(count, status);
    discard(set);
}

/* Starts one-event sets until one is refused. Like the library's total, this is of the counters that take
 * instructions. */
static int count_free_counters(const char *instructions)
{
    int sets[MAX_COUNTERS], running = 0;

    while (running < MAX_COUNTERS && start_event(&sets[running], instructions) == PAPI_OK)
        running++;
    for (int i = 0; i <= running && i < MAX_COUNTERS; i++)
        discard(sets[i]);
    return running;
}

static bool may_count_a_cpu(const char *event)
{
    int set = set_of_events(NULL, 0);
    PAPI_option_t option = {.cpu = {.eventset = set, .cpu_num = (unsigned)sched_getcpu()}};
    bool allowed = PAPI_add_named_event(set, event) == PAPI_OK && PAPI_set_opt(PAPI_CPU_ATTACH, &option) == PAPI_OK;

    discard(set);
    return allowed;
}

/* A component lists libpfm4's PMUs and the kernel's together. */
static void add_libpfm4_pmus(struct names *pmus, const PAPI_component_info_t *info, const struct names *kernel_pmus)
{
    for (int i = 0; i < PAPI_PMU_MAX && info->pmu_names[i]; i++)
        if (!names_have(kernel_pmus, info->pmu_names[i]))
            names_add(pmus, info->pmu_names[i]);
}

void run_trials(struct trials *tried, const struct surroundings *machine)
{
    int status = PAPI_library_init(PAPI_VER_CURRENT);

    tried->software = (struct live_count){"perf::PAGE-FAULTS", "page faults", .expected = PAGES};
    tried->hardware =
        (struct live_count){"perf::INSTRUCTIONS", "instructions", .expected = KNOWN_LOOP ? INSTRUCTIONS : 0};
    if (status != PAPI_VER_CURRENT) {
        keep_refusal(&tried->software, status);
        keep_refusal(&tried->hardware, status);
        return;
    }
    snprintf(tried->file_faults, sizeof tried->file_faults, "%s", PAPIX_last_error());
    tried->software.event = known_name(tried->software.event, "software/config=2/");
    tried->hardware.event = known_name(tried->hardware.event, "PAPI_TOT_INS");
    count_live(&tried->software, touch_fresh_pages, PAGES);
    count_live(&tried->hardware, run_known_instructions, INSTRUCTIONS);

    const PAPI_component_info_t *info = describe_component(0);

    add_libpfm4_pmus(&tried->libpfm4_pmus, info, &machine->pmus);
    tried->kernel_mode = info->available_domains & PAPI_DOM_KERNEL;
    tried->whole_cpus = may_count_a_cpu(tried->software.event);
    tried->free_counters = count_free_counters(tried->hardware.event);
    tried->counters = info->num_cntrs > tried->free_counters ? info->num_cntrs : tried->free_counters;
    tried->presets = info->num_preset_events;
    tried->fast_read = info->fast_counter_read;
}
