/* Small pieces of work whose counts are known. */
#ifndef UTILS_COMMON_WORKLOAD_H
#define UTILS_COMMON_WORKLOAD_H

#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__) || defined(__powerpc64__) || defined(__riscv)
#define KNOWN_LOOP 1
#else
#define KNOWN_LOOP 0
#endif

/* One page fault each. */
void touch_fresh_pages(long long count);

/* Without KNOWN_LOOP, some number of that order. */
void run_known_instructions(long long count);

#endif
