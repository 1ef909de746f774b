/* How an event is counted on this machine: a formula over native events. */
#ifndef CORE_RECIPES_H
#define CORE_RECIPES_H

#include "core/catalog.h"
#include "core/natives.h"

struct term {
    const struct native_event *native;
    bool complemented; /* as in struct native_request */
};

/* Never changed once it is made, and kept until shutdown. */
struct recipe {
    struct recipe *older;
    int component;
    const struct definition *definition; /* NULL for a native event */
    bool as_written;                     /* the terms are the definition's own, in its order */
    bool sums_terms;                     /* so that a period on each term is a period of the event */
    long long max_hz;
    struct formula *formula; /* NULL: the value is that of the first term */
    int count;
    struct term terms[];
};

/* For a preset or a user's event, this is the first of its definitions that the kernel accepts. */
int recipe_for(int code, const struct recipe **recipe);

/* Whether recipe_for would succeed. A refusal that will not pass is remembered, and has no sentence. */
bool recipe_exists(int code);

/* Opens the recipe and closes it again. */
int recipe_try(const struct recipe *recipe, struct scope scope);

/* Continues a preset's refusal with those that can be counted instead. */
void recipes_suggest(void);

void recipes_release(void);

#endif
