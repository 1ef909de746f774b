/* Software-defined events: counters that a library or program offers to PAPI as sde:::LIBRARY::name. Link with -lsde.
 * papi_sde_init(3) and papi_sde_create_recorder(3) describe the calls. */
#ifndef PAPI_SDE_LIB_H
#define PAPI_SDE_LIB_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PAPI_SDE_VERSION_NUMBER(major, minor) ((major) << 16 | (minor))
#define PAPI_SDE_VERSION PAPI_SDE_VERSION_NUMBER(1, 0)

/* A mode is one of the first two with one of the last two. */
#define PAPI_SDE_RO 0
#define PAPI_SDE_RW 1
#define PAPI_SDE_DELTA 0
#define PAPI_SDE_INSTANT 0x10

/* The type of a variable. */
#define PAPI_SDE_long_long 0
#define PAPI_SDE_int 1
#define PAPI_SDE_double 2
#define PAPI_SDE_float 3

/* What a group makes of its members. */
#define PAPI_SDE_SUM 0
#define PAPI_SDE_MAX 1
#define PAPI_SDE_MIN 2

/* Each equals its namesake in papi.h. */
#define SDE_OK 0
#define SDE_EINVAL (-1)
#define SDE_ENOMEM (-2)
#define SDE_ECMP (-4)
#define SDE_ENOEVNT (-7)
#define SDE_EMISC (-14)

/* For the long long that a read gave. A float is read as a double too. */
#define GET_DOUBLE_SDE(value) (*(double *)&(value))
#define GET_FLOAT_SDE(value) (papi_sde_float_of(&(value)))
#define GET_SDE_RECORDER_ADDRESS(value, type) ((type *)(intptr_t)(value))

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef void *papi_handle_t;
typedef long long (*papi_sde_fptr_t)(void *argument);
typedef int (*papi_sde_cmpr_fptr_t)(void *);

/* A counting set is read as a list of these. The reader frees each, and its ptr. */
typedef struct cset_list_object_s {
    uint32_t count;
    uint32_t type_id;
    size_t type_size;
    void *ptr;
    struct cset_list_object_s *next;
} cset_list_object_t;

papi_handle_t papi_sde_init(const char *library_name);
int papi_sde_shutdown(papi_handle_t library);

int papi_sde_register_counter(papi_handle_t library, const char *name, int mode, int type, void *variable);
int papi_sde_register_counter_cb(papi_handle_t library, const char *name, int mode, int type, papi_sde_fptr_t callback,
                                 void *argument);
int papi_sde_unregister_counter(papi_handle_t library, const char *name);
int papi_sde_describe_counter(papi_handle_t library, const char *name, const char *description);
int papi_sde_add_counter_to_group(papi_handle_t library, const char *name, const char *group, uint32_t operation);
void *papi_sde_get_counter_handle(papi_handle_t library, const char *name);

int papi_sde_create_counter(papi_handle_t library, const char *name, int mode, void **counter);
int papi_sde_inc_counter(void *counter, long long increment);
int papi_sde_reset_counter(void *counter);

int papi_sde_create_recorder(papi_handle_t library, const char *name, size_t size,
                             int (*compare)(const void *, const void *), void **recorder);
int papi_sde_record(void *recorder, size_t size, const void *value);
int papi_sde_reset_recorder(void *recorder);
int papi_sde_compare_long_long(const void *one, const void *other);
int papi_sde_compare_int(const void *one, const void *other);
int papi_sde_compare_double(const void *one, const void *other);
int papi_sde_compare_float(const void *one, const void *other);

int papi_sde_create_counting_set(papi_handle_t library, const char *name, void **set);
int papi_sde_counting_set_insert(void *set, size_t size, size_t key_size, const void *element, uint32_t type_id);
int papi_sde_counting_set_remove(void *set, size_t key_size, const void *element, uint32_t type_id);

/* Other spellings, of the calls and of the table's members. */
#define papi_sde_register_fp_counter papi_sde_register_counter_cb
#define papi_sde_destroy_counter papi_sde_unregister_counter
#define papi_sde_destroy_counting_set papi_sde_unregister_counter
#define register_fp_counter register_counter_cb
#define destroy_counter unregister_counter
#define destroy_counting_set unregister_counter

/* Applies X to the name of each call in the table, in order. */
/* clang-format off */
#define PAPI_SDE_EACH_CALL(X, table) \
    X(table, init) X(table, shutdown) X(table, register_counter) X(table, register_counter_cb) \
    X(table, unregister_counter) X(table, describe_counter) X(table, add_counter_to_group) X(table, create_counter) \
    X(table, inc_counter) X(table, create_recorder) X(table, create_counting_set) X(table, counting_set_insert) \
    X(table, counting_set_remove) X(table, record) X(table, reset_recorder) X(table, reset_counter) \
    X(table, get_counter_handle)
/* clang-format on */
#define PAPI_SDE_DECLARE_CALL(table, call) __typeof__(papi_sde_##call) *call; /* NOLINT: a name */
#define PAPI_SDE_STORE_CALL(table, call) (table).call = papi_sde_##call;

/* Has a member for each of those calls: table.init is papi_sde_init. */
typedef struct papi_sde_fptr_struct_s {
    PAPI_SDE_EACH_CALL(PAPI_SDE_DECLARE_CALL, unused)
} papi_sde_fptr_struct_t;

#define POPULATE_SDE_FPTR_STRUCT(table)                                                                                \
    do {                                                                                                               \
        PAPI_SDE_EACH_CALL(PAPI_SDE_STORE_CALL, table)                                                                 \
    } while (0)

/* A library defines this to register its events through the table. papi_native_avail -sde calls it. */
papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *table);

/* PAPI_VERBOSE sets the first, and a program may set the second. */
extern int _sde_be_verbose, _sde_debug; /* NOLINT */

#pragma GCC visibility pop

#define SDEDBG(...)                                                                                                    \
    {                                                                                                                  \
        (void)(_sde_debug && fprintf(stderr, __VA_ARGS__));                                                            \
    }
#define SDE_ERROR(...)                                                                                                 \
    ((void)(_sde_be_verbose && fputs("PAPI SDE Error: ", stderr) >= 0 && fprintf(stderr, __VA_ARGS__) >= 0 &&          \
            fputc('\n', stderr)))

static __inline__ float papi_sde_float_of(const void *bits)
{
    double value;

    __builtin_memcpy(&value, bits, sizeof value);
    return (float)value;
}

#ifdef __cplusplus
}
#endif

#endif
