/* This machine's kinds of core, as the CPU lines of event files see them. */
#ifndef DEFINITIONS_CORES_H
#define DEFINITIONS_CORES_H

#include "definitions/cpu.h"

/* Gives their number. The library must be initialised. */
int machine_cores(struct core_identity cores[MAX_CORE_KINDS]);

#endif
