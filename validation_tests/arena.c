#include "validation_tests/arena.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "papi.h"

/* At four times a cache's size nearly every access misses, whatever its policy of replacement. */
enum { EXCESS = 4, SMALL_SIZE = 4096, USUAL_LINE_SIZE = 64, LARGE_TLB_ENTRIES = 4096 };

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

static const char *plan_for_cache(struct arena *arena, enum footprint footprint)
{
    int missed = footprint <= IN_L2 ? 1 : footprint <= IN_L3 ? 2 : 3;
    PAPI_mh_cache_info_t cache = data_cache(missed);
    uint64_t size = past((uint64_t)cache.size);

    if (cache.size <= 0)
        return "the size of the cache is unknown, since the kernel does not list it";
    if ((footprint == IN_L2 || footprint == IN_L3) && 2 * size > (uint64_t)data_cache(missed + 1).size)
        return "the kernel lists no such cache, or one too small to hold what the level before it cannot";
    arena->mask = size - 1;
    arena->step = cache.line_size >= USUAL_LINE_SIZE ? (uint64_t)cache.line_size : USUAL_LINE_SIZE;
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
        mmap(NULL, arena->mask + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (arena->memory == MAP_FAILED)
        return "the workload's memory could not be mapped; raise the limit that ulimit -v shows";
    /* Huge pages keep the misses of page walks out of a cache's count. */
    madvise(arena->memory, arena->mask + 1, footprint == PAST_TLB ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
    link_places(arena);
    return NULL;
}

long arena_places(const struct arena *arena)
{
    return (long)((arena->mask + 1) / arena->step);
}

void arena_close(struct arena *arena)
{
    munmap(arena->memory, arena->mask + 1);
}
