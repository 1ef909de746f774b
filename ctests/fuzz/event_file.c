/* Any bytes as an event file. Each row must be a whole definition, a fault with a cause, or for another CPU. */
#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "definitions/definitions.h"
#include "definitions/presets.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_definition(const struct definition *row)
{
    static const int positions[MAX_TERMS] = {0};
    static const long long value = 1000;

    assert(row->name[0] != '\0' && row->term_count >= 1 && row->term_count <= MAX_TERMS);
    for (int k = 0; k < row->term_count; k++)
        assert(strlen(row->terms[k]) > 0);
    assert(strlen(row->short_description) + strlen(row->long_description) + strlen(row->note) < MAX_LINE_BYTES);
    formula_evaluate(row->formula, &value, positions, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct core_identity cores[] = {{{"GenuineIntel", 6, 0x97, 0, "big"}, "cpu_core", "adl_glc"},
                                                 {{"GenuineIntel", 6, 0x97, 0, "small"}, "cpu_atom", ""}};
    struct definitions definitions = {0};

    if (definitions_parse(&definitions, (const char *)data, size, "fuzz", cores, 2) != PAPI_OK)
        abort();
    for (int i = 0; i < definitions.count; i++) {
        const struct definition *row = definitions.rows[i];

        assert(strlen(row->name) < PAPI_MAX_STR_LEN && row->preset < PRESET_COUNT && row->cores <= 3);
        if (row->fault)
            assert(row->fault[0] != '\0' && !strchr(row->fault, '\n'));
        else if (row->cores)
            check_definition(row);
    }
    definitions_free(&definitions);
    return 0;
}
