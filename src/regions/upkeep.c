#include "regions/upkeep.h"

#include <errno.h>
#include <pthread.h>

#include "regions/memory.h"

enum { FIRST_BLOCK = 1500, LARGEST_BLOCK = 64 * 1024, LARGEST_BATCH = 32 };

struct region_block {
    struct region_block *next;
    size_t size;
    long long space[];
};

static void advance_open_calls(struct region_record *record, enum stretch kept)
{
    if (!record->cut_off && !(record->open && record->open->parent))
        return;
    region_samples_take(&record->samples);
    for (struct region_path *path = record->open; path->parent; path = path->parent)
        region_call_advance(path, &record->samples, kept);
    for (struct region_path *path = record->cut_off; path; path = path->next_cut_off)
        region_call_advance(path, &record->samples, kept);
}

struct own_work upkeep_begin(struct region_record *record)
{
    struct own_work work = {.error_number = errno};

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &work.cancel_state);
    advance_open_calls(record, STRETCH_ALL);
    return work;
}

void upkeep_end(struct region_record *record, struct own_work work, enum stretch kept)
{
    advance_open_calls(record, kept);
    pthread_setcancelstate(work.cancel_state, NULL);
    errno = work.error_number;
}

void upkeep_skip_wait(struct region_record *record, long long ticks)
{
    for (struct region_path *path = record->open; path->parent; path = path->parent) {
        region_call_leave_short_route(path, record->samples.width);
        path->since += ticks;
    }
}

static bool add_block(struct region_record *record, size_t least)
{
    size_t size = record->blocks ? record->blocks->size + record->blocks->size / 4 : FIRST_BLOCK;
    struct own_work work = upkeep_begin(record);
    struct region_block *block;

    size = size > LARGEST_BLOCK ? LARGEST_BLOCK : size;
    size = (size < least ? least : size) / sizeof(long long) * sizeof(long long);
    block = region_memory_for_records(sizeof *block + size);
    if (block) {
        block->next = record->blocks;
        block->size = record->free_size = size;
        record->blocks = block;
        record->free_space = (char *)block->space;
    }
    upkeep_end(record, work, STRETCH_SHARED_SOURCES);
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

/* Batches keep threads from writing to the budget's cache line at every call. They start small, for short threads. */
bool upkeep_draw(struct allowance *allowance, long long amount)
{
    if (allowance->left < amount) {
        if (atomic_load_explicit(allowance->budget, memory_order_relaxed) <= 0)
            return false;
        allowance->batch += allowance->batch < LARGEST_BATCH;
        allowance->left += allowance->batch * amount;
        atomic_fetch_sub_explicit(allowance->budget, allowance->batch * amount, memory_order_relaxed);
    }
    allowance->left -= amount;
    return true;
}
