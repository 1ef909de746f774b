/* Names, codes, descriptions and walks. */
#include <stdio.h>
#include <stdlib.h>

#include "api/abi.h"
#include "api/debug.h"
#include "api/guard.h"
#include "api/implicit.h"
#include "core/describe.h"
#include "core/lock.h"
#include "core/registry.h"

/* For a question to which no is an ordinary answer: the debug level does not make an error of it. */
static int leave_with_answer(int status)
{
    library_unlock();
    return debug_note(status);
}

int PAPI_event_name_to_code(const char *name, int *code)
{
    int status = api_enter();

    if (status == PAPI_OK && (!name || !code))
        status = fail_null(name ? "code" : "name");
    API_STEP(status, catalog_code(name, code));
    return api_leave(status);
}

int PAPI_event_code_to_name(int code, char *name)
{
    int status = api_enter();

    if (status == PAPI_OK)
        status = name ? catalog_check_code(code) : fail_null("name");
    if (status == PAPI_OK && snprintf(name, PAPI_MAX_STR_LEN, "%s", catalog_name(code)) >= PAPI_MAX_STR_LEN)
        status = fail(PAPI_EBUF,
                      "the name is longer than PAPI_MAX_STR_LEN, and was cut; PAPI_get_event_info gives all of it");
    return api_leave(status);
}

int implicit_event_info(int code, PAPI_event_info_t *info)
{
    int status = api_enter();

    API_STEP(status, describe_event(code, info));
    return api_leave(status);
}

int PAPI_get_event_info(int code, PAPI_event_info_t *callers)
{
    /* Too large for the stack of a small thread; the lock guards it. */
    static PAPI_event_info_t info;
    int status = api_enter();

    API_STEP(status, callers ? describe_event(code, &info) : fail_null("info"));
    if (status == PAPI_OK)
        abi_store_event_info(&info, callers);
    return api_leave(status);
}

/* An event that cannot count is said to be the cores'. */
static int component_of(int code)
{
    const struct recipe *recipe;
    int status = catalog_check_code(code);

    if (status != PAPI_OK)
        return status;
    if (IS_NATIVE(code))
        return native_with_code(code)->component;
    status = recipe_check(code);
    if (status == PAPI_OK && recipe_for(code, &recipe) == PAPI_OK)
        return recipe->component;
    return status == PAPI_EDELAY_INIT ? status : PRESET_COMPONENT;
}

int PAPI_get_event_component(int code)
{
    int status = api_enter();

    API_STEP(status, component_of(code));
    return api_leave(status);
}

static int query(int code)
{
    const struct recipe *recipe;
    int status = recipe_for(code, &recipe);

    if (status == PAPI_ENOEVNT && IS_PRESET(code))
        recipes_suggest();
    return status == PAPI_OK ? recipe_try(recipe, component_default_scope(recipe->component), 0) : status;
}

int PAPI_query_event(int code)
{
    int status = api_enter();

    if (status != PAPI_OK)
        return api_leave(status);
    API_STEP(status, query(code));
    return leave_with_answer(status);
}

int PAPI_query_named_event(const char *name)
{
    int code, status = api_enter();

    if (status == PAPI_OK && !name)
        status = fail_null("name");
    if (status != PAPI_OK)
        return api_leave(status);
    API_STEP(status, catalog_code(name, &code));
    API_STEP(status, query(code));
    return leave_with_answer(status);
}

/* 1, 0 or PAPI_EDELAY_INIT. */
static int matches(int code, int modifier)
{
    if (modifier == PAPI_PRESET_ENUM_AVAIL || modifier == PAPI_PRESET_ENUM_CPU_AVAIL) {
        int status = recipe_check(code);

        return status == PAPI_EDELAY_INIT ? status : status == PAPI_OK;
    }
    if (modifier >= PAPI_PRESET_ENUM_MSC && modifier <= PAPI_PRESET_ENUM_FP)
        return IS_PRESET(code) && (presets[code & PAPI_UE_AND_MASK].categories >> modifier & 1);
    /* Only the cores have presets. */
    return modifier != PAPI_PRESET_ENUM_FIRST_COMP;
}

static int next_defined(int *code, int modifier)
{
    int kind = *code & PAPI_UE_MASK, count = IS_PRESET(*code) ? abi_preset_count() : catalog_user_event_count();

    if (modifier < PAPI_ENUM_EVENTS || modifier > PAPI_PRESET_ENUM_CPU_AVAIL)
        return fail(PAPI_EINVAL,
                    "%d is no modifier for a walk over presets or user events; use PAPI_ENUM_* or PAPI_PRESET_ENUM_*",
                    modifier);
    for (int index = modifier == PAPI_ENUM_FIRST ? 0 : (*code & PAPI_UE_AND_MASK) + 1; index < count; index++) {
        int match = matches(kind | index, modifier);

        if (match < 0)
            return match;
        if (match) {
            *code = kind | index;
            return PAPI_OK;
        }
    }
    return fail(PAPI_ENOEVNT, "the walk has reached its end");
}

static int next_native(int *code, int modifier, int component)
{
    struct native_event *native = modifier == PAPI_ENUM_FIRST ? NULL : native_with_code(*code);
    enum walk step = modifier == PAPI_ENUM_FIRST    ? WALK_FIRST
                     : modifier == PAPI_ENUM_EVENTS ? WALK_NEXT_EVENT
                                                    : WALK_NEXT_MASK;

    if (modifier != PAPI_ENUM_FIRST && modifier != PAPI_ENUM_EVENTS && modifier != PAPI_NTV_ENUM_UMASKS)
        return fail(
            PAPI_EINVAL,
            "native events are walked with PAPI_ENUM_FIRST, PAPI_ENUM_EVENTS and PAPI_NTV_ENUM_UMASKS, not with %d",
            modifier);
    if (modifier != PAPI_ENUM_FIRST && !native)
        return catalog_check_code(*code);
    int status = native_next(native ? native->component : component, native, step, &native);
    if (status == PAPI_OK)
        *code = native->code;
    return status;
}

int PAPI_enum_cmp_event(int *code, int modifier, int component)
{
    int status = api_enter();

    if (status == PAPI_OK)
        status = code ? component_check_index(component) : fail_null("code");
    if (status == PAPI_OK && !(*code & PAPI_UE_MASK))
        status =
            fail(PAPI_EINVAL, "a walk starts from PAPI_PRESET_MASK, PAPI_NATIVE_MASK or PAPI_UE_MASK, not from 0x%x",
                 (unsigned)*code);
    if (status != PAPI_OK)
        return api_leave(status);
    modifier = abi_modifier(modifier);
    if (IS_PRESET(*code) && component != PRESET_COMPONENT)
        status = fail(PAPI_ENOEVNT, "only the %s component has presets", component_at(PRESET_COMPONENT)->name);
    API_STEP(status, IS_NATIVE(*code) ? next_native(code, modifier, component) : next_defined(code, modifier));
    return leave_with_answer(status);
}

int PAPI_enum_event(int *code, int modifier)
{
    return PAPI_enum_cmp_event(code, modifier, PRESET_COMPONENT);
}
