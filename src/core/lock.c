#include "core/lock.h"

#include <pthread.h>

/* Not a recursive mutex, which a forked child could not release: its thread has another id. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int depth, cancel_state;

void library_lock(void)
{
    if (depth++ > 0)
        return;
    /* Opening a file is a cancellation point, and a cancelled thread would keep the lock for ever. */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&mutex);
}

void library_unlock(void)
{
    if (depth == 1) {
        pthread_mutex_unlock(&mutex);
        pthread_setcancelstate(cancel_state, NULL);
    }
    depth--;
}
