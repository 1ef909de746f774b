#include "components/sde/nudges.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "components/component.h"

enum { MAX_NUDGES = 256 };

/* An increment that races with a change may see a mixture. The counts decide what has overflowed, so that is harmless.
 */
static struct nudge {
    atomic_bool taken;
    atomic_int counter; /* its id plus 1, or 0 */
    atomic_int tid, signal_number;
    _Atomic long long origin, period;
} nudges[MAX_NUDGES];

static atomic_int used;
static const struct sde_tool_table *_Atomic listening_to;

static void send_nudge(const struct nudge *nudge)
{
    siginfo_t details = {.si_signo = nudge->signal_number, .si_code = SI_QUEUE};
    int saved = errno;

    details.si_value.sival_int = OVERFLOW_NUDGE;
    syscall(SYS_rt_tgsigqueueinfo, getpid(), nudge->tid, details.si_signo, &details);
    errno = saved;
}

static long long periods_until(const struct nudge *nudge, long long value)
{
    return (long long)((uint64_t)value - (uint64_t)nudge->origin) / nudge->period;
}

static void on_increment(int id, long long before, long long after)
{
    for (const struct nudge *nudge = nudges, *end = nudges + used; nudge < end; nudge++)
        if (nudge->counter == id + 1 && periods_until(nudge, after) > periods_until(nudge, before))
            send_nudge(nudge);
}

struct nudge *nudge_begin(const struct sde_tool_table *table, int id, long long origin, long long period,
                          int signal_number)
{
    for (int i = 0; i < MAX_NUDGES; i++) {
        struct nudge *nudge = &nudges[i];

        if (atomic_exchange(&nudge->taken, true))
            continue;
        nudge->tid = (int)syscall(SYS_gettid);
        nudge->signal_number = signal_number;
        nudge->origin = origin;
        nudge->period = period;
        nudge->counter = id + 1;
        for (int seen = used; seen <= i && !atomic_compare_exchange_weak(&used, &seen, i + 1);)
            continue;
        listening_to = table;
        table->listen(on_increment);
        return nudge;
    }
    return NULL;
}

void nudge_end(struct nudge *nudge)
{
    if (!nudge)
        return;
    nudge->counter = 0;
    nudge->taken = false;
}

/* libpapi.a may be part of a plug-in that is unloaded before libsde. */
__attribute__((destructor)) static void stop_listening(void)
{
    const struct sde_tool_table *table = listening_to;

    if (table)
        table->listen(NULL);
}
