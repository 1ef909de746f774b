/* Finding the libsde that holds the process's counters. */
#ifndef SDE_PROVIDER_H
#define SDE_PROVIDER_H

#include "components/sde/tool_interface.h"

/* Uses the loader. The table lasts as long as the process. */
int sde_provider_find(const struct sde_tool_table **table);

#endif
