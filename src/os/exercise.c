#include "os/exercise.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGES = 32, ROUNDS = 256 };

/* To miss every cache with so little memory, a line is flushed. */
#if !EXERCISE_IS_THOROUGH
#define flush(address) (void)(address)
#elif defined(__x86_64__)
#define flush(address) __asm__ volatile("clflush (%0)\n\tmfence" : : "r"(address) : "memory")
#elif defined(__aarch64__)
#define flush(address) __asm__ volatile("dc civac, %0\n\tdsb sy" : : "r"(address) : "memory")
#else
#define flush(address) __asm__ volatile("dcbf 0, %0\n\tsync" : : "r"(address) : "memory")
#endif

/* Fresh pages miss the TLB, and no prefetcher crosses from one to the next. */
static void miss_caches(volatile char *memory, size_t page)
{
    for (volatile char *line = memory; line < memory + PAGES * page; line += page) {
        *line = (char)(*line + 1);
        flush(line);
        (void)*line;
        flush(line);
        *line = 2;
    }
}

static void calculate(void)
{
    volatile float single = 1.5F;
    volatile double twofold = 1.5;

    single = (single * single + single) / single;
    twofold = (twofold * twofold + twofold) / twofold;
#if EXERCISE_IS_THOROUGH
    volatile float __attribute__((vector_size(16))) singles = {1, 2, 3, 4};
    volatile double __attribute__((vector_size(16))) doubles = {1, 2};

    singles = singles * singles + singles;
    doubles = doubles * doubles + doubles;
#endif
}

void exercise(void)
{
    static uint32_t noise = 1;
    static atomic_uint locked;
    void (*volatile call)(void) = calculate;
    size_t page = (size_t)getpagesize();
    void *memory = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory != MAP_FAILED) {
        miss_caches(memory, page);
        munmap(memory, PAGES * page);
    } else {
        miss_caches((char[PAGES]){0}, 1);
    }
    atomic_fetch_add(&locked, 1);
    /* No predictor can foresee this branch. */
    for (int round = 0; round < ROUNDS; round++) {
        noise = noise * 1664525 + 1013904223;
        if (noise >> 31)
            call();
    }
}
