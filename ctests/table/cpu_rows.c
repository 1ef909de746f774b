#include "table/cpu_rows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool cpu_rows_owns(const struct cpu_rows *rows, const struct definition *row)
{
    return row->cores != 0 && (strcmp(row->cpu, "any") != 0 || strcmp(rows->cpu, "any") == 0);
}

void cpu_rows_load(struct cpu_rows *rows, const char *cpu, const char *text)
{
    struct core_identity by_name_alone = {0};

    *rows = (struct cpu_rows){.cpu = cpu};
    snprintf(by_name_alone.pfm_pmu, sizeof by_name_alone.pfm_pmu, "%s", cpu);
    if ((text ? definitions_parse(&rows->loaded, text, strlen(text), "text", &by_name_alone, 1)
              : definitions_load_table(&rows->loaded, &by_name_alone, 1)) != PAPI_OK)
        abort();
    for (int i = 0; i < rows->loaded.count; i++) {
        const struct definition *row = rows->loaded.rows[i];

        if (cpu_rows_owns(rows, row) && !row->fault && row->preset >= 0 && !rows->of_preset[row->preset]) {
            rows->of_preset[row->preset] = row;
            rows->preset_count++;
        }
    }
}
