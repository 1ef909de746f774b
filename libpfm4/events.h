/* Shared by the adapter's files. */
#ifndef LIBPFM4_EVENTS_H
#define LIBPFM4_EVENTS_H

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

#include <perfmon/pfmlib.h>

/* libpfm4 folds the case of names as the thread's locale does. This sets the C locale, and gives the one to put back
 * with uselocale. */
locale_t use_plain_locale(void);

/* libpfm4's index of the name's event, or a negative number. *attributes is what follows the event in the name. */
int event_index(const char *name, const char **attributes);

bool event_details(int event, pfm_event_info_t *details);

/* The first unit mask at or after *position among the event's attributes. */
bool event_mask(int event, int *position, pfm_event_attr_info_t *mask);

/* Steps over ":token" or ".token"; gives the token's length, or 0 at the end. */
size_t next_attribute(const char **attributes, const char **token);

#endif
