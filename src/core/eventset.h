/* Making, changing and freeing event sets. Everything here needs the lock. */
#ifndef CORE_EVENTSET_H
#define CORE_EVENTSET_H

#include "core/set.h"

int eventset_create(int *handle);

/* PAPI_ENOEVST for a handle that names none. */
int eventset_find(int handle, struct eventset **set);
int eventset_destroy(struct eventset *set);

/* A copy of the contents to change, with room for one more member; PAPI_EISRUN if the set is running. */
int eventset_draft(const struct eventset *set, struct contents *draft);

/* Opens the draft, for the calling thread, before it closes what the set had: on failure the set is as it was. Either
 * way the draft is used up. */
int eventset_commit(struct eventset *set, struct contents *draft);
void eventset_abandon(struct contents *draft);

/* Gives an unbound draft its component; a bound one must have that one already. */
int eventset_bind(struct contents *draft, int component);

/* Makes a stopped set ready for the calling thread to start. */
int eventset_prepare_start(struct eventset *set, bool start_on_exec);

/* The member's index, or -1. */
int eventset_member(const struct contents *contents, int code);

/* Closes what counts the thread. Its sets keep their last values for whoever joins it. */
void eventsets_leave_thread(struct thread *thread);

/* After a fork there is no other thread to evict, and the counters are the parent's. False if a set had to
 * be left to a thread that may still be in it. */
bool eventsets_release_all(bool others_live);

#endif
