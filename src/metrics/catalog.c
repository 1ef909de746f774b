#include "metrics/catalog.h"

#include <stdarg.h>
#include <stdio.h>

#include "os/array.h"
#include "os/error.h"

void *keep(struct metrics *metrics, void *memory)
{
    void **kept = memory ? array_with_room(metrics->kept, metrics->kept_count, sizeof *kept) : NULL;

    if (!kept) {
        free(memory);
        (void)fail_no_memory();
        return NULL;
    }
    metrics->kept = kept;
    return kept[metrics->kept_count++] = memory;
}

char *keep_span(struct metrics *metrics, struct span text)
{
    return keep(metrics, strndup(text.start, span_length(text)));
}

char *keep_printed(struct metrics *metrics, const char *format, ...)
{
    char text[ERROR_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return keep_span(metrics, span_of(text));
}

static unsigned bucket_of(struct span name)
{
    unsigned hash = 0;

    for (; name.start < name.end; name.start++)
        hash = 31 * hash + (unsigned)upper_case(*name.start);
    return hash % NAME_BUCKETS;
}

int catalog_add(struct metrics *metrics, const struct entry *entry)
{
    struct entry **entries = array_with_room(metrics->entries, metrics->entry_count, sizeof(struct entry *));
    struct entry **link = &metrics->buckets[bucket_of(span_of(entry->name))], *copy;

    if (!entries)
        return fail_no_memory();
    metrics->entries = entries;
    if (!(copy = keep(metrics, malloc(sizeof *copy))))
        return PAPI_ENOMEM;
    while (*link && (*link)->source >= entry->source)
        link = &(*link)->next;
    *copy = *entry;
    copy->next = *link;
    copy->index = metrics->entry_count;
    entries[metrics->entry_count++] = *link = copy;
    return PAPI_OK;
}

static const struct entry *first_from(const struct entry *entry, struct span name, bool group, int source,
                                      unsigned cores)
{
    while (entry && (entry->source > source || (entry->sort == ENTRY_GROUP) != group ||
                     (cores && !(entry->cores & cores)) || !span_is(name, entry->name)))
        entry = entry->next;
    return entry;
}

const struct entry *catalog_find(const struct metrics *metrics, struct span name, bool group, int source,
                                 unsigned cores)
{
    return first_from(metrics->buckets[bucket_of(name)], name, group, source, cores);
}

const struct entry *catalog_next(const struct entry *entry, unsigned cores)
{
    const struct entry *next =
        first_from(entry->next, span_of(entry->name), entry->sort == ENTRY_GROUP, entry->source, cores);

    return next && next->source == entry->source ? next : NULL;
}
