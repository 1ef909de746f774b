/* The system's libpfm4, in this project's terms. No other folder includes its headers. */
#ifndef LIBPFM4_ADAPTER_H
#define LIBPFM4_ADAPTER_H

#include "components/component.h"
#include "os/perf_abi.h"

enum { MAX_TABLES = 512 };

enum table_role { TABLE_CORE, TABLE_ARCHITECTURAL, TABLE_KERNEL, TABLE_UNCORE };

/* One of libpfm4's PMUs that it takes to be present. It judges by the CPU's model, not by the kernel. */
struct event_table {
    const char *name;
    enum table_role role;
    int first_event;
};

/* libpfm4 is started on first use, since on Arm that costs ten times as much as all the rest of init. It counts no
 * references, so it is never terminated: the program may be using it too. Should it fail to start, there are no tables
 * and the kernel's own names remain. */
void tables_forget(void);
int tables_count(void);
const struct event_table *table_at(int index);

/* The table of this CPU's model, or NULL. */
const struct event_table *table_of_core(void);

/* Whether the name is of an event of libpfm4's, with which role, and where. Unit masks are not looked at. */
bool table_find(const char *name, enum table_role *role, struct cursor *cursor);

/* Each gives false past the end. cursor.source is the table's index. */
bool table_first_event(struct cursor *cursor);
bool table_next_event(struct cursor *cursor);
bool table_next_mask(struct cursor *cursor);
void table_name(const struct cursor *cursor, char name[NAME_SIZE]);

/* For a name that table_find knows. The privilege levels of attr are the caller's to set. */
int table_encode(const char *name, struct perf_event_attr *attr);
void table_describe(const char *name, PAPI_event_info_t *info);

#endif
