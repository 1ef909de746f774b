/* Situations that several tests set up around the library: threads, children, another user, captured messages. */
#ifndef CTESTS_SUPPORT_SCENES_H
#define CTESTS_SUPPORT_SCENES_H

#include <sys/types.h>

#include "support/fixtures.h"

/* A sanitizer touches pages of its own, and runs instructions of its own, inside what is measured. */
#if defined(__SANITIZE_THREAD__)
#define FEW_FAULTS 400
#elif defined(__SANITIZE_ADDRESS__)
#define FEW_FAULTS 200
#else
#define FEW_FAULTS 5
#endif

#define FAULTS "perf::PAGE-FAULTS"

/* Runs it in a new thread, and waits. */
void in_thread(void *(*work)(void *), void *argument);

/* Waits for the child, which must exit with 0. */
void check_child(pid_t child);

int code_of(const char *name);

/* Uses about that much of this thread's CPU time, in user mode. */
void burn(int milliseconds);

/* Goes on as an ordinary user, or skips the case unless such a user may count only user mode. */
void become_restricted_user(void);

/* The reason completes "ThreadSanitizer ...". */
void skip_under_tsan(const char *reason);

/* Skips the case outside the arm64 guest, whose counts are exact and whose events and counters are known. */
void need_emulator(void);

/* The POWER and RISC-V guests will do too. docs/cross-compiling.md says what each can count. */
void need_any_emulator(void);

bool linux_is_at_least(int major, int minor);

/* The text holds what was written to standard error since the first call. */
void capture_errors(void);
const char *captured_errors(void);

#endif
