/* The one lock, for everything but counting. A thread may hold it several times over. */
#ifndef CORE_LOCK_H
#define CORE_LOCK_H

#include <stdbool.h>

void library_lock(void);
void library_unlock(void);
bool library_is_locked_here(void);

#endif
