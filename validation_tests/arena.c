#include "validation_tests/arena.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "papi.h"

/* At four times a cache's size nearly every access misses, whatever its policy of replacement. */
enum { EXCESS = 4, SMALL_SIZE = 4096, USUAL_LINE_SIZE = 64, LARGE_TLB_ENTRIES = 4096 };

/* Lion Cove's events take its 192 KB cache for L1, where the kernel lists the 48 KB one in front of it. */
enum { LARGEST_L1 = 192 << 10 };

/* Some TLBs keep up to this many neighbouring pages in one entry. */
enum { PAGES_APART = 8 };

static uint64_t past(uint64_t size)
{
    uint64_t power = 1;

    while (power < EXCESS * size)
        power *= 2;
    return power;
}

/* Its size is 0 if the machine has none, or does not say. */
static PAPI_mh_cache_info_t data_cache(int level)
{
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();

    for (int i = 0; hardware && i < PAPI_MH_MAX_LEVELS; i++)
        if (hardware->mem_hierarchy.level[level - 1].cache[i].type & PAPI_MH_TYPE_DATA)
            return hardware->mem_hierarchy.level[level - 1].cache[i];
    return (PAPI_mh_cache_info_t){0};
}

uint64_t cache_size(int level)
{
    return (uint64_t)data_cache(level).size;
}

static const char *plan_for_cache(struct arena *arena, enum footprint footprint)
{
    int missed = footprint <= IN_L2 ? 1 : footprint <= IN_L3 ? 2 : 3, line_size = data_cache(missed).line_size;
    uint64_t size = past(cache_size(missed));

    if (footprint == PAST_L1 && size < past(LARGEST_L1))
        size = past(LARGEST_L1);
    else if (cache_size(missed) == 0)
        return "the size of the cache is unknown, since the kernel does not list it";
    while (footprint == IN_L2 && size < past(LARGEST_L1) && 4 * size <= cache_size(2))
        size *= 2;
    if ((footprint == IN_L2 || footprint == IN_L3) && 2 * size > cache_size(missed + 1))
        return "the kernel lists no such cache, or one too small to hold what the level before it cannot";
    arena->mask = size - 1;
    arena->step = line_size >= USUAL_LINE_SIZE ? (uint64_t)line_size : USUAL_LINE_SIZE;
    return NULL;
}

static void link_places(struct arena *arena)
{
    for (uint64_t at = 0; at <= arena->mask; at += arena->step) {
        uint64_t next = (at * MULTIPLIER + arena->step) & arena->mask;

        memcpy(arena->memory + at, &next, sizeof next);
    }
}

const char *arena_open(struct arena *arena, enum footprint footprint)
{
    uint64_t page = (uint64_t)getpagesize(), pages_used;
    const char *obstacle = NULL;

    *arena = (struct arena){.mask = SMALL_SIZE - 1, .step = USUAL_LINE_SIZE};
    if (footprint == PAST_TLB)
        *arena = (struct arena){.mask = past(LARGE_TLB_ENTRIES) * PAGES_APART * page - 1, .step = PAGES_APART * page};
    else if (footprint != IN_L1)
        obstacle = plan_for_cache(arena, footprint);
    if (obstacle)
        return obstacle;

    pages_used = (arena->mask + 1) / (arena->step > page ? arena->step : page);
    if (pages_used > (uint64_t)sysconf(_SC_PHYS_PAGES) / 4)
        return "the workload would take more than a quarter of the machine's memory";
    arena->memory =
        mmap(NULL, (size_t)arena->mask + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena->memory == MAP_FAILED)
        return "the workload's memory could not be mapped; raise the limit that ulimit -v shows";
    /* Huge pages keep the misses of page walks out of a cache's count. */
    madvise(arena->memory, (size_t)arena->mask + 1, footprint == PAST_TLB ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    link_places(arena);
    return NULL;
}

const char *arena_make_code(struct arena *arena, uint32_t instruction)
{
    for (uint64_t at = 0; at <= arena->mask; at += arena->step)
        memcpy(arena->memory + at, &instruction, sizeof instruction);
    /* The kernel makes the instruction cache agree when pages become executable. */
    if (mprotect(arena->memory, (size_t)arena->mask + 1, PROT_READ | PROT_EXEC) == 0)
        return NULL;
    arena_close(arena);
    return "a security policy forbids this program to make code of its own";
}

long arena_places(const struct arena *arena)
{
    return (long)((arena->mask + 1) / arena->step);
}

void arena_close(struct arena *arena)
{
    munmap(arena->memory, (size_t)arena->mask + 1);
}
