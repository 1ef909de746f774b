/* Memory for what a report is written from. It is zeroed, causes no page fault when it is used, and is never freed.
 *
 * A forked worker that ends with _exit writes no report. So the processes of one family share a mapping, which lies at
 * the same address in all of them, and a child keeps its records there for its parent to find. The mapping is only
 * address space until it is used. */
#ifndef REGIONS_MEMORY_H
#define REGIONS_MEMORY_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Makes the mapping, if there is none yet and the system allows it. */
void region_memory_prepare(void);

/* For the settings: shared in every process, since children inherit them. Each gives NULL for lack of memory. */
void *region_memory_for_settings(size_t size);
char *region_memory_for_text(const char *text, size_t length);

/* For the records: shared in a forked child, and private otherwise. */
void *region_memory_for_records(size_t size);
void region_memory_note_fork(void);

/* In a forked child whose memory is all shared, puts it on the family's list, and sets *is_whole for as long as that
 * stays so. `link` lies in that memory. */
struct family_link {
    struct family_link *next;
    atomic_int is_whole;
};
void region_family_join(struct family_link *link);

/* The list, with all that its members have allocated so far made readable here. Safe in a signal handler. */
struct family_link *region_family(void);

#endif
