#include <stdlib.h>
#include <string.h>

#include "os/topology.h"
#include "papi_ext.h"
#include "utils/common/command.h"
#include "utils/common/events.h"
#include "utils/common/workload.h"
#include "utils/papi_doctor/checkup.h"

enum { PAGES = 1000, INSTRUCTIONS = 1000000, EXCESS_PERCENT = 2 };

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
    count->status = status;
    count->cause = PAPIX_last_cause();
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

static bool may_count_a_cpu(const char *event)
{
    struct cpu_list online;

    topology_online(&online);
    int set = set_of_events(NULL, 0);
    PAPI_option_t option = {.cpu = {.eventset = set, .cpu_num = (unsigned)cpu_list_next(&online, -1)}};
    bool allowed = PAPI_add_named_event(set, event) == PAPI_OK && PAPI_set_opt(PAPI_CPU_ATTACH, &option) == PAPI_OK;

    discard(set);
    return allowed;
}

/* A component lists libpfm4's PMUs and the kernel's together. */
static void add_libpfm4_pmus(struct name_list *pmus, const PAPI_component_info_t *info,
                             const struct name_list *kernel_pmus)
{
    for (int i = 0; i < PAPI_PMU_MAX && info->pmu_names[i]; i++)
        if (!names_have(kernel_pmus, info->pmu_names[i]))
            names_add(pmus, info->pmu_names[i]);
}

const char *libpfm4_model(const struct trials *tried)
{
    for (int i = 0; i < tried->libpfm4_pmus.count; i++) {
        const char *name = tried->libpfm4_pmus.name[i];

        if (strncmp(name, "perf", 4) != 0 && strcmp(name, "ix86arch") != 0)
            return name;
    }
    return NULL;
}

static void find_withheld_presets(struct name_list *withheld)
{
    char name[PAPI_MAX_STR_LEN];
    int preset = PAPI_PRESET_MASK;

    for (int step = PAPI_ENUM_FIRST; PAPI_enum_event(&preset, step) == PAPI_OK; step = PAPI_ENUM_EVENTS)
        if (PAPI_query_event(preset) != PAPI_OK && PAPIX_last_cause() == PAPIX_CAUSE_HYPERVISOR &&
            PAPI_event_code_to_name(preset, name) == PAPI_OK)
            names_add(withheld, name);
}

/* Listing a component's events starts it, and gives the cause if it is off. */
static void try_components(struct trials *tried)
{
    for (int i = 0; i < PAPI_num_components() && i < MAX_CHECKED_COMPONENTS; i++) {
        int code = PAPI_NATIVE_MASK;
        PAPIX_cause_t cause = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, i) ? PAPIX_last_cause() : PAPIX_CAUSE_NONE;
        const PAPI_component_info_t *info = describe_component(i);

        tried->components[tried->component_count++] =
            info->disabled ? (struct component_state){info->name, cause, info->disabled_reason}
                           : (struct component_state){.name = info->name};
    }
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
    count_counters(tried, machine);
    find_withheld_presets(&tried->withheld);
    try_components(tried);
    tried->presets = info->num_preset_events;
    tried->fast_read = info->fast_counter_read;
}
