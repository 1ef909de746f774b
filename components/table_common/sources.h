/* Where tables get their numbers: the kernel's text files, and vendors' libraries. Failures give PAPI's codes. */
#ifndef TABLE_COMMON_SOURCES_H
#define TABLE_COMMON_SOURCES_H

#include "components/table_common/table.h"

/* Text that lasts to the end of the block, for an entry's name or path. */
#define TEXT(...) table_format((char[NAME_SIZE]){0}, __VA_ARGS__)
const char *table_format(char text[NAME_SIZE], const char *format, ...) PRINTF_LIKE(2, 3);

/* Reads up to size - 1 bytes and gives their number. A file is opened for each read, so that a set holds no descriptor
 * for the program to close, and a device that has gone is seen to have. */
int source_text(const char *path, char *text, size_t size);

/* The integer that the file starts with. A negative one has the bits of a long long. */
int source_number(const char *path, uint64_t *number);

/* For a read of the file that gave this negative errno. */
int source_failed(const char *path, long error);

/* The driver's sample for entries that are each a file with a number. */
int sample_files(struct table_set *set);

/* The three calls of a driver whose entries are all in one file, each on the line that starts with its label; its field
 * says how many numbers come before it. */
int open_lines(struct table_set *set);
int sample_lines(struct table_set *set);
void close_lines(struct table_set *set);

/* The second half of sample_lines. */
void parse_lines(struct table_set *set, const char *text);

/* For discover: calls visit for each line of the file, without its leading blanks. */
int source_lines(struct table *table, const char *path, void (*visit)(struct table *table, const char *line));

/* What source_text has read in this process, which is no I/O of the program's. */
extern atomic_ullong own_bytes_read, own_read_calls;

/* Calls visit for each name in the folder that starts with the prefix, in the order of version sort. */
void source_list(struct table *table, const char *folder, const char *prefix,
                 void (*visit)(struct table *table, const char *path, const char *name));

/* The first of these libraries that loads, or NULL; the list ends with NULL. It stays loaded. */
void *library_open(const char *const *names);

/* Stores the address of a function in *function, or NULL. */
bool library_find(void *library, void *function, const char *name);

#endif
