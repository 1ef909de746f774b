/* One thread of a report. entries.c reads its entries and the tables beside them; nodes.c then sums them. */
#ifndef PAPI_REPORT_ENTRIES_H
#define PAPI_REPORT_ENTRIES_H

#include "utils/papi_report/report.h"
#include "utils/papi_report/walk.h"

struct entry {
    long long id, parent, calls, nsec;
    const char *name;
    uint32_t row; /* of its values and extras, which stay in the file's order when the entries are sorted */
    uint32_t node;
};

/* The tables that give an entry one number. */
enum extra { EXTRA_BEGIN, EXTRA_WANTED, EXTRA_UNDER, EXTRA_UNWATCHED, EXTRA_OWN_CPU, EXTRAS };

#define NO_EXTRA INT64_MIN

struct entries {
    struct entry *entries; /* in the order of their numbers */
    size_t count;
    struct packed_value *values; /* for each row, one for each event's column */
    long long *extras[EXTRAS];   /* for each row; NULL if there is no such table */
};

static inline struct packed_value *entry_value(const struct entries *entries, const struct report *report,
                                               const struct entry *entry, size_t column)
{
    return &entries->values[entry->row * (report->column_count - FIRST_EVENT_COLUMN) + column - FIRST_EVENT_COLUMN];
}

/* For bsearch and qsort: an entry and an entry_node both begin with the entry's number. */
int by_entry_number(const void *left, const void *right);
const struct entry *find_entry(const struct entries *entries, long long id);

/* *values counts those of the file so far. False if the walk has failed. */
bool thread_read(struct thread *thread, struct report *report, struct walk *walk, struct read_options *options,
                 unsigned long long *values);
void thread_free(struct thread *thread);

/* Makes the thread's nodes, and sets each entry's. */
void sum_entries(struct thread *thread, struct entries *entries, struct report *report, struct walk *walk,
                 struct read_options *options);

/* Gives the room for the new call's values. */
struct packed_value *add_call(struct calls *calls, struct call call, size_t width);
void calls_free(struct calls *calls); /* may be NULL */

#endif
