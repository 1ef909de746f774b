#include "core/describe.h"

#include <stdio.h>
#include <string.h>

#include "core/registry.h"

#define COPY(field, text) snprintf(field, sizeof(field), "%s", text)

static int describe_native(const struct native_event *native, PAPI_event_info_t *info)
{
    info->component_index = native->component;
    return component_at(native->component)->calls->describe(component_state(native->component), native->name, info);
}

/* Terms or a formula that do not fit leave an empty formula, so that a part never looks like the whole. */
static void describe_formula(const struct recipe *recipe, PAPI_event_info_t *info)
{
    enum derivation type = recipe->definition->type;

    if (!recipe->as_written || type == DERIVED_INFIX)
        type = recipe->formula ? DERIVED_POSTFIX : recipe->count > 1 ? DERIVED_CMPD : NOT_DERIVED;
    if (recipe->count > PAPI_MAX_INFO_TERMS)
        type = DERIVED_POSTFIX;
    else if (type == DERIVED_POSTFIX && recipe->formula)
        formula_postfix(recipe->formula, info->postfix, sizeof info->postfix);
    else if (type == DERIVED_POSTFIX)
        COPY(info->postfix, "N0|");
    COPY(info->derived, derivation_name(type));
    for (int i = 0; i < recipe->count && i < PAPI_MAX_INFO_TERMS; i++, info->count++) {
        info->code[i] = (unsigned)recipe->terms[i].native->code;
        COPY(info->name[i], recipe->terms[i].native->spelling);
    }
}

static void describe_definition(const struct definition *definition, PAPI_event_info_t *info)
{
    if (definition->fault)
        return;
    if (definition->short_description[0])
        COPY(info->short_descr, definition->short_description);
    if (definition->long_description[0])
        COPY(info->long_descr, definition->long_description);
    COPY(info->note, definition->note);
}

static int describe_defined(int code, PAPI_event_info_t *info)
{
    const struct recipe *recipe = NULL;
    struct row *row;
    int status = IS_PRESET(code) && recipe_check(code) == PAPI_ENOEVNT ? PAPI_ENOEVNT : recipe_for(code, &recipe);

    if (status == PAPI_ENOMEM || status == PAPI_EDELAY_INIT)
        return status;
    if (IS_PRESET(code)) {
        COPY(info->short_descr, presets[code & PAPI_UE_AND_MASK].short_description);
        COPY(info->long_descr, presets[code & PAPI_UE_AND_MASK].long_description);
        info->event_type = presets[code & PAPI_UE_AND_MASK].categories;
    }
    COPY(info->derived, derivation_name(NOT_DERIVED));
    if (status == PAPI_OK) {
        info->component_index = recipe->component;
        describe_definition(recipe->definition, info);
        if (recipe->note)
            COPY(info->note, recipe->note);
        describe_formula(recipe, info);
    } else if (IS_USER_DEFINED(code) && catalog_rows(code, 0, true, &row) == PAPI_OK) {
        describe_definition(row->definition, info);
    }
    return PAPI_OK;
}

static int describe_type(int code, PAPI_event_info_t *info)
{
    const struct recipe *recipe;
    const struct facts *facts;

    if (!IS_NATIVE(code) && info->count == 0)
        return PAPI_OK;
    int status = recipe_for(code, &recipe);
    if (status == PAPI_OK)
        status = recipe_facts(recipe, &facts);
    if (status != PAPI_OK)
        return status;
    COPY(info->units, facts->type.unit);
    info->data_type = facts->type.number;
    info->value_type = facts->type.kind == PAPIX_KIND_TOTAL ? PAPI_VALUETYPE_RUNNING_SUM : PAPI_VALUETYPE_ABSOLUTE;
    info->timescope = facts->type.kind == PAPIX_KIND_LEVEL ? PAPI_TIMESCOPE_POINT : PAPI_TIMESCOPE_SINCE_START;
    info->location = (const int[]){PAPI_LOCATION_CORE,   PAPI_LOCATION_CORE,   PAPI_LOCATION_CPU,
                                   PAPI_LOCATION_UNCORE, PAPI_LOCATION_UNCORE, PAPI_LOCATION_UNCORE}[facts->type.scope];
    return PAPI_OK;
}

int describe_event(int code, PAPI_event_info_t *info)
{
    int status = catalog_check_code(code);

    if (status != PAPI_OK)
        return status;
    memset(info, 0, sizeof *info);
    status = IS_NATIVE(code) ? describe_native(native_with_code(code), info) : describe_defined(code, info);
    if (status == PAPI_OK)
        status = describe_type(code, info);
    info->event_code = (unsigned)code;
    COPY(info->symbol, catalog_name(code));
    return status;
}
