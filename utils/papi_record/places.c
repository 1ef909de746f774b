#include "utils/papi_record/places.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "utils/papi_record/scopes.h"
#include "utils/papi_record/symbols.h"
#include "utils/profile/notes.h"

/* Its places are a list in `inlinings`, the outermost first. */
struct known_location {
    uint64_t location;
    uint32_t first;
};

struct inlining {
    uint32_t place, next;
};

struct known_source {
    char *path;
    uint32_t number;
};

static struct pool locations, inlinings, sources;

static uint32_t source_numbered(struct profile *profile, const char *folder, const char *file)
{
    if (!file)
        return 0;

    /* libdw has put a folder that is itself relative in front already. */
    char *path = *file != '/' && folder && *folder == '/' ? formatted("%s/%s", folder, file) : formatted("%s", file);
    uint32_t number = pool_add(&sources, path);
    struct known_source *known = pool_member(&sources, number);

    if (!known->number) {
        char *real = realpath(path, NULL);
        struct source source = {.path = profile_add_text(profile, real && *path == '/' ? real : path)};
        size_t size;

        free(source_read(path, &size, &source.hash));
        free(real);
        known->number = profile_add_part(profile, SOURCE, &source);
    }
    free(path);
    return known->number;
}

/* Outside a module, Fortran's symbols are such as solve_ and MAIN__; the debug information has the real names. */
static char *name_of(const struct scope *scope, const char *symbol, bool is_fortran)
{
    if (!symbol)
        symbol = scope->linkage_name ? scope->linkage_name : scope->name;
    if (!symbol)
        return NULL;

    char *name = readable_name(symbol);

    if (!is_fortran || !scope->name || strstr(name, "::"))
        return name;
    free(name);
    return readable_name(scope->name);
}

static uint32_t place_of(struct profile *profile, struct object *object, uint64_t location, const struct scopes *scopes,
                         int index)
{
    const struct scope *scope = &scopes->list[index];
    bool is_inlined = index < scopes->count - 1;
    char *name = name_of(scope, is_inlined || !object->module ? NULL : symbol_at(object, location), scopes->is_fortran);

    if (!name)
        name = formatted("%s+0x%" PRIx64, basename(object->path), location - object->bias);

    struct function function = {profile_add_text(profile, name), profile_add_text(profile, object->path),
                                profile_add_text(profile, scope->declared_in ? basename(scope->declared_in) : NULL)};
    struct place place = {profile_add_part(profile, FUNCTION, &function),
                          source_numbered(profile, scopes->folder, scope->file), (uint32_t)scope->line, is_inlined};

    free(name);
    return profile_add_part(profile, PLACE, &place);
}

static uint32_t look_up(struct profile *profile, uint64_t location)
{
    struct object *object = object_at(location);
    struct scopes scopes = {.count = 1};
    uint32_t first = 0;

    if (object->module)
        scopes_at(object, location, &scopes);
    else
        profile_note(profile, "%s has no names: it could not be read as ELF, or had been replaced or deleted.",
                     object->path);
    for (int i = 0; i < scopes.count; i++)
        first = pool_add(&inlinings, &(struct inlining){place_of(profile, object, location, &scopes, i), first});
    return first;
}

static void add_place(struct profile *profile, struct growing_stack *stack, uint32_t place)
{
    stack->number = profile_add_part(profile, STACK, &(struct stack){stack->number, place});
    stack->depth++;
}

void stack_add_label(struct profile *profile, struct growing_stack *stack, const char *label)
{
    struct function function = {.name = profile_add_text(profile, label)};

    add_place(
        profile, stack,
        profile_add_part(profile, PLACE, &(struct place){.function = profile_add_part(profile, FUNCTION, &function)}));
}

void stack_add_location(struct profile *profile, struct growing_stack *stack, uint64_t location)
{
    if (!locations.members) {
        locations = pool_create(sizeof(struct known_location), sizeof location);
        inlinings = pool_create(sizeof(struct inlining), sizeof(struct inlining));
        sources = pool_create(sizeof(struct known_source), 0);
    }

    uint32_t number = pool_add(&locations, &location);
    struct known_location *known = pool_member(&locations, number);

    if (!known->first)
        known->first = look_up(profile, location);
    /* A stack may not outgrow the file's limit, so its outer frames give way. */
    if (stack->depth + MAX_SCOPES >= MAX_STACK_DEPTH) {
        *stack = (struct growing_stack){0};
        stack_add_label(profile, stack, CUT_STACK);
    }
    for (uint32_t next = known->first; next;) {
        const struct inlining *inlining = pool_member(&inlinings, next);

        add_place(profile, stack, inlining->place);
        next = inlining->next;
    }
}
