#include "utils/roofline/ceilings.h"

#include <stdlib.h>

#include "definitions/text_file.h"
#include "os/error.h"
#include "utils/common/json.h"

enum { FORMAT = 1, MAX_BYTES = 1 << 20 };

static const char *const kinds[] = {"flops", "bandwidth"}, *const units[] = {"GFLOP/s", "GB/s"};

static int read_ceiling(json_t *item, struct ceiling *ceiling)
{
    const char *kind, *name;
    json_error_t error;

    if (json_unpack_ex(item, &error, 0, "{s:s, s:s, s:i, s:F}", "kind", &kind, "name", &name, "threads",
                       &ceiling->threads, "value", &ceiling->value) != 0)
        return fail(PAPI_EINVAL, "%s", error.text);
    ceiling->kind = strcmp(kind, kinds[CEILING_FLOPS]) == 0 ? CEILING_FLOPS : CEILING_BANDWIDTH;
    if (strcmp(kind, kinds[ceiling->kind]) != 0)
        return fail(PAPI_EINVAL, "its kind is neither flops nor bandwidth");
    if (ceiling->threads < 1 || ceiling->value < 1e-9 || ceiling->value > 1e15)
        return fail(PAPI_EINVAL, "it needs 1 thread or more, and a value from 1e-9 to 1e15");
    snprintf(ceiling->name, sizeof ceiling->name, "%s", name);
    return PAPI_OK;
}

static int read_document(struct ceilings *ceilings, json_t *document)
{
    const char *cpu = "", *instructions = "";
    json_t *items;
    int format;

    if (json_unpack(document, "{s:i, s?s, s?s, s:o}", "tally_roofline", &format, "cpu", &cpu, "instructions",
                    &instructions, "ceilings", &items) != 0)
        return fail(PAPI_EINVAL, "this is not a file of ceilings; papi_roofline writes one");
    if (format != FORMAT)
        return fail(PAPI_EINVAL, "its format is %d, and this release reads %d; use a newer Tally", format, FORMAT);
    if (json_array_size(items) < 1 || json_array_size(items) > MAX_CEILINGS)
        return fail(PAPI_EINVAL, "it must hold from 1 to %d ceilings", MAX_CEILINGS);
    *ceilings = (struct ceilings){.count = (int)json_array_size(items)};
    snprintf(ceilings->cpu, sizeof ceilings->cpu, "%s", cpu);
    snprintf(ceilings->instructions, sizeof ceilings->instructions, "%s", instructions);
    for (int i = 0; i < ceilings->count; i++)
        if (read_ceiling(json_array_get(items, (size_t)i), &ceilings->items[i]) != PAPI_OK)
            return fail(PAPI_EINVAL, "ceiling %d: %s", i + 1, error_text());
    return PAPI_OK;
}

int ceilings_parse(struct ceilings *ceilings, const char *text, size_t size)
{
    json_error_t error;
    json_t *document = json_loadb(text, size, 0, &error);
    int status = document ? read_document(ceilings, document)
                          : fail(PAPI_EINVAL, "line %d: %s; papi_roofline writes this file", error.line, error.text);

    json_decref(document);
    return status;
}

int ceilings_load(struct ceilings *ceilings, const char *path)
{
    size_t size;
    char *text;
    int status = text_file_read(path, PIPES_TOO, MAX_BYTES, &text, &size);

    if (status == PAPI_OK)
        status = text_tidy(text, &size);
    if (status == PAPI_OK)
        status = ceilings_parse(ceilings, text, size);
    free(text);
    return status == PAPI_OK ? PAPI_OK : fail_within(status, "%s: %s", path, error_text());
}

void ceilings_print(const struct ceilings *ceilings, FILE *stream)
{
    json_t *items = json_array();

    for (const struct ceiling *item = ceilings->items; item < ceilings->items + ceilings->count; item++)
        json_array_append_new(items,
                              json_pack("{s:s, s:s, s:i, s:f, s:s}", "kind", kinds[item->kind], "name", item->name,
                                        "threads", item->threads, "value", item->value, "unit", units[item->kind]));
    json_print(stream, json_pack("{s:i, s:o, s:s, s:o}", "tally_roofline", FORMAT, "cpu", json_text(ceilings->cpu),
                                 "instructions", ceilings->instructions, "ceilings", items));
}
