#include "components/sde/foreign.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#include "papi.h"

/* Threads that race to load the component store the same addresses. */
static int (*_Atomic their_count)(void);
static char *(*_Atomic their_name)(int id), *(*_Atomic their_description)(int id);
static int (*_Atomic their_read)(uint32_t id, long long *value);
static int (*_Atomic their_write)(uint32_t id, long long value);
static int (*_Atomic their_reset)(uint32_t id);

/* Ids that share a place can only make a value look worse than it is. */
enum { PLACES = 4096 };
static atomic_uint restarts[PLACES];

static int count(void)
{
    return their_count();
}

static const char *name_of(int id)
{
    return their_name(id);
}

/* Its own lookup would make a counter of every name. */
static int find(const char *wanted)
{
    for (int id = count() - 1; id >= 0; id--) {
        const char *name = name_of(id);

        if (name && strcmp(name, wanted) == 0)
            return id;
    }
    return -1;
}

static const char *description_of(int id)
{
    return their_description(id);
}

/* Each registration takes the next id. */
static uint64_t time_now(void)
{
    return (uint64_t)count();
}

static struct sde_facts facts_of(int id)
{
    return (struct sde_facts){.shape = name_of(id) ? SDE_OPAQUE : SDE_ABSENT,
                              .is_writable = true,
                              .changed = (uint64_t)id + 1,
                              .restarts = restarts[id % PLACES]};
}

static int read_counter(int id, long long *value)
{
    return their_read((uint32_t)id, value) == 0 ? PAPI_OK : PAPI_ENOEVNT;
}

static int write_counter(int id, long long value)
{
    return their_write((uint32_t)id, value) == 0 ? PAPI_OK : PAPI_ENOEVNT;
}

static void restart(int id)
{
    restarts[id % PLACES]++;
    their_reset((uint32_t)id);
}

const struct sde_tool_table *sde_foreign_table(void *library)
{
    static const struct sde_tool_table table = {.count = count,
                                                .find = find,
                                                .name = name_of,
                                                .description = description_of,
                                                .time = time_now,
                                                .facts = facts_of,
                                                .read = read_counter,
                                                .write = write_counter,
                                                .restart = restart};
    void *counting = dlsym(library, "sde_ti_get_num_reg_events"), *naming = dlsym(library, "sde_ti_get_event_name"),
         *describing = dlsym(library, "sde_ti_get_event_description"), *reading = dlsym(library, "sde_ti_read_counter"),
         *writing = dlsym(library, "sde_ti_write_counter"), *resetting = dlsym(library, "sde_ti_reset_counter");

    if (!counting || !naming || !describing || !reading || !writing || !resetting)
        return NULL;
    their_count = counting;
    their_name = naming;
    their_description = describing;
    their_read = reading;
    their_write = writing;
    their_reset = resetting;
    return &table;
}
