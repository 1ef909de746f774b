/* PAPI's own libsde, which a program may carry with it. */
#ifndef SDE_FOREIGN_H
#define SDE_FOREIGN_H

#include "components/sde/tool_interface.h"

/* library is a handle for dlsym. NULL if it is not PAPI's libsde. */
const struct sde_tool_table *sde_foreign_table(void *library);

#endif
