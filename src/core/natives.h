/* The native events that the program has named or walked over. A code indexes this append-only table, so a name
 * comes back as it was written. */
#ifndef CORE_NATIVES_H
#define CORE_NATIVES_H

#include "components/component.h"
#include "os/nearest.h"

struct native_event {
    int code;
    int component;
    struct cursor cursor;
    const struct recipe *recipe; /* made on first use, by recipes.c */
    const char *name;            /* less any "component:::" */
    char spelling[];
};

/* PAPI_ENOEVNT with an empty sentence is a name that no component has anything to say about. */
int native_named(const char *spelling, struct native_event **native);

/* NULL for a code that was never given out. */
struct native_event *native_with_code(int code);

/* The event after `from` in its component's walk, or that component's first. */
int native_next(int component, const struct native_event *from, enum walk step, struct native_event **native);

/* Offers every running component's names for the event in this spelling. */
void natives_offer(const char *spelling, struct nearest *nearest);

void natives_release(void);

#endif
