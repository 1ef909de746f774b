/* The calls on libraries, plain counters and groups. A NULL handle is accepted and ignored, so that a library can turn
 * its events off by not calling papi_sde_init. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "counters.h"

sde_listener *_Atomic increment_listener;

static void set_up(void)
{
    const char *verbose = getenv("PAPI_VERBOSE");

    _sde_be_verbose |= verbose && strcmp(verbose, "0") != 0;
    pthread_atfork(counters_lock, counters_unlock, counters_unlock);
}

papi_handle_t papi_sde_init(const char *library_name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static struct library *libraries;
    struct library *library;

    pthread_once(&once, set_up);
    if (!library_name || !*library_name)
        return refuse(NULL, "papi_sde_init needs the library's name");
    size_t size = strlen(library_name) + 1;
    counters_lock();
    for (library = libraries; library && strcmp(library->name, library_name) != 0;)
        library = library->next;
    if (!library && (library = malloc(sizeof *library + size))) {
        memcpy(library->name, library_name, size);
        library->next = libraries;
        libraries = library;
    }
    counters_unlock();
    return library;
}

/* The caller may free the variable next. The wait has an end, because the reader may be this very thread's callback, or
 * have been left behind by a fork. */
static void wait_for_readers(const struct counter *counter)
{
    for (int waited = 0; counter->readers && waited < 10000; waited++)
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

int papi_sde_shutdown(papi_handle_t library)
{
    counters_lock();
    int count = counters_count();
    for (int id = 0; id < count; id++)
        if (counter_at(id)->library == library)
            counter_withdraw(counter_at(id));
    counters_unlock();
    for (int id = 0; id < count; id++)
        if (counter_at(id)->library == library)
            wait_for_readers(counter_at(id));
    return SDE_OK;
}

static int check_mode(int mode)
{
    if (mode & ~(PAPI_SDE_RW | PAPI_SDE_INSTANT))
        return refuse(SDE_EINVAL, "0x%x is no mode of a counter", (unsigned)mode);
    return SDE_OK;
}

static int register_source(const struct library *library, const char *name, struct definition definition,
                           const void *source, const void *caller)
{
    if (!library)
        return SDE_OK;
    if (!source || definition.type < PAPI_SDE_long_long || definition.type > PAPI_SDE_float)
        return refuse(SDE_EINVAL, "a counter needs a variable or a callback, and one of the four types");
    definition.home = home_of(source, caller);
    return check_mode(definition.mode) == SDE_OK ? counter_register(library, name, definition, NULL) : SDE_EINVAL;
}

int papi_sde_register_counter(papi_handle_t library, const char *name, int mode, int type, void *variable)
{
    struct definition definition = {.origin = VARIABLE, .mode = mode, .type = type, .address = variable};

    return register_source(library, name, definition, variable, __builtin_return_address(0));
}

int papi_sde_register_counter_cb(papi_handle_t library, const char *name, int mode, int type, papi_sde_fptr_t callback,
                                 void *argument)
{
    struct definition definition = {
        .origin = CALLBACK, .mode = mode, .type = type, .callback = callback, .address = argument};

    return register_source(library, name, definition, (const void *)callback, __builtin_return_address(0));
}

void *papi_sde_get_counter_handle(papi_handle_t library, const char *name)
{
    char whole[LONGEST_NAME + sizeof ":CNT"];

    if (!library || !name ||
        snprintf(whole, sizeof whole, "%s::%s", ((struct library *)library)->name, name) >= (int)sizeof whole)
        return NULL;
    struct counter *counter = counter_find(whole);
    return counter && counter_definition(counter) ? counter : NULL;
}

static int refuse_unknown(const char *name)
{
    return refuse(SDE_EINVAL, "the library has no event '%s'; register it first", name ? name : "");
}

int papi_sde_unregister_counter(papi_handle_t library, const char *name)
{
    struct counter *counter = papi_sde_get_counter_handle(library, name);

    if (!counter)
        return library ? refuse_unknown(name) : SDE_OK;
    counters_lock();
    for (int id = 0; counter->latest->origin == RECORDER && id < counters_count(); id++)
        if (counter_at(id)->latest && counter_at(id)->latest->recorder == counter)
            counter_withdraw(counter_at(id));
    counter_withdraw(counter);
    counters_unlock();
    wait_for_readers(counter);
    return SDE_OK;
}

int papi_sde_describe_counter(papi_handle_t library, const char *name, const char *description)
{
    /* All are kept, since a reader may be copying an old one. */
    static struct text {
        struct text *older;
        char bytes[];
    } * texts;
    struct counter *counter = papi_sde_get_counter_handle(library, name);

    if (!counter)
        return library ? refuse_unknown(name) : SDE_OK;
    if (!description)
        return refuse(SDE_EINVAL, "the description is NULL");
    if (counter->description && strcmp(counter->description, description) == 0)
        return SDE_OK;
    size_t size = strlen(description) + 1;
    struct text *text = malloc(sizeof *text + size);
    if (!text)
        return refuse_no_memory();
    counters_lock();
    counter->description = memcpy(text->bytes, description, size);
    text->older = texts;
    texts = text;
    counters_unlock();
    return SDE_OK;
}

/* Whether the group lies under the counter, or other groups do too deeply. */
static bool cannot_join(const struct counter *counter, const struct counter *group, int depth)
{
    const struct definition *definition = counter->definition;

    if (counter == group || depth > SDE_MAX_NESTING)
        return true;
    for (const struct member *member = definition ? definition->members : NULL; member; member = member->next)
        if (cannot_join(member->counter, group, depth + 1))
            return true;
    return false;
}

static int join(struct counter *counter, struct counter *group, int operation)
{
    enum origin origin = counter->latest->origin;

    if (origin == RECORDER || origin == RECORDER_QUANTILE || origin == COUNTING_SET)
        return refuse(SDE_EINVAL, "%s is read as an address, so it cannot be in a group", counter->name);
    if (cannot_join(counter, group, 1))
        return refuse(SDE_EINVAL, "%s would hold itself, or groups nested over %d deep", group->name, SDE_MAX_NESTING);
    int status = counter_define(group, (struct definition){.origin = GROUP, .parameter = operation});
    if (status != SDE_OK)
        return status;
    if (group->latest->origin != GROUP || group->latest->parameter != operation)
        return refuse(SDE_EINVAL, "%s exists, and is no group with that operation", group->name);
    struct member *_Atomic *link = &group->latest->members, *member;
    for (; (member = *link); link = &member->next)
        if (member->counter == counter)
            return SDE_OK;
    if (!(member = calloc(1, sizeof *member)))
        return refuse_no_memory();
    member->counter = counter;
    *link = member;
    return SDE_OK;
}

int papi_sde_add_counter_to_group(papi_handle_t library, const char *name, const char *group, uint32_t operation)
{
    struct counter *counter = papi_sde_get_counter_handle(library, name), *whole;

    if (!counter)
        return library ? refuse_unknown(name) : SDE_OK;
    if (operation > PAPI_SDE_MIN)
        return refuse(SDE_EINVAL, "a group's operation is PAPI_SDE_SUM, PAPI_SDE_MAX or PAPI_SDE_MIN");
    counters_lock();
    int status = counter_of(library, group, "", &whole);
    if (status == SDE_OK)
        status = join(counter, whole, (int)operation);
    counters_unlock();
    return status;
}

int papi_sde_create_counter(papi_handle_t library, const char *name, int mode, void **counter)
{
    if (check_mode(mode) != SDE_OK)
        return SDE_EINVAL;
    return counter_register(library, name, (struct definition){.origin = CREATED, .mode = mode}, counter);
}

static int check_created(const struct counter *counter)
{
    const struct definition *definition = counter->definition;

    if (!definition || definition->origin != CREATED)
        return refuse(SDE_EINVAL, "%s is gone, or was not made by papi_sde_create_counter", counter->name);
    return SDE_OK;
}

int papi_sde_inc_counter(void *counter, long long increment)
{
    struct counter *created = counter;

    if (!created || check_created(created) != SDE_OK)
        return created ? SDE_EINVAL : SDE_OK;
    long long before = atomic_fetch_add(&created->value, increment);
    sde_listener *listener = increment_listener;
    if (listener)
        listener(created->id, before, (long long)((unsigned long long)before + (unsigned long long)increment));
    return SDE_OK;
}

int papi_sde_reset_counter(void *counter)
{
    struct counter *created = counter;

    if (!created || check_created(created) != SDE_OK)
        return created ? SDE_EINVAL : SDE_OK;
    /* Sets see only how far a total has moved since they started, and would lose counts. */
    const struct definition *definition = created->definition;
    if (definition && (definition->mode & PAPI_SDE_INSTANT))
        created->value = 0;
    return SDE_OK;
}
