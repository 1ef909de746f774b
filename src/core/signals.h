/* The signal that overflow uses, and how it is shared with the program. */
#ifndef CORE_SIGNALS_H
#define CORE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Gives whether the signal was meant for it. Any other goes on to the handler that the program had. */
typedef bool signal_taker(const siginfo_t *details, void *context);

/* Under the lock. The library's handler is installed while it has any user. */
int signal_acquire(signal_taker *taker);
void signal_release(void);

int signal_in_use(void);

/* Fails if the program has installed a handler in place of the library's. */
int signal_check_ours(void);

/* In the calling thread. */
bool signal_is_blocked(void);
bool signal_is_pending(void);

#endif
