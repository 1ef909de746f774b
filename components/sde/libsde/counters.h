/* libsde's counters. A name gets a counter once, and keeps it for the life of the process, so handles never dangle and
 * readers need no lock. What the name stands for at present is its definition, which never changes: registering
 * publishes one, and unregistering withdraws it. Writers, and all users of a collection, hold the one lock. */
#ifndef LIBSDE_COUNTERS_H
#define LIBSDE_COUNTERS_H

#include <stdatomic.h>

#include "components/sde/tool_interface.h"
#include "sde_lib.h"

enum { LONGEST_NAME = 1000 }; /* with its library's; libpapi's limit less "sde:::" and a recorder's suffix */

enum origin { VARIABLE, CALLBACK, CREATED, GROUP, RECORDER, RECORDER_LENGTH, RECORDER_QUANTILE, COUNTING_SET };

struct library {
    struct library *next;
    char name[];
};

/* Tells whether the program or shared object that some address lay in is still there. */
struct home {
    const void *address; /* NULL: it cannot go away */
    uintptr_t identity;
    unsigned long long unloads; /* of the process, until it was noted */
};

struct member {
    struct counter *counter;
    struct member *_Atomic next;
};

struct definition {
    enum origin origin;
    int mode, type;
    int parameter; /* a group's operation, or a quantile's percentage */
    void *address; /* of the variable, or the callback's argument */
    papi_sde_fptr_t callback;
    size_t element_size;
    int (*compare)(const void *, const void *);
    struct counter *recorder; /* that it is a part of */
    struct home home;
    struct member *_Atomic members;
    struct definition *older;
};

struct counter {
    _Atomic long long value; /* of a created counter, or a recorder's length */
    struct definition *_Atomic definition;
    struct definition *latest; /* also when withdrawn: a reader may still be looking at it */
    _Atomic uint64_t changed;
    atomic_uint readers;
    int id;
    const struct library *library;
    struct counter *next_in_bucket;
    const char *_Atomic description;
    void *elements; /* of a collection */
    size_t room;
    char name[];
};

void counters_lock(void);
void counters_unlock(void);

int counters_count(void);
uint64_t counters_time(void);
struct counter *counter_at(int id);
struct counter *counter_find(const char *whole_name);

/* NULL if it is not registered, or its library has been unloaded. */
struct definition *counter_definition(const struct counter *counter);

/* Under the lock. counter_of makes one if need be. counter_define leaves a name that is registered as it is. */
int counter_of(const struct library *library, const char *name, const char *suffix, struct counter **counter);
int counter_define(struct counter *counter, struct definition definition);
void counter_withdraw(struct counter *counter);

/* The whole of a call that defines a counter. handle may be NULL. */
int counter_register(const struct library *library, const char *name, struct definition definition, void **handle);

/* The home is that of the first address that lies in a loaded file. */
struct home home_of(const void *address, const void *caller);
bool home_stands(const struct home *home);

/* Under the lock, each for its own origins. */
void collection_free(struct counter *recorder);
void counting_set_clear(struct counter *set);
int counting_set_read(const struct counter *set, long long *value);

/* Takes the lock itself, and releases it before it calls the program's comparison. */
int recorder_read(const struct counter *counter, const struct definition *definition, long long *value);

extern sde_listener *_Atomic increment_listener;

#pragma GCC visibility push(default)
extern const struct sde_tool_table SDE_TOOL_TABLE;
#pragma GCC visibility pop

#define refuse(code, ...) (SDE_ERROR(__VA_ARGS__), (code))
#define refuse_no_memory() refuse(SDE_ENOMEM, "out of memory")

/* FNV-1a. */
static inline size_t hash_bytes(const void *bytes, size_t size)
{
    uint32_t hash = 2166136261U;

    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 16777619U;
    return hash;
}

#endif
