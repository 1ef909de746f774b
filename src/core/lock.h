/* The one lock, for everything but counting. A thread may hold it several times over. */
#ifndef CORE_LOCK_H
#define CORE_LOCK_H

void library_lock(void);
void library_unlock(void);

#endif
