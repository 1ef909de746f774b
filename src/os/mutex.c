#include "os/mutex.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { FREE, HELD, CONTENDED };
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

static void futex(struct mutex *mutex, int operation, int value)
{
    int saved = errno;

    syscall(SYS_futex, &mutex->state, operation, value, NULL);
    errno = saved;
}

bool mutex_try(struct mutex *mutex)
{
    int expected = FREE;

    return atomic_compare_exchange_strong(&mutex->state, &expected, HELD);
}

void mutex_lock(struct mutex *mutex)
{
    if (mutex_try(mutex))
        return;
    while (atomic_exchange(&mutex->state, CONTENDED) != FREE)
        futex(mutex, FUTEX_WAIT_PRIVATE, CONTENDED);
}

void mutex_unlock(struct mutex *mutex)
{
    if (atomic_exchange(&mutex->state, FREE) == CONTENDED)
        futex(mutex, FUTEX_WAKE_PRIVATE, 1);
}
