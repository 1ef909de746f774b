/* Serves programs that were built against PAPI 7.0 to 7.3. The rest of the library knows only 7.2's layouts. All of
 * this needs the lock. */
#ifndef API_ABI_H
#define API_ABI_H

#include "papi.h"

/* Whether the library can serve this version beside any that it serves already. */
int abi_check(int version);
void abi_adopt(int version);
void abi_forget(void);

/* The caller's version. */
int abi_version(void);
int abi_preset_count(void);

/* The caller's modifier of a walk, as this build numbers it. */
int abi_modifier(int modifier);

void abi_store_event_info(const PAPI_event_info_t *info, PAPI_event_info_t *callers);
const PAPI_component_info_t *abi_component_info(const PAPI_component_info_t *info);

#endif
