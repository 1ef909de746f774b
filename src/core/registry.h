/* The components that were built in, and their state. Each starts when it is first needed. All needs the lock, except
 * where noted. */
#ifndef CORE_REGISTRY_H
#define CORE_REGISTRY_H

#include "components/component.h"

enum { PRESET_COMPONENT = 0, MAX_COMPONENTS = 32 };

int components_count(void);
const struct component *component_at(int index);

/* What a component that is ready wants as the first argument of its calls. */
void *component_state(int index);

/* PAPI_OK, or PAPI_ENOCMP. */
int component_check_index(int index);

/* By its name or short name; PAPI_ENOCMP for any other. */
int component_named(const char *name, size_t length);

int components_start(void);

/* Stopping leaves the components' states in `unused`, for components_unload without the lock. */
void components_stop(void *unused[MAX_COMPONENTS]);
void components_unload(void *const unused[MAX_COMPONENTS]);

/* Starts the component if need be. A failure gives the reason why it is off.
 *
 * A component may load a library, and a thread that holds the loader's lock may be waiting for ours. So one that has
 * not loaded yet gives PAPI_EDELAY_INIT. The call then fails all the way out, with nothing changed or remembered, and
 * is made again if components_load_wanted says so. That releases the lock meanwhile. */
int component_ready(int index);
bool components_load_wanted(bool call_was_delayed);

void component_turn_off(int index, const char *by_whom);
bool component_is_off(int index);

/* As far as it is known. The address never changes. */
PAPI_component_info_t *component_info(int index);

/* Has the component fill in the slow part of its info. True the first time. */
bool component_survey(int index);

/* What a new set counts: as the program has set it, or as the component would have it. */
struct scope component_default_scope(int index);
struct scope component_own_scope(int index);
void component_set_defaults(int index, const struct scope *scope);

#endif
