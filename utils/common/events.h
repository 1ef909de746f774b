/* Walking over the library's events, and trying them. */
#ifndef UTILS_COMMON_EVENTS_H
#define UTILS_COMMON_EVENTS_H

#include <stdbool.h>

#include "papi.h"
#include "utils/common/json.h"

/* `for (int code = 0; next_defined(&code);)` visits the presets and then the user's events. */
bool next_defined(int *code);

/* The same for a component's native events. */
bool next_native(int *code, int component);

/* `for (int mask = event; next_mask(&mask);)` visits a native event's unit masks. */
bool next_mask(int *code);

/* These die on failure. */
int event_named(const char *name);
void describe_event(int code, PAPI_event_info_t *info);
const PAPI_component_info_t *describe_component(int component); /* starts one that waits for its first use */
int set_of_events(char *const *names, int count);

/* Whether the event can be counted together with those of the set, or, with PAPI_NULL, at all. */
bool event_fits(int set, int code);

/* Whether a native event fits as it is, or with one of its unit masks. */
bool native_fits(int set, int code);

/* Of a unit mask, ":MASK", and its own part of the description. */
const char *mask_name(const PAPI_event_info_t *event, const PAPI_event_info_t *mask);
const char *mask_description(const PAPI_event_info_t *mask);

bool is_derived(const PAPI_event_info_t *info);

/* The terms for which info has room. */
int term_count(const PAPI_event_info_t *info);

#ifdef HAVE_JANSSON
/* Adds kind, scope and units. The first two are null for an event that has no definition here. */
json_t *with_event_type(json_t *event, const PAPI_event_info_t *info);
#endif

/* The heading and the rows of a table of presets, with or without the column that says whether they count. */
void print_preset_heading(bool with_availability);
void print_preset_row(const PAPI_event_info_t *info, bool with_availability);

#endif
