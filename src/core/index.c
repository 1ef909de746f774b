#include "core/index.h"

#include <stdlib.h>
#include <string.h>

#include "os/ascii.h"
#include "os/error.h"

struct index_entry {
    const char *name;
    int number;
};

/* The name's entry, or the empty one where it belongs. The hash is FNV-1a. */
static struct index_entry *entry_for(const struct index *index, const char *name)
{
    uint32_t hash = 2166136261U;

    for (const char *letter = name; *letter; letter++)
        hash = (hash ^ (unsigned char)ascii_lower(*letter)) * 16777619U;
    for (size_t at = hash;; at++) {
        struct index_entry *entry = &index->entries[at & (index->capacity - 1)];

        if (!entry->name || (index->ignores_case ? ascii_equal(entry->name, name) : strcmp(entry->name, name) == 0))
            return entry;
    }
}

int index_find(const struct index *index, const char *name)
{
    const struct index_entry *entry = index->count ? entry_for(index, name) : NULL;

    return entry && entry->name ? entry->number : -1;
}

int index_add(struct index *index, const char *name, int number)
{
    if (2 * index->count >= index->capacity) {
        struct index larger = *index;

        larger.capacity = index->capacity ? 2 * index->capacity : 16;
        larger.entries = calloc(larger.capacity, sizeof *larger.entries);
        if (!larger.entries)
            return fail_no_memory();
        for (size_t i = 0; i < index->capacity; i++)
            if (index->entries[i].name)
                *entry_for(&larger, index->entries[i].name) = index->entries[i];
        free(index->entries);
        *index = larger;
    }
    *entry_for(index, name) = (struct index_entry){name, number};
    index->count++;
    return PAPI_OK;
}

void index_clear(struct index *index)
{
    free(index->entries);
    *index = (struct index){.ignores_case = index->ignores_case};
}
