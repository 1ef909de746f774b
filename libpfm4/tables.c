/* Listing and describing. Neither needs an encoding: encoding an alias gives its target's index, which would send a
 * walk backwards. */
#include <stdio.h>
#include <string.h>

#include "libpfm4/adapter.h"
#include "libpfm4/events.h"
#include "os/ascii.h"

/* A newer library has more PMUs than this header's PFM_PMU_MAX, and the ids have gaps. */
enum { HIGHEST_PMU_ID = 2048, NOT_LOADED = -1 };

static struct event_table tables[MAX_TABLES];
static pfm_pmu_t table_ids[MAX_TABLES];
static int table_count = NOT_LOADED;

static enum table_role role_of(const pfm_pmu_info_t *pmu)
{
    if (pmu->type == PFM_PMU_TYPE_UNCORE)
        return TABLE_UNCORE;
    if (pmu->type != PFM_PMU_TYPE_CORE)
        return TABLE_KERNEL;
    return strcmp(pmu->name, "ix86arch") == 0 ? TABLE_ARCHITECTURAL : TABLE_CORE;
}

static int pmu_details(pfm_pmu_t id, pfm_pmu_info_t *pmu)
{
    pmu->size = sizeof *pmu;
    return pfm_get_pmu_info(id, pmu);
}

static void load_tables(void)
{
    pfm_pmu_info_t pmu = {0};

    table_count = 0;
    if (pfm_initialize() != PFM_SUCCESS)
        return;
    for (int id = 0; id < HIGHEST_PMU_ID && table_count < MAX_TABLES; id++) {
        int error = pmu_details((pfm_pmu_t)id, &pmu);

        if (error == PFM_ERR_INVAL && id >= PFM_PMU_MAX)
            break;
        if (error != PFM_SUCCESS || !pmu.is_present)
            continue;
        table_ids[table_count] = pmu.pmu;
        tables[table_count++] = (struct event_table){pmu.name, role_of(&pmu), pmu.nevents > 0 ? pmu.first_event : -1};
    }
}

void tables_forget(void)
{
    table_count = NOT_LOADED;
}

int tables_count(void)
{
    if (table_count == NOT_LOADED)
        load_tables();
    return table_count;
}

const struct event_table *table_at(int index)
{
    return &tables[index];
}

const struct event_table *table_of_core(void)
{
    for (int i = 0; i < tables_count(); i++)
        if (tables[i].role == TABLE_CORE)
            return &tables[i];
    return NULL;
}

bool event_details(int event, pfm_event_info_t *details)
{
    *details = (pfm_event_info_t){.size = sizeof *details};
    return event >= 0 && pfm_get_event_info(event, PFM_OS_PERF_EVENT_EXT, details) == PFM_SUCCESS;
}

bool event_mask(int event, int *position, pfm_event_attr_info_t *mask)
{
    for (;; ++*position) {
        *mask = (pfm_event_attr_info_t){.size = sizeof *mask};
        if (pfm_get_event_attr_info(event, *position, PFM_OS_PERF_EVENT_EXT, mask) != PFM_SUCCESS)
            return false;
        if (mask->type == PFM_ATTR_UMASK)
            return true;
    }
}

size_t next_attribute(const char **attributes, const char **token)
{
    *token = *attributes + strspn(*attributes, ":.");
    *attributes = *token + strcspn(*token, ":.");
    return (size_t)(*attributes - *token);
}

locale_t use_plain_locale(void)
{
    static locale_t plain;

    if (!plain)
        plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return uselocale(plain);
}

int event_index(const char *name, const char **attributes)
{
    const char *separator = strstr(name, "::"), *event = separator ? separator + 2 : name;
    char bare[NAME_SIZE];

    *attributes = event + strcspn(event, ":.");
    snprintf(bare, sizeof bare, "%.*s", (int)(*attributes - name), name);
    /* libpfm4 would read a list, and answer for its first event. */
    if (strchr(name, ',') || *attributes == event || tables_count() == 0)
        return -1;
    locale_t programs = use_plain_locale();
    int index = pfm_find_event(bare);
    uselocale(programs);
    return index;
}

bool table_find(const char *name, enum table_role *role, struct cursor *cursor)
{
    const char *attributes;
    pfm_event_info_t details;
    pfm_pmu_info_t pmu = {0};
    int event = event_index(name, &attributes);

    if (event < 0)
        return false;
    /* Beside a forced PMU, libpfm4 still finds and encodes the kernel's events, but has no details of them. */
    bool detailed = event_details(event, &details) && pmu_details(details.pmu, &pmu) == PFM_SUCCESS;
    *role = detailed ? role_of(&pmu) : TABLE_KERNEL;
    *cursor = (struct cursor){.event = event, .mask = -1};
    while (cursor->source < table_count - 1 && table_ids[cursor->source] != details.pmu)
        cursor->source++;
    return true;
}

bool table_first_event(struct cursor *cursor)
{
    const char *name = tables[cursor->source].name;
    /* perf_raw's one entry is a placeholder for any raw code, and Zen 1's table is there under two names. */
    bool is_unlisted = strcmp(name, "perf_raw") == 0 ||
                       (strcmp(name, "amd64_fam17h_zen1") == 0 && strcmp(table_of_core()->name, "amd64_fam17h") == 0);

    cursor->event = tables[cursor->source].first_event;
    cursor->mask = -1;
    return cursor->event >= 0 && !is_unlisted;
}

bool table_next_event(struct cursor *cursor)
{
    cursor->event = pfm_get_event_next(cursor->event);
    cursor->mask = -1;
    return cursor->event >= 0;
}

bool table_next_mask(struct cursor *cursor)
{
    pfm_event_attr_info_t mask;

    cursor->mask++;
    return event_mask(cursor->event, &cursor->mask, &mask);
}

void table_name(const struct cursor *cursor, char name[NAME_SIZE])
{
    const struct event_table *table = &tables[cursor->source];
    bool prefixed = table != table_of_core();
    pfm_event_info_t details;
    pfm_event_attr_info_t mask;
    int position = cursor->mask;
    bool masked = position >= 0 && event_mask(cursor->event, &position, &mask);

    snprintf(name, NAME_SIZE, "%s%s%s%s%s", prefixed ? table->name : "", prefixed ? "::" : "",
             event_details(cursor->event, &details) ? details.name : "", masked ? ":" : "", masked ? mask.name : "");
}

void table_describe(const char *name, PAPI_event_info_t *info)
{
    const char *attributes, *token, *separator = ", masks:";
    int event = event_index(name, &attributes);
    pfm_event_info_t details;
    pfm_event_attr_info_t mask;

    if (!event_details(event, &details))
        return;
    snprintf(info->long_descr, sizeof info->long_descr, "%s", details.desc ? details.desc : "");
    for (size_t length; (length = next_attribute(&attributes, &token));) {
        for (int position = 0; event_mask(event, &position, &mask); position++) {
            size_t used = strlen(info->long_descr);

            if (!ascii_spells(token, length, mask.name) || !mask.desc)
                continue;
            snprintf(info->long_descr + used, sizeof info->long_descr - used, "%s%s", separator, mask.desc);
            separator = ":";
        }
    }
}
