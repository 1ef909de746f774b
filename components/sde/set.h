/* An open set of software-defined events. */
#ifndef SDE_SET_H
#define SDE_SET_H

#include "components/component.h"

/* state is the provider's table. */
int sde_set_open(void *state, const struct request *request, struct counters **counters);
void sde_set_close(struct counters *counters);
int sde_set_write(struct counters *counters, int native, long long value);

#endif
