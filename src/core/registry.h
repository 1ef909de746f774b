/* The components that were built in, and their state. Each starts when it is first needed. */
#ifndef CORE_REGISTRY_H
#define CORE_REGISTRY_H

#include "components/component.h"

enum { PRESET_COMPONENT = 0, MAX_COMPONENTS = 16 };

int components_count(void);
const struct component *component_at(int index);

/* PAPI_OK, or PAPI_ENOCMP. */
int component_check_index(int index);

/* By its name or short name; PAPI_ENOCMP for any other. */
int component_named(const char *name, size_t length);

int components_start(void);
void components_stop(void);

/* Starts the component if need be. A failure gives the reason why it is off. */
int component_ready(int index);

void component_turn_off(int index, const char *by_whom);

/* As far as it is known. The address never changes. */
PAPI_component_info_t *component_info(int index);

/* Has the component fill in the slow part of its info. True the first time. */
bool component_survey(int index);

/* What a new set counts: as the program has set it, or as the component would have it. */
struct scope component_default_scope(int index);
struct scope component_own_scope(int index);
void component_set_defaults(int index, const struct scope *scope);

#endif
