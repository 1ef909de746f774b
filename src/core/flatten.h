/* Making recipes: that of a native event, and that of a formula over other recipes, flattened into one formula over
 * natives. recipes.c chooses which to make. */
#ifndef CORE_FLATTEN_H
#define CORE_FLATTEN_H

#include "core/recipes.h"

int recipe_of_native(struct native_event *native, const struct recipe **found);

/* The recipe in which the formula's term k is parts[k]. The caller keeps it until shutdown, or discards it. */
int recipe_combine(const struct formula *formula, const struct recipe *const *parts, int count, bool complemented,
                   struct recipe **combined);
const struct recipe *recipe_keep(struct recipe *recipe);
void recipe_discard(struct recipe *recipe);
void recipes_free_kept(void);

/* The first term of a per-second event is its clock. Cycles come at no fixed rate, so the time in which they were
 * counted takes their place. *timed is the formula with that clock's rate in it; it stays NULL where the formula is
 * to use the CPU's top rate. */
int recipe_settle_clock(const struct definition *definition, const struct recipe **parts, struct formula **timed);

#endif
