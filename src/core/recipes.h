/* How an event is counted on this machine: a formula over native events. */
#ifndef CORE_RECIPES_H
#define CORE_RECIPES_H

#include "core/catalog.h"
#include "core/facts.h"

/* Never changed once it is made, but for its facts, and kept until shutdown. */
struct recipe {
    struct recipe *older;
    int component;
    const struct definition *definition; /* NULL for a native event */
    bool as_written;                     /* the terms are the definition's own, in its order */
    bool sums_terms;                     /* so that a period on each term is a period of the event */
    bool adds_terms;                     /* its value is the sum of its terms, each once */
    bool is_linear;                      /* it only adds multiples of its terms */
    long long max_hz;
    struct formula *formula; /* NULL: the value is that of the first term */
    struct facts *facts;     /* made on first use */
    char *note;              /* in place of the definition's, where kinds of core have one each */
    int count;
    struct term terms[];
};

/* For a preset or a user's event, this is the first of its definitions that the kernel accepts. */
int recipe_for(int code, const struct recipe **recipe);

/* What recipe_for would give. A refusal that will not pass is remembered, and has no sentence. */
int recipe_check(int code);

int recipe_facts(const struct recipe *recipe, const struct facts **facts);

/* Opens the recipe and closes it again. preset is as in struct request. */
int recipe_try(const struct recipe *recipe, struct scope scope, int preset);

/* Continues a preset's refusal with those that can be counted instead. */
void recipes_suggest(void);

void recipes_release(void);

#endif
