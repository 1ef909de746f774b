/* Shared by the calls that give out a component's info. They need the lock. */
#ifndef API_COMPONENTS_H
#define API_COMPONENTS_H

#include "papi.h"

/* With everything filled in, if the library is running. It may release the lock for a while. */
const PAPI_component_info_t *components_full_info(int index);

/* A program that took the pointer before init expects to find it filled in afterwards. */
void components_complete_early_info(void);

/* After any change to a component's info, or to the layout that the program expects. */
void components_refresh_answers(void);

#endif
