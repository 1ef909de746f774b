/* The library's locks. They are futexes, because tracers wrap pthread_mutex_lock and call the library from inside the
 * wrapper. They are not recursive and are no cancellation points. All zeros is unlocked. */
#ifndef OS_MUTEX_H
#define OS_MUTEX_H

#include <stdatomic.h>
#include <stdbool.h>

struct mutex {
    atomic_int state;
};

void mutex_lock(struct mutex *mutex);
bool mutex_try(struct mutex *mutex);
void mutex_unlock(struct mutex *mutex);
bool mutex_is_mine(const struct mutex *mutex);

#endif
