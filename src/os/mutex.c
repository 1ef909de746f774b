#include "os/mutex.h"

#include <errno.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A mutex that is held has its holder's token, which is even. Taking it and naming the holder are thus one step, and a
 * signal handler that asks is never told wrong. Unlike a thread's id, the token stays the same in a forked child. */
enum { FREE = 0, CONTENDED = 1 };
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE = 129 };

static int own_token(void)
{
    static atomic_uint tokens;
    static _Thread_local int token;

    while (!token)
        token = (int)((tokens += 2) & INT_MAX);
    return token;
}

static void futex(struct mutex *mutex, int operation, int value)
{
    int saved = errno;

    syscall(SYS_futex, &mutex->state, operation, value, NULL);
    errno = saved;
}

bool mutex_try(struct mutex *mutex)
{
    int expected = FREE;

    return atomic_compare_exchange_strong(&mutex->state, &expected, own_token());
}

void mutex_lock(struct mutex *mutex)
{
    if (mutex_try(mutex))
        return;
    for (int seen = FREE; !atomic_compare_exchange_strong(&mutex->state, &seen, own_token() | CONTENDED); seen = FREE)
        if (atomic_compare_exchange_strong(&mutex->state, &seen, seen | CONTENDED))
            futex(mutex, FUTEX_WAIT_PRIVATE, seen | CONTENDED);
}

void mutex_unlock(struct mutex *mutex)
{
    if (atomic_exchange(&mutex->state, FREE) & CONTENDED)
        futex(mutex, FUTEX_WAKE_PRIVATE, 1);
}

bool mutex_is_mine(const struct mutex *mutex)
{
    return (atomic_load_explicit(&mutex->state, memory_order_relaxed) & ~CONTENDED) == own_token();
}
