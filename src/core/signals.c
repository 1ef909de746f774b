#include "core/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/ascii.h"
#include "os/error.h"

/* Those that PAPI_OVERFLOW_SIGNAL may name, beside the real-time ones. The first two are the library's own choices:
 * both are ignored by default, so one that arrives late, or after an exec, kills nothing; and neither is queued, so the
 * kernel never answers a full queue with a fatal SIGIO. */
static const struct {
    const char *name;
    int number;
} known[] = {{"URG", SIGURG},   {"WINCH", SIGWINCH},   {"USR1", SIGUSR1}, {"USR2", SIGUSR2}, {"PROF", SIGPROF},
             {"ALRM", SIGALRM}, {"VTALRM", SIGVTALRM}, {"IO", SIGIO},     {"PWR", SIGPWR}};

enum { KNOWN = sizeof known / sizeof *known };

static int users;
static atomic_int chosen = SIGURG;
static signal_taker *_Atomic take;
static struct sigaction previous;
static const siginfo_t *_Atomic passing_on; /* not thread-local, whose first use may allocate */

static bool is_handled(const struct sigaction *action)
{
    return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN;
}

static void on_signal(int number, siginfo_t *details, void *context)
{
    int saved = errno;
    bool taken = take(details, context);

    errno = saved;
    /* A handler that was once put over ours may pass the signal back. */
    if (taken || !is_handled(&previous) || passing_on == details)
        return;
    passing_on = details;
    if (previous.sa_flags & SA_SIGINFO)
        previous.sa_sigaction(number, details, context);
    else
        previous.sa_handler(number);
    passing_on = NULL;
}

static struct sigaction action_of(int number)
{
    struct sigaction action = {0};

    sigaction(number, NULL, &action);
    return action;
}

/* By its name, with or without SIG, or its number; RTMIN+2 and RTMAX-1 too. */
static int signal_named(const char *setting)
{
    const char *name = setting + (ascii_spells(setting, strnlen(setting, 3), "SIG") ? 3 : 0);
    size_t stem = strcspn(name, "+-");
    long base = ascii_spells(name, stem, "RTMIN") ? SIGRTMIN : ascii_spells(name, stem, "RTMAX") ? SIGRTMAX : 0;
    char *end;
    long number = strtol(name + (base ? stem : 0), &end, 10);

    for (int i = 0; i < KNOWN; i++)
        if (ascii_equal(name, known[i].name) || (!base && !*end && number == known[i].number))
            return known[i].number;
    if (!*end && number >= SIGRTMIN - base && number <= SIGRTMAX - base)
        return (int)(base + number);
    return fail(PAPI_EINVAL,
                "PAPI_OVERFLOW_SIGNAL=%.40s names no signal that overflow can use; give URG, WINCH, USR1, USR2, PROF, "
                "ALRM, VTALRM, IO, PWR or a real-time one such as RTMIN+2",
                setting);
}

/* Two signals that are pending for one thread merge. A runtime such as Go's sends SIGURG to its threads and must not
 * lose one, whereas SIGWINCH comes to the whole process. So that is the one to share. */
static int choose(void)
{
    const char *setting = getenv("PAPI_OVERFLOW_SIGNAL");
    struct sigaction urgent = action_of(SIGURG);

    if (setting && *setting)
        return signal_named(setting);
    return is_handled(&urgent) ? SIGWINCH : SIGURG;
}

static void ignore_if_fatal(int number)
{
    if (number != SIGURG && number != SIGWINCH && action_of(number).sa_handler == SIG_DFL)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
}

int signal_acquire(signal_taker *taker)
{
    int number = users ? chosen : choose();

    if (number < 0)
        return number;
    if (users++ > 0)
        return PAPI_OK;
    ignore_if_fatal(number);
    if (number >= SIGRTMIN)
        ignore_if_fatal(SIGIO);
    struct sigaction found = action_of(number);
    if (found.sa_sigaction != on_signal)
        previous = found;
    chosen = number;
    take = taker;
    sigaction(number,
              &(struct sigaction){.sa_sigaction = on_signal,
                                  .sa_mask = found.sa_mask,
                                  .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK},
              NULL);
    return PAPI_OK;
}

static void uninstall(void)
{
    if (action_of(chosen).sa_sigaction == on_signal)
        sigaction(chosen, &previous, NULL);
}

void signal_release(void)
{
    if (--users == 0)
        uninstall();
}

#ifdef __GNUC__
/* libpapi.a may be part of a plug-in that is unloaded while its counters still signal. */
__attribute__((destructor(101))) static void on_unload(void)
{
    if (take)
        uninstall();
}
#endif

int signal_in_use(void)
{
    return chosen;
}

int signal_check_ours(void)
{
    if (action_of(chosen).sa_sigaction == on_signal)
        return PAPI_OK;
    return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_ECNFLCT,
                        "the program has taken over signal %d%s, which overflow uses; install that handler before the "
                        "first PAPI_overflow, or name another signal in PAPI_OVERFLOW_SIGNAL",
                        (int)chosen,
                        chosen == SIGURG     ? ", SIGURG"
                        : chosen == SIGWINCH ? ", SIGWINCH"
                                             : "");
}

bool signal_is_blocked(void)
{
    sigset_t blocked;

    return pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && sigismember(&blocked, chosen);
}

bool signal_is_pending(void)
{
    sigset_t pending;

    return sigpending(&pending) == 0 && sigismember(&pending, chosen);
}
