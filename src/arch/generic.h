/* Any other architecture, or a compiler without GNU assembly; see arch.h. */
#ifndef ARCH_GENERIC_H
#define ARCH_GENERIC_H

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#if defined(__GNUC__) && defined(__i386__)
#include <cpuid.h>
#endif

#define ARCH_USER_READS 0
#define ARCH_ASKS_FOR_USER_READS 0

static inline bool arch_reads_width(uint16_t width)
{
    (void)width;
    return false;
}

static inline bool arch_read_counter(uint32_t index, const uint16_t *width, uint64_t *value)
{
    (void)index, (void)width, (void)value;
    return false;
}

static inline uint64_t arch_cycles(void)
{
    return 0;
}

static inline uint64_t arch_cycle_rate(void)
{
    return 0;
}

static inline uintptr_t arch_thread(void)
{
    return (uintptr_t)pthread_self();
}

static inline void *arch_program_counter(const ucontext_t *context)
{
#if defined(__powerpc64__)
    return (void *)context->uc_mcontext.gp_regs[32];
#elif defined(__x86_64__)
    return (void *)(uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__i386__)
    return (void *)context->uc_mcontext.gregs[REG_EIP];
#elif defined(__aarch64__)
    return (void *)context->uc_mcontext.pc;
#elif defined(__arm__)
    return (void *)context->uc_mcontext.arm_pc;
#elif defined(__riscv)
    return (void *)context->uc_mcontext.__gregs[0];
#elif defined(__s390__)
    return (void *)context->uc_mcontext.psw.addr;
#else
    (void)context;
    return NULL;
#endif
}

static inline long arch_syscall3(long number, long first, long second, long third)
{
    int saved = errno;
    long result = syscall(number, first, second, third);

    if (result < 0)
        result = -errno;
    errno = saved;
    return result;
}

static inline bool arch_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
#if defined(__GNUC__) && defined(__i386__)
    __cpuid_count(leaf, subleaf, registers[0], registers[1], registers[2], registers[3]);
    return true;
#else
    (void)leaf, (void)subleaf, (void)registers;
    return false;
#endif
}

#endif
