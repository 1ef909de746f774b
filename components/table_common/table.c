/* A table's list of events: making it, walking it and finding a name in it. */
#include "components/table_common/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/table_common/sampling.h"
#include "os/array.h"
#include "os/ascii.h"
#include "os/files.h"

/* The texts share one allocation, which starts with the name. */
void table_add(struct table *table, struct table_entry entry)
{
    const char **texts[] = {&entry.name, &entry.alias, &entry.description, &entry.unit, &entry.path, &entry.label};
    enum { TEXTS = sizeof texts / sizeof *texts };
    struct table_entry *larger = array_with_room(table->entries, table->count, sizeof *larger);
    size_t size = TEXTS;

    for (int i = 0; i < TEXTS; i++)
        size += *texts[i] ? strlen(*texts[i]) : 0;
    char *copy = larger ? malloc(size) : NULL;
    table->entries = larger ? larger : table->entries;
    if (!copy) {
        table->status = PAPI_ENOMEM;
        return;
    }
    for (int i = 0; i < TEXTS; i++) {
        char *end = stpcpy(copy, *texts[i] ? *texts[i] : "");

        *texts[i] = copy;
        copy = end + 1;
    }
    table->entries[table->count++] = entry;
}

bool table_has(const struct table *table, const char *name)
{
    for (int i = 0; i < table->count; i++)
        if (strcmp(name, table->entries[i].name) == 0)
            return true;
    return false;
}

static void unload(void *state)
{
    struct table *table = state;

    if (table->driver->forget)
        table->driver->forget(table);
    for (int i = 0; i < table->count; i++)
        free((char *)table->entries[i].name);
    free(table->entries);
    free(table->library);
    free(table);
}

static int load(const void *definition, component_finder *find, void **state)
{
    struct table *table = calloc(1, sizeof *table);
    unsigned mark = files_mark();

    (void)find;
    if (!table)
        return fail_no_memory();
    table->driver = definition;
    table->hint = "papi_native_avail lists those that it has";
    int status = files_confirm(mark, table->driver->discover(table));
    if (table->status != PAPI_OK)
        status = fail_no_memory();
    if (status == PAPI_OK)
        *state = table;
    else
        unload(table);
    return status;
}

static int init(void *state, PAPI_component_info_t *info)
{
    const struct table *table = state;
    bool of_process = table->driver->scope == PAPIX_SCOPE_PROCESS;

    info->partially_disabled = table->lacking[0] != '\0';
    memcpy(info->partially_disabled_reason, table->lacking, sizeof info->partially_disabled_reason);
    for (int i = 0; i < table->count; i++)
        info->num_native_events += !table->entries[i].is_part;
    info->num_cntrs = info->num_native_events < MAX_NATIVES ? info->num_native_events : MAX_NATIVES;
    info->num_mpx_cntrs = info->num_cntrs;
    info->default_domain = info->available_domains = PAPI_DOM_ALL;
    info->default_granularity = of_process ? PAPI_GRN_PROC : PAPI_GRN_SYS_CPU;
    info->available_granularities = of_process ? PAPI_GRN_PROC : PAPI_GRN_SYS_CPU | PAPI_GRN_SYS;
    info->attach = info->inherit = of_process;
    info->posix1b_timers = table->driver->signal_safe;
    return PAPI_OK;
}

static int next(void *state, struct cursor *cursor, enum walk step, char name[NAME_SIZE])
{
    const struct table *table = state;
    int event = step == WALK_FIRST ? 0 : cursor->event + 1;

    while (event < table->count && table->entries[event].is_part)
        event++;
    if (step == WALK_NEXT_MASK || event >= table->count)
        return PAPI_ENOEVNT;
    cursor->event = event;
    snprintf(name, NAME_SIZE, "%s:::%s", table->driver->component, table->entries[event].name);
    return PAPI_OK;
}

/* Its index. The exact spelling comes first, since two interfaces may differ only in case. */
static int find_entry(const struct table *table, const char *name)
{
    for (int i = 0; i < table->count; i++)
        if (strcmp(name, table->entries[i].name) == 0)
            return i;
    for (int i = 0; i < table->count && *name; i++)
        if (ascii_equal(name, table->entries[i].name) || ascii_equal(name, table->entries[i].alias))
            return i;
    return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT, "the %s component has no event '%.200s' here; %s",
                        table->driver->component, name, table->lacking[0] ? table->lacking : table->hint);
}

static int lookup(void *state, const char *name, struct cursor *cursor)
{
    *cursor = (struct cursor){.event = find_entry(state, name)};
    return cursor->event < 0 ? cursor->event : PAPI_OK;
}

static int classify(void *state, const char *name, struct event_type *type)
{
    const struct table *table = state;
    int index = find_entry(table, name);

    if (index < 0)
        return index;
    const struct table_entry *entry = &table->entries[index];
    type->kind = entry->kind;
    type->scope = table->driver->scope;
    type->number = entry->number;
    type->read_every_ns = entry->read_every_ns;
    snprintf(type->unit, sizeof type->unit, "%s", entry->unit);
    return PAPI_OK;
}

static int describe(void *state, const char *name, PAPI_event_info_t *info)
{
    const struct table *table = state;
    int index = find_entry(table, name);

    if (index < 0)
        return index;
    snprintf(info->short_descr, sizeof info->short_descr, "%s", table->entries[index].description);
    snprintf(info->long_descr, sizeof info->long_descr, "%s", table->entries[index].description);
    return PAPI_OK;
}

/* Gives the number of cells that the request needs, and fills them in unless they are NULL. */
static int list_cells(const struct table *table, const struct request *request, struct cell *cells)
{
    int count = 0;

    for (int native = 0; native < request->count; native++) {
        int first = find_entry(table, request->natives[native].name);

        if (first < 0)
            return first;
        for (const struct table_entry *entry = &table->entries[first]; entry < table->entries + table->count; entry++) {
            if (entry != &table->entries[first] &&
                !(entry->is_part && !strcmp(entry->name, table->entries[first].name)))
                continue;
            if (cells)
                cells[count] = (struct cell){.entry = entry, .native = native, .fd = -1};
            count++;
        }
    }
    return count;
}

static int open_request(void *state, const struct request *request, struct counters **counters)
{
    const struct table *table = state;
    const int all_work = PAPI_DOM_USER | PAPI_DOM_KERNEL;

    if ((request->scope.domain & all_work) != all_work)
        return fail(PAPI_ENOSUPP, "%s events cannot tell user from kernel; leave the domain at PAPI_DOM_ALL",
                    table->driver->component);
    int count = list_cells(table, request, NULL);
    if (count < 0)
        return count;
    struct table_set *set = calloc(1, sizeof *set + (size_t)count * sizeof *set->cells);
    if (!set)
        return fail_no_memory();
    *set = (struct table_set){.table = table, .attached = request->scope.attached, .count = count};
    list_cells(table, request, set->cells);
    return sampling_open(set, counters);
}

bool claims_nothing(const char *name)
{
    (void)name;
    return false;
}

const struct component_calls table_calls = {
    .load = load,
    .unload = unload,
    .init = init,
    .next = next,
    .lookup = lookup,
    .classify = classify,
    .describe = describe,
    .open = open_request,
    .close = sampling_close,
    .write = sampling_write,
};
