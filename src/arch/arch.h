/* What differs between CPUs. Each architecture's header gives:
 *
 *   ARCH_USER_READS           1 where counters can be read without a system call
 *   ARCH_ASKS_FOR_USER_READS  1 where an event must ask for that, in config1
 *   arch_reads_width          whether arch_read_counter can read an event whose page gives this width
 *   arch_read_counter         the counter behind the index and width of a page, sign-extended; false for index 0
 *   arch_cycles               a timer of constant rate that all CPUs share, or 0 where there is none
 *   arch_cycle_rate           its rate in Hz where the CPU states it, else 0
 *   arch_thread               a nonzero number that no other live thread has
 *   arch_program_counter      where a signal interrupted the thread
 *   arch_syscall3             a system call that gives a negative errno and leaves errno alone
 *   arch_cpuid                the CPUID instruction; false where there is none */
#ifndef ARCH_ARCH_H
#define ARCH_ARCH_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#ifdef __GNUC__
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
/* Has the compiler keep a pointer that is not NULL in a register, where it would work it out again at each use. */
#define KEEP_IN_REGISTER(pointer)                                                                                      \
    do {                                                                                                               \
        __asm__("" : "+r"(pointer));                                                                                   \
        if (!(pointer))                                                                                                \
            __builtin_unreachable();                                                                                   \
    } while (0)
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#else
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define ALWAYS_INLINE inline
#define OUT_OF_LINE
#define KEEP_IN_REGISTER(pointer) (void)0
#define PRINTF_LIKE(format_at, first_at)
#endif

/* Relaxed accesses to an atomic no wider than a pointer. GCC spends an instruction on the address of a real one. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define LOAD_RELAXED(object) (*(const volatile __typeof__(((void)0, (object))) *)&(object))
#define STORE_RELAXED(object, value) (*(volatile __typeof__(((void)0, (object))) *)&(object) = (value))
#else
#define LOAD_RELAXED(object) atomic_load_explicit(&(object), memory_order_relaxed)
#define STORE_RELAXED(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)
#endif

#if defined(__GNUC__) && defined(__x86_64__) && defined(__LP64__)
#include "arch/x86_64.h"
#elif defined(__GNUC__) && defined(__AARCH64EL__)
#include "arch/aarch64.h"
#else
#include "arch/generic.h"
#endif

#endif
