/* A small piece of work that causes most kinds of event, for finding those that a hypervisor withholds. */
#ifndef OS_EXERCISE_H
#define OS_EXERCISE_H

/* Whether it is also certain to miss every cache, and to use the floating-point unit that presets count. */
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__aarch64__) || defined(__powerpc64__))
#define EXERCISE_IS_THOROUGH 1
#else
#define EXERCISE_IS_THOROUGH 0
#endif

void exercise(void);

#endif
