/* x86-64; see arch.h. */
#ifndef ARCH_X86_64_H
#define ARCH_X86_64_H

#define ARCH_USER_READS 1
#define ARCH_ASKS_FOR_USER_READS 0

static inline bool arch_reads_width(uint16_t width)
{
    return width > 0 && width <= 64;
}

/* In one piece, because RCX serves both RDPMC and the shifts: left to the compiler, it takes four more registers. */
static ALWAYS_INLINE bool arch_read_counter(uint32_t index, const uint16_t *width, uint64_t *value)
{
    uint32_t counter = index - 1;

    if (UNLIKELY(index == 0))
        return false;
    __asm__ volatile("rdpmc\n\t"
                     "shl $32, %%rdx\n\t"
                     "or %%rdx, %%rax\n\t"
                     "movzwl %2, %%ecx\n\t"
                     "neg %%ecx\n\t"
                     "shl %%cl, %%rax\n\t"
                     "sar %%cl, %%rax"
                     : "=&a"(*value), "+&c"(counter)
                     : "m"(*width)
                     : "rdx", "cc");
    return true;
}

static inline uint64_t arch_cycles(void)
{
    uint64_t low, high;

    __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
    return high << 32 | low;
}

static inline uint64_t arch_cycle_rate(void)
{
    return 0;
}

static inline uintptr_t arch_thread(void)
{
    uintptr_t pointer;

    __asm__("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

static inline void *arch_program_counter(const ucontext_t *context)
{
    return (void *)context->uc_mcontext.gregs[REG_RIP];
}

static inline long arch_syscall3(long number, long first, long second, long third)
{
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
    return number;
}

static inline bool arch_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    __asm__ volatile("cpuid"
                     : "=a"(registers[0]), "=b"(registers[1]), "=c"(registers[2]), "=d"(registers[3])
                     : "a"(leaf), "c"(subleaf));
    return true;
}

#endif
