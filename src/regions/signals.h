/* Writing the report when a signal is about to end the program, which then still dies of that signal.
 *
 * The handler allocates nothing and takes no lock of the program's, but it may have interrupted a thread that holds one
 * of the library's, and the disk may hang. So a timer sends the signal again, and each time the handler goes one step
 * further without what it was waiting for:
 *
 *   waiting    for the interrupted thread to leave a region call, and for the other threads
 *   sampling   the counters of the open regions, which can be done without
 *   writing    after which, or when the time is up, the program dies */
#ifndef REGIONS_SIGNALS_H
#define REGIONS_SIGNALS_H

/* Takes those of the signals whose action is the default, and gives back those that are still ours. */
void region_signals_take(void);
void region_signals_release(void);

/* Does not return if a signal has come that could not be dealt with then. Not while busy, or with the lock. */
void region_signals_finish(void);

void region_signals_note_fork(void);

#endif
