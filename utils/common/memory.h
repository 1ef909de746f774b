/* The caches and TLBs of the machine's description, as flat lists. */
#ifndef UTILS_COMMON_MEMORY_H
#define UTILS_COMMON_MEMORY_H

#include "papi.h"
#include "utils/common/json.h"

/* `for (int place = -1; (cache = next_cache(&place));)` visits them by level. */
const PAPI_mh_cache_info_t *next_cache(int *place);
const PAPI_mh_tlb_info_t *next_tlb(int *place);

/* From 1. */
int level_at(int place);

/* "Instruction", "Data" or "Unified". */
const char *contents_of(int type);

#ifdef HAVE_JANSSON
json_t *caches_json(void);
json_t *tlbs_json(void);
#endif

#endif
