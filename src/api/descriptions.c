/* What an event's value is, how the kernel is asked for it, and which cores count it. */
#include <stdio.h>
#include <string.h>

#include "api/guard.h"
#include "core/recipes.h"
#include "core/registry.h"
#include "core/request.h"

static int describe(int code, PAPIX_description_t *description)
{
    const struct recipe *recipe;
    const struct facts *facts;
    int status = check_size(description, sizeof *description, "description");

    if (status == PAPI_OK)
        status = recipe_for(code, &recipe);
    if (status == PAPI_OK)
        status = recipe_facts(recipe, &facts);
    if (status != PAPI_OK)
        return status;
    *description = (PAPIX_description_t){.size = description->size,
                                         .kind = facts->type.kind,
                                         .scope = facts->type.scope,
                                         .number = facts->type.number,
                                         .unit = facts->type.unit,
                                         .component = recipe->component,
                                         .component_name = component_at(recipe->component)->name,
                                         .cpu = facts->type.cpu,
                                         .is_tied = facts->type.is_tied,
                                         .read_every_ns = facts->type.read_every_ns,
                                         .term_count = recipe->count,
                                         .terms = facts->codes,
                                         .formula = facts->formula};
    return PAPI_OK;
}

int PAPIX_describe_event(int code, PAPIX_description_t *description)
{
    int status = api_enter();

    API_STEP(status, describe(code, description));
    return api_leave(status);
}

static int encode_terms(const struct recipe *recipe, const struct scope *scope, PAPIX_encoding_t *encodings, int room)
{
    enum { MOST_FOR_A_NATIVE = 2 * MAX_CORE_KINDS };
    static PAPIX_encoding_t found[MOST_FOR_A_NATIVE]; /* the lock guards it */
    size_t size = room ? encodings->size : 0;
    int total = 0;

    for (const struct term *term = recipe->terms; term < recipe->terms + recipe->count; term++) {
        const struct native_request native = {.name = term->native->name, .complemented = term->complemented};

        memset(found, 0, sizeof found);
        int count = component_at(recipe->component)->cores->encode(&native, scope, found, MOST_FOR_A_NATIVE);
        if (count < 0)
            return count;
        for (int i = 0; i < count && i < MOST_FOR_A_NATIVE; i++, total++) {
            found[i].size = size;
            if (total < room)
                memcpy((char *)encodings + (size_t)total * size, &found[i], sizeof *found);
        }
    }
    return total;
}

static int encode(int code, int domain, PAPIX_encoding_t *encodings, int room)
{
    const struct recipe *recipe;
    int status = room > 0 ? check_size(encodings, sizeof *encodings, "encodings") : PAPI_OK;

    if (status == PAPI_OK)
        status = recipe_for(code, &recipe);
    if (status != PAPI_OK)
        return status;
    const struct core_calls *cores = component_at(recipe->component)->cores;
    if (!cores || !cores->encode)
        return fail(PAPI_ENOSUPP, "%s is no event of the cores or of the kernel; choose one of the %s component",
                    catalog_name(code), component_at(PRESET_COMPONENT)->name);
    if (!recipe->adds_terms)
        return fail(PAPI_ENOSUPP,
                    "%s is a formula that does more than add; choose one of the terms that papi_avail -e shows",
                    catalog_name(code));
    struct scope scope =
        scope_with_defaults((struct scope){.domain = domain, .domain_chosen = true, .cpu = -1}, recipe->component);
    status = scope_check(&scope, recipe->component);
    return status == PAPI_OK ? encode_terms(recipe, &scope, encodings, room > 0 ? room : 0) : status;
}

int PAPIX_encode_event(int code, int domain, PAPIX_encoding_t *encodings, int room)
{
    int status = api_enter();

    API_STEP(status, encode(code, domain, encodings, room));
    return api_leave(status);
}

#define COPY(field, text) snprintf(field, sizeof(field), "%s", text)

static int describe_core(int kind, PAPIX_core_t *core)
{
    struct core_identity kinds[MAX_CORE_KINDS];
    int status = check_size(core, sizeof *core, "core");

    if (status == PAPI_OK)
        status = component_ready(PRESET_COMPONENT);
    if (status != PAPI_OK)
        return status;
    int count = component_at(PRESET_COMPONENT)->cores->identify(kinds, true);
    if (kind < 0 || kind >= count)
        return fail(PAPI_EINVAL, "this machine's kinds of core are numbered from 0 to %d", count - 1);
    const struct core_identity *found = &kinds[kind];
    *core = (PAPIX_core_t){
        .size = core->size, .family = found->cpu.family, .model = found->cpu.model, .stepping = found->cpu.stepping};
    COPY(core->vendor, found->cpu.vendor);
    COPY(core->name, found->cpu.name);
    COPY(core->kernel_pmu, found->kernel_pmu);
    COPY(core->libpfm4_pmu, found->pfm_pmu);
    return PAPI_OK;
}

int PAPIX_describe_core(int kind, PAPIX_core_t *core)
{
    int status = api_enter();

    return api_leave(status == PAPI_OK ? describe_core(kind, core) : status);
}
