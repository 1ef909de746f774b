/* The small text files of sysfs and proc, read through the seam. */
#ifndef OS_FILES_H
#define OS_FILES_H

#include <stdbool.h>
#include <stddef.h>

#include "arch/arch.h"

enum { MAX_CPUS = 8192 };

struct cpu_list {
    unsigned char bits[MAX_CPUS / 8];
};

/* Each takes the path as a format, and gives false for a file that is missing or does not hold what it should. */
bool file_text(char *text, size_t size, const char *path, ...) PRINTF_LIKE(3, 4); /* less its trailing blanks */
bool file_number(long long *number, const char *path, ...) PRINTF_LIKE(2, 3);
bool file_cpu_list(struct cpu_list *cpus, const char *path, ...) PRINTF_LIKE(2, 3);

/* For want of descriptors or memory, a file that exists can seem to be missing. Work that draws conclusions from files
 * takes a mark first, and passes its status through files_confirm, which fails if that has happened since. */
unsigned files_mark(void);
int files_confirm(unsigned mark, int status);

/* For other users of the seam: gives back the result of a read or a listing, and notes such a failure. */
long files_note(long result);

/* Parses "0-3,8". An empty text is an empty list. */
bool cpu_list_parse(struct cpu_list *cpus, const char *text);
bool cpu_list_has(const struct cpu_list *cpus, int cpu);

/* The lowest member above `after`, or -1. Start from -1. */
int cpu_list_next(const struct cpu_list *cpus, int after);

#endif
