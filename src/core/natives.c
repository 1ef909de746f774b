#include "core/natives.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/index.h"
#include "core/registry.h"
#include "os/array.h"

#define COMPONENT_SEPARATOR ":::"

static struct native_event **natives;
static int native_count;
static struct index by_spelling;

static const char *without_component(const char *spelling)
{
    const char *separator = strstr(spelling, COMPONENT_SEPARATOR);

    return separator ? separator + strlen(COMPONENT_SEPARATOR) : spelling;
}

static int intern(const char *spelling, int component, struct cursor cursor, struct native_event **interned)
{
    struct native_event **larger = array_with_room(natives, native_count, sizeof(struct native_event *));
    size_t size = strlen(spelling) + 1;

    if (!larger)
        return fail_no_memory();
    natives = larger;
    struct native_event *native = malloc(sizeof *native + size);
    if (!native)
        return fail_no_memory();
    *native = (struct native_event){.code = PAPI_NATIVE_MASK | native_count, .component = component, .cursor = cursor};
    memcpy(native->spelling, spelling, size);
    native->name = without_component(native->spelling);
    if (index_add(&by_spelling, native->spelling, native_count) != PAPI_OK) {
        free(native);
        return PAPI_ENOMEM;
    }
    *interned = natives[native_count++] = native;
    return PAPI_OK;
}

static int ask(int component, const char *name, struct cursor *cursor)
{
    int status = component_ready(component);

    return status == PAPI_OK ? component_at(component)->calls->lookup(component_state(component), name, cursor)
                             : status;
}

/* The first component's reason stands unless another has the name, or claims it. */
static int ask_all(const char *name, int *component, struct cursor *cursor)
{
    struct failure first;
    int status = ask(*component = 0, name, cursor);

    if (status == PAPI_OK || (status != PAPI_ENOEVNT && !component_info(0)->disabled))
        return status;
    error_save(&first);
    while (++*component < components_count()) {
        const struct component *candidate = component_at(*component);

        if (candidate->claims && candidate->claims(name))
            return ask(*component, name, cursor);
        int answer = candidate->claims || candidate->on_demand ? PAPI_ENOEVNT : ask(*component, name, cursor);
        if (answer == PAPI_OK || answer == PAPI_EDELAY_INIT)
            return answer;
    }
    error_restore(&first);
    return status;
}

int native_named(const char *spelling, struct native_event **native)
{
    const char *name = without_component(spelling);
    int known = index_find(&by_spelling, spelling), component, status;
    struct cursor cursor = {0};

    if (known >= 0) {
        *native = natives[known];
        return PAPI_OK;
    }
    if (name == spelling) {
        status = ask_all(name, &component, &cursor);
    } else {
        component = component_named(spelling, (size_t)(name - spelling) - strlen(COMPONENT_SEPARATOR));
        status = component < 0 ? PAPI_ENOEVNT : ask(component, name, &cursor);
        /* As in PAPI, the cores' events come back without their component's name. */
        if (status == PAPI_OK && component == PRESET_COMPONENT)
            return native_named(name, native);
    }
    return status == PAPI_OK ? intern(spelling, component, cursor, native) : status;
}

struct native_event *native_with_code(int code)
{
    return IS_NATIVE(code) && (code & PAPI_UE_AND_MASK) < native_count ? natives[code & PAPI_UE_AND_MASK] : NULL;
}

int native_next(int component, const struct native_event *from, enum walk step, struct native_event **native)
{
    struct cursor cursor = from ? from->cursor : (struct cursor){0};
    char name[NAME_SIZE];
    int status = component_ready(component);

    if (status != PAPI_OK)
        return status;
    status = component_at(component)->calls->next(component_state(component), &cursor, step, name);
    if (status != PAPI_OK)
        return status == PAPI_ENOEVNT ? fail(status, "the walk has reached its end") : status;
    int known = index_find(&by_spelling, name);
    if (known < 0)
        return intern(name, component, cursor, native);
    /* A lookup may have left the position of an alias's target, from which the walk would go round for ever. */
    natives[known]->cursor = cursor;
    *native = natives[known];
    return PAPI_OK;
}

/* A name is compared without its prefix, which users often leave out, and without its masks. */
static const char *event_part(const char *spelling)
{
    const char *name = without_component(spelling), *separator = strstr(name, "::");

    return separator ? separator + 2 : name;
}

void natives_offer(const char *spelling, struct nearest *nearest)
{
    const char *wanted = event_part(spelling);
    char name[NAME_SIZE];

    nearest_begin(nearest, wanted, strcspn(wanted, ":."));
    for (int component = 0; component < components_count(); component++) {
        struct cursor cursor = {0};

        if (!component_info(component)->initialized)
            continue;
        for (enum walk step = WALK_FIRST;
             component_at(component)->calls->next(component_state(component), &cursor, step, name) == PAPI_OK;
             step = WALK_NEXT_EVENT)
            nearest_offer(nearest, event_part(name), name);
    }
}

void natives_release(void)
{
    while (native_count > 0)
        free(natives[--native_count]);
    free(natives);
    natives = NULL;
    index_clear(&by_spelling);
}
