/* What a failing call does besides returning its code. */
#ifndef API_DEBUG_H
#define API_DEBUG_H

#include "papi.h"

/* Gives the code back. */
int debug_report(int code);

/* Notes the code for PAPI_perror and nothing more, for answers such as the end of a walk. */
int debug_note(int code);

PAPI_debug_option_t debug_get(void);

/* A NULL handler is the library's own. */
int debug_set(PAPI_debug_option_t option);

#endif
