/* A memory barrier in another thread, so that that thread's hot path needs none of its own. */
#ifndef OS_FENCE_H
#define OS_FENCE_H

#include <stdbool.h>
#include <sys/types.h>

/* False if the system offers no way. */
bool fence_thread(pid_t tid);

#endif
