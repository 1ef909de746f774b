/* A hash table from names to numbers. Start from all zeros. It does not own the names. */
#ifndef CORE_INDEX_H
#define CORE_INDEX_H

#include <stdbool.h>
#include <stddef.h>

struct index {
    struct index_entry *entries;
    size_t capacity;
    size_t count;
    bool ignores_case;
};

/* -1 for a name that is not there. */
int index_find(const struct index *index, const char *name);
int index_add(struct index *index, const char *name, int number);
void index_clear(struct index *index);

#endif
