#include "utils/common/memory.h"

#include "utils/common/banner.h"

enum { PLACES = PAPI_MAX_MEM_HIERARCHY_LEVELS * PAPI_MH_MAX_LEVELS };

int level_at(int place)
{
    return place / PAPI_MH_MAX_LEVELS + 1;
}

static const PAPI_mh_level_t *level_of(int place)
{
    return &describe_hardware()->mem_hierarchy.level[level_at(place) - 1];
}

const PAPI_mh_cache_info_t *next_cache(int *place)
{
    while (++*place < PLACES) {
        const PAPI_mh_cache_info_t *cache = &level_of(*place)->cache[*place % PAPI_MH_MAX_LEVELS];

        if (cache->type != PAPI_MH_TYPE_EMPTY)
            return cache;
    }
    return NULL;
}

const PAPI_mh_tlb_info_t *next_tlb(int *place)
{
    while (++*place < PLACES) {
        const PAPI_mh_tlb_info_t *tlb = &level_of(*place)->tlb[*place % PAPI_MH_MAX_LEVELS];

        if (tlb->type != PAPI_MH_TYPE_EMPTY)
            return tlb;
    }
    return NULL;
}

const char *contents_of(int type)
{
    if (PAPI_MH_CACHE_TYPE(type) == PAPI_MH_TYPE_INST)
        return "Instruction";
    return PAPI_MH_CACHE_TYPE(type) == PAPI_MH_TYPE_DATA ? "Data" : "Unified";
}

#ifdef HAVE_JANSSON
static json_t *known(int number)
{
    return number > 0 ? json_integer(number) : json_null();
}

static json_t *ways_json(int associativity, int entries)
{
    return known(associativity == SHRT_MAX ? entries : associativity);
}

json_t *caches_json(void)
{
    const PAPI_mh_cache_info_t *cache;
    json_t *list = json_array();

    for (int place = -1; (cache = next_cache(&place));)
        json_array_append_new(list, json_pack("{si ss so so so so}", "level", level_at(place), "type",
                                              contents_of(cache->type), "bytes", known(cache->size), "line_bytes",
                                              known(cache->line_size), "lines", known(cache->num_lines), "ways",
                                              ways_json(cache->associativity, cache->num_lines)));
    return list;
}

json_t *tlbs_json(void)
{
    const PAPI_mh_tlb_info_t *tlb;
    json_t *list = json_array();

    for (int place = -1; (tlb = next_tlb(&place));)
        json_array_append_new(list,
                              json_pack("{si ss so so so}", "level", level_at(place), "type", contents_of(tlb->type),
                                        "page_bytes", known(tlb->page_size), "entries", known(tlb->num_entries), "ways",
                                        ways_json(tlb->associativity, tlb->num_entries)));
    return list;
}
#endif
