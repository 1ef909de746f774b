/* arm64; see arch.h. */
#ifndef ARCH_AARCH64_H
#define ARCH_AARCH64_H

#define ARCH_USER_READS 1
#define ARCH_ASKS_FOR_USER_READS 1

enum { ARM_CYCLE_COUNTER = 31, ARM_INSTRUCTION_COUNTER = 32 };

/* Only an event that asks for a long counter gets another width, and that one does not ask for user reads. */
static inline bool arch_reads_width(uint16_t width)
{
    return width == 32;
}

/* The kernel does not save PMSELR_EL0 at a context switch, but the page's sequence number changes then, and the caller
 * reads again. */
static ALWAYS_INLINE bool arch_read_counter(uint32_t index, const uint16_t *width, uint64_t *value)
{
    uint64_t counter = (uint64_t)index - 1, raw;

    (void)width;
    if (LIKELY(counter < ARM_CYCLE_COUNTER))
        __asm__ volatile("msr pmselr_el0, %1\n\tisb\n\tmrs %0, pmxevcntr_el0" : "=r"(raw) : "r"(counter));
    else if (LIKELY(counter == ARM_CYCLE_COUNTER))
        __asm__ volatile("mrs %0, pmccntr_el0" : "=r"(raw));
    else if (counter == ARM_INSTRUCTION_COUNTER) /* PMICNTR_EL0, which older assemblers do not know by name */
        __asm__ volatile("mrs %0, s3_3_c9_c4_0" : "=r"(raw));
    else
        return false;
    *value = (uint64_t)(int64_t)(int32_t)raw;
    return true;
}

static inline uint64_t arch_cycles(void)
{
    uint64_t value;

    __asm__ volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(value));
    return value;
}

static inline uint64_t arch_cycle_rate(void)
{
    uint64_t value;

    __asm__("mrs %0, cntfrq_el0" : "=r"(value));
    return value;
}

static inline uintptr_t arch_thread(void)
{
    return (uintptr_t)__builtin_thread_pointer();
}

static inline void *arch_program_counter(const ucontext_t *context)
{
    return (void *)context->uc_mcontext.pc;
}

static inline long arch_syscall3(long number, long first, long second, long third)
{
    register long x8 __asm__("x8") = number;
    register long x0 __asm__("x0") = first;
    register long x1 __asm__("x1") = second;
    register long x2 __asm__("x2") = third;

    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
}

static inline bool arch_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    (void)leaf, (void)subleaf, (void)registers;
    return false;
}

#endif
