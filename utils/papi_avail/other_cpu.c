#include "utils/papi_avail/other_cpu.h"

#include <stdlib.h>

#include "definitions/definitions.h"
#include "definitions/presets.h"
#include "os/error.h"
#include "utils/common/command.h"
#include "utils/common/events.h"

static struct definitions table;

static _Noreturn void refuse_name(const char *name)
{
    static char names[MAX_TABLE_CPUS][CPU_NAME_SIZE];
    int count = definitions_table_cpus(names, MAX_TABLE_CPUS);

    notice("the table has no CPU called '%s'; choose one of these:", name);
    for (int i = 0; i < count; i++)
        fprintf(stderr, "%s%c", names[i], i + 1 < count ? ' ' : '\n');
    exit(EXIT_FAILURE);
}

void other_cpu_select(const char *name)
{
    struct core_identity core;

    if (!definitions_table_cpu(name, &core))
        refuse_name(name);
    if (definitions_load_table(&table, &core, 1) != PAPI_OK)
        die("%s", error_text());
}

bool other_cpu_next(int *code)
{
    *code = *code == 0 ? PAPI_PRESET_MASK : *code + 1;
    return *code - PAPI_PRESET_MASK < PAPI_END_idx;
}

int other_cpu_named(const char *name)
{
    int index = preset_index(name);

    if (index < 0)
        die("%s is not a preset, and --cpu shows only those", name);
    return PAPI_PRESET_MASK + index;
}

/* The first row is the one that the library tries first. */
static const struct definition *definition_of(int preset)
{
    for (int i = 0; i < table.count; i++)
        if (table.rows[i]->preset == preset && !table.rows[i]->fault)
            return table.rows[i];
    return NULL;
}

#define COPY(field, text) snprintf(field, sizeof(field), "%s", text)

void other_cpu_describe(int code, PAPI_event_info_t *info)
{
    const struct preset *preset = &presets[code - PAPI_PRESET_MASK];
    const struct definition *row = definition_of(code - PAPI_PRESET_MASK);

    *info = (PAPI_event_info_t){.event_code = (unsigned)code, .event_type = preset->categories};
    COPY(info->symbol, preset->name);
    COPY(info->short_descr, preset->short_description);
    COPY(info->long_descr, preset->long_description);
    COPY(info->derived, derivation_name(row ? row->type : NOT_DERIVED));
    if (!row)
        return;
    COPY(info->note, row->note);
    if (derivation_has_text(row->type))
        formula_postfix(row->formula, info->postfix, sizeof info->postfix);
    info->count = (unsigned)row->term_count;
    for (int i = 0; i < term_count(info); i++)
        COPY(info->name[i], row->terms[i]);
}
