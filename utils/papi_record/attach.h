/* Sampling a process that is running already. */
#ifndef UTILS_PAPI_RECORD_ATTACH_H
#define UTILS_PAPI_RECORD_ATTACH_H

#include <sys/types.h>

/* The name of the process, to be freed. Dies if there is none. */
char *attach_name(pid_t pid);

/* Follows its threads, and those of its descendants. */
void attach(pid_t pid);

#endif
