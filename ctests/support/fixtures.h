/* What many tests need: an initialised library, a filled set, and work whose count is known. */
#ifndef CTESTS_SUPPORT_FIXTURES_H
#define CTESTS_SUPPORT_FIXTURES_H

#include "support/abilities.h"
#include "support/check.h"

enum { NOBODY = 65534 };

void init_library(void);

/* Skips the case unless the kernel has that ability. A scripted kernel is taken to have them all. */
void need_kernel(enum kernel_ability ability);

/* Both initialise the library. They skip the case if the kernel cannot count events of that sort, and otherwise fail it
 * if the library refuses the event. Among hardware events, they are for instructions and cycles only. */
void need_event(const char *name);
int set_with(const char *const *names);
#define SET_OF(...) set_with((const char *const[]){__VA_ARGS__, NULL})

/* Causes exactly that many page faults. */
void touch_pages(size_t count);

/* Runs that many instructions, give or take five; skips the case on an architecture with no such loop. */
void run_instructions(long long count);

int open_descriptors(void);

#endif
