#include "regions/upkeep.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 128 * 1024, SMALLEST_PAGE = 4096 };

struct region_block {
    struct region_block *next;
    size_t size;
    long long space[];
};

/* What the program must find as it left it. */
struct interruption {
    int error_number, cancel_state;
};

static bool anything_open(const struct region_record *record)
{
    return record->cut_off || (record->open && record->open->parent);
}

static struct interruption begin_own_work(struct region_record *record)
{
    struct interruption interruption = {.error_number = errno};

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &interruption.cancel_state);
    if (anything_open(record)) {
        region_counters_sample(&record->counters);
        memcpy(record->before_own_work, record->counters.now, (size_t)slot_of(ROW_GAPS, 0) * sizeof(long long));
    }
    return interruption;
}

static void skip_own_work(const struct region_record *record, struct region_path *path)
{
    for (int slot = 0; slot < slot_of(ROW_GAPS, 0); slot++)
        path->start[slot] += record->counters.now[slot] - record->before_own_work[slot];
}

static void end_own_work(struct region_record *record, struct interruption interruption)
{
    if (anything_open(record)) {
        region_counters_sample(&record->counters);
        for (struct region_path *path = record->open; path->parent; path = path->parent)
            skip_own_work(record, path);
        for (struct region_path *path = record->cut_off; path; path = path->next_cut_off)
            skip_own_work(record, path);
    }
    pthread_setcancelstate(interruption.cancel_state, NULL);
    errno = interruption.error_number;
}

static void *allocate_touched(size_t size)
{
    volatile char *memory = calloc(1, size);

    if (!memory)
        return NULL;
    for (size_t offset = 0; offset < size; offset += SMALLEST_PAGE)
        memory[offset] = 0;
    memory[size - 1] = 0;
    return (void *)memory;
}

static bool add_block(struct region_record *record, size_t least)
{
    size_t size = record->blocks ? 2 * record->blocks->size : FIRST_BLOCK;
    struct interruption interruption = begin_own_work(record);
    struct region_block *block;

    size = size > LARGEST_BLOCK ? LARGEST_BLOCK : size;
    size = size < least ? least : size;
    block = allocate_touched(sizeof *block + size);
    if (block) {
        block->next = record->blocks;
        block->size = record->free_size = size;
        record->blocks = block;
        record->free_space = (char *)block->space;
    }
    end_own_work(record, interruption);
    return block != NULL;
}

void *upkeep_allocate(struct region_record *record, size_t size)
{
    size = (size + sizeof(long long) - 1) / sizeof(long long) * sizeof(long long);
    if (size > record->free_size && !add_block(record, size))
        return NULL;
    record->free_size -= size;
    record->free_space += size;
    return record->free_space - size;
}

void upkeep_grow_table(struct region_record *record)
{
    struct interruption interruption = begin_own_work(record);
    size_t mask = 2 * record->bucket_mask + 1;
    struct region_path **buckets = allocate_touched((mask + 1) * sizeof(struct region_path *));

    if (buckets) {
        for (size_t i = 0; i <= record->bucket_mask; i++) {
            for (struct region_path *path = record->buckets[i], *next; path; path = next) {
                next = path->next_in_bucket;
                path->next_in_bucket = buckets[path->hash & mask];
                buckets[path->hash & mask] = path;
            }
        }
        free(record->buckets);
        record->buckets = buckets;
        record->bucket_mask = mask;
    }
    end_own_work(record, interruption);
}

void upkeep_start_counters(struct region_record *record)
{
    struct interruption interruption = begin_own_work(record);

    region_counters_start(&record->counters);
    region_counters_sample(&record->counters); /* the first read touches pages */
    end_own_work(record, interruption);
}
