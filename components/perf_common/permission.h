/* Why the kernel forbids an event, or the system call itself. Settings are read only here, after a refusal: a
 * capability can make any of them irrelevant. */
#ifndef PERF_COMMON_PERMISSION_H
#define PERF_COMMON_PERMISSION_H

#include "components/perf_common/native.h"

/* For EACCES and EPERM. */
int explain_permission(const char *what, const struct encoding *encoding, struct place place, int error);

/* For ENOSYS. */
int explain_absent_call(void);

#endif
