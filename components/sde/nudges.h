/* Overflow at the very increment that ends a period. The core's timer would find it too, but only at its next tick. */
#ifndef SDE_NUDGES_H
#define SDE_NUDGES_H

#include "components/sde/tool_interface.h"

struct nudge;

/* The calling thread gets the signal whenever the counter rises to origin plus a multiple of the period. NULL if too
 * many are in use, which leaves it to the timer. Both calls are safe in a signal handler. */
struct nudge *nudge_begin(const struct sde_tool_table *table, int id, long long origin, long long period,
                          int signal_number);
void nudge_end(struct nudge *nudge);

#endif
