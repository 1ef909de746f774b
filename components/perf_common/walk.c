#include "components/perf_common/walk.h"

#include <stdio.h>
#include <string.h>

#include "components/perf_common/pmu.h"
#include "libpfm4/adapter.h"

/* After the tables, each kernel PMU is two sources: the sum over its boxes, if it is the first box, and itself. */
static int pmu_of(const struct cursor *cursor)
{
    return (cursor->source - MAX_TABLES) / 2;
}

static bool is_sum(const struct cursor *cursor)
{
    return (cursor->source - MAX_TABLES) % 2 == 0;
}

struct cursor walk_position(int pmu, int event)
{
    return (struct cursor){.source = MAX_TABLES + 2 * pmu + 1, .event = event, .mask = -1};
}

static bool is_first_box(int index)
{
    const char *name = pmu_name_at(index), *before = index > 0 ? pmu_name_at(index - 1) : "";
    size_t stem = pmu_stem_length(name);

    return stem && !(pmu_stem_length(before) == stem && strncmp(before, name, stem) == 0) &&
           !(strlen(before) == stem && strncmp(before, name, stem) == 0);
}

static bool enter_source(bool system_wide, struct cursor *cursor)
{
    if (cursor->source < MAX_TABLES)
        return cursor->source < tables_count() && (table_at(cursor->source)->role == TABLE_UNCORE) == system_wide &&
               table_first_event(cursor);
    struct pmu *pmu = pmu_at(pmu_of(cursor));
    cursor->event = 0;
    cursor->mask = -1;
    if (!pmu || pmu->system_wide != system_wide || (is_sum(cursor) && !(system_wide && is_first_box(pmu_of(cursor)))))
        return false;
    return pmu_events(pmu)->count > 0;
}

static bool step_in_source(struct cursor *cursor)
{
    if (cursor->source < MAX_TABLES)
        return table_next_event(cursor);
    /* A raw code is in no list, and stands after them all. */
    struct pmu *pmu = pmu_of(cursor) < pmus_count() ? pmu_at(pmu_of(cursor)) : NULL;
    return pmu && ++cursor->event < pmu_events(pmu)->count;
}

static bool advance(bool system_wide, struct cursor *cursor, enum walk step)
{
    if (step == WALK_NEXT_MASK)
        return cursor->source < MAX_TABLES && table_next_mask(cursor);
    if (step == WALK_FIRST)
        cursor->source = -1;
    else if (step_in_source(cursor))
        return true;
    while (++cursor->source < MAX_TABLES + 2 * pmus_count())
        if (enter_source(system_wide, cursor))
            return true;
    return false;
}

int walk_events(bool system_wide, struct cursor *cursor, enum walk step, char name[NAME_SIZE])
{
    if (!advance(system_wide, cursor, step))
        return PAPI_ENOEVNT;
    if (cursor->source < MAX_TABLES) {
        table_name(cursor, name);
        return PAPI_OK;
    }
    const struct pmu *pmu = pmu_at(pmu_of(cursor));
    size_t length = is_sum(cursor) ? pmu_stem_length(pmu->name) : strlen(pmu->name);
    snprintf(name, NAME_SIZE, "%.*s/%s/", (int)length, pmu->name, pmu->events.items[cursor->event]);
    return PAPI_OK;
}

void walk_survey(bool system_wide, PAPI_component_info_t *info)
{
    struct cursor cursor;
    int named = 0;

    info->num_native_events = 0;
    for (enum walk step = WALK_FIRST; advance(system_wide, &cursor, step); step = WALK_NEXT_EVENT)
        info->num_native_events++;
    /* The last entry stays NULL for callers that look for the end. */
    for (int i = 0; i < tables_count() && named < PAPI_PMU_MAX - 1; i++)
        if ((table_at(i)->role == TABLE_UNCORE) == system_wide)
            info->pmu_names[named++] = (char *)table_at(i)->name;
    for (int i = 0; i < pmus_count() && named < PAPI_PMU_MAX - 1; i++) {
        struct pmu *pmu = pmu_at(i);

        if (pmu && pmu->system_wide == system_wide && (system_wide || pmu_events(pmu)->count > 0))
            info->pmu_names[named++] = (char *)pmu->name;
    }
}
