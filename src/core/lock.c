#include "core/lock.h"

#include <pthread.h>

#include "os/mutex.h"

static struct mutex mutex;

/* The holder's: how many times over it has the lock beyond the first, and its setting to restore. */
static int again, cancel_state;

void library_lock(void)
{
    int before;

    if (mutex_is_mine(&mutex)) {
        again++;
        return;
    }
    /* Opening a file is a cancellation point, and a cancelled thread would keep the lock for ever. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before);
    mutex_lock(&mutex);
    cancel_state = before;
}

void library_unlock(void)
{
    int before = cancel_state;

    if (again > 0) {
        again--;
        return;
    }
    mutex_unlock(&mutex);
    pthread_setcancelstate(before, NULL);
}

bool library_is_locked_here(void)
{
    return mutex_is_mine(&mutex);
}
