#include "os/caches.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "os/topology.h"

#define CACHE_FILE CPU_FOLDER "/cpu%d/cache/index%d/%s"

static const struct {
    char file[20];
    char text[20];
    int bits;
} type_words[] = {
    {"type", "Instruction", PAPI_MH_TYPE_INST},
    {"type", "Data", PAPI_MH_TYPE_DATA},
    {"type", "Unified", PAPI_MH_TYPE_UNIFIED},
    {"write_policy", "WriteBack", PAPI_MH_TYPE_WB},
    {"allocation_policy", "ReadAllocate", PAPI_MH_TYPE_RD_ALLOC},
    {"allocation_policy", "WriteAllocate", PAPI_MH_TYPE_WR_ALLOC},
    {"allocation_policy", "ReadWriteAllocate", PAPI_MH_TYPE_RW_ALLOC},
};

PAPI_mh_level_t *hierarchy_level(PAPI_mh_info_t *hierarchy, int level)
{
    if (level < 1 || level > PAPI_MAX_MEM_HIERARCHY_LEVELS)
        return NULL;
    if (hierarchy->levels < level)
        hierarchy->levels = level;
    return &hierarchy->level[level - 1];
}

static int cache_type(int cpu, int index)
{
    char text[32];
    int type = PAPI_MH_TYPE_EMPTY;

    for (size_t i = 0; i < sizeof type_words / sizeof *type_words; i++)
        if (file_text(text, sizeof text, CACHE_FILE, cpu, index, type_words[i].file) &&
            strcmp(text, type_words[i].text) == 0)
            type |= type_words[i].bits;
    return type;
}

/* 0 if the file is missing. */
static int cache_number(int cpu, int index, const char *file)
{
    char text[32], *unit;

    file_text(text, sizeof text, CACHE_FILE, cpu, index, file);
    unsigned long long number = strtoull(text, &unit, 10);
    if (*unit == 'K')
        number *= 1024;
    return number < INT_MAX ? (int)number : INT_MAX;
}

static void add_cache(PAPI_mh_level_t *level, const PAPI_mh_cache_info_t *cache)
{
    for (int slot = 0; level && slot < PAPI_MH_MAX_LEVELS; slot++)
        if (level->cache[slot].type == PAPI_MH_TYPE_EMPTY) {
            level->cache[slot] = *cache;
            return;
        }
}

/* CPUID can tell only of the CPU that runs it, so that is the one to describe. A container may show other numbers. */
static int cpu_to_describe(void)
{
    struct cpu_list online;
    int cpu = sched_getcpu();

    if (cpu >= 0 && cache_number(cpu, 0, "level"))
        return cpu;
    topology_online(&online);
    return cpu_list_next(&online, -1);
}

void caches_describe(PAPI_mh_info_t *hierarchy)
{
    int cpu = cpu_to_describe();

    for (int index = 0, level; (level = cache_number(cpu, index, "level")); index++) {
        PAPI_mh_cache_info_t cache = {.type = cache_type(cpu, index),
                                      .size = cache_number(cpu, index, "size"),
                                      .line_size = cache_number(cpu, index, "coherency_line_size"),
                                      .associativity = cache_number(cpu, index, "ways_of_associativity")};

        if (cache.line_size)
            cache.num_lines = cache.size / cache.line_size;
        if (cache_number(cpu, index, "number_of_sets") == 1)
            cache.associativity = FULLY_ASSOCIATIVE;
        if (cache.size)
            add_cache(hierarchy_level(hierarchy, level), &cache);
    }
}
