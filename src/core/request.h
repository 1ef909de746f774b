/* Turns a set's contents into a request that its component can serve, and opens it. */
#ifndef CORE_REQUEST_H
#define CORE_REQUEST_H

#include "core/set.h"

/* Also points each member to its positions. */
int request_open(struct contents *contents, pid_t signalled, struct opened *opened);

/* Also for one that is all zeros, or whose counters are closed already. */
void request_close(int component, struct opened *opened);

struct scope scope_with_defaults(struct scope scope, int component);

/* Whether the component offers all of the scope, which it narrows if the domain is PAPI_DOM_ALL. */
int scope_check(struct scope *scope, int component);

/* scope_check, and then a trial on the kernel. */
int scope_try(struct scope *scope, int component);

#endif
