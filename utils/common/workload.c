#include "utils/common/workload.h"

#include <sys/mman.h>
#include <unistd.h>

#include "utils/common/command.h"

#ifdef __SANITIZE_ADDRESS__
__attribute__((no_sanitize_address)) /* its shadow pages would fault too */
#endif
void touch_fresh_pages(long long count)
{
    size_t page = (size_t)getpagesize(), size = (size_t)count * page;
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        die("out of memory");
#ifdef MADV_NOHUGEPAGE
    madvise(memory, size, MADV_NOHUGEPAGE);
#endif
    for (size_t offset = 0; offset < size; offset += page)
        ((volatile char *)memory)[offset] = 1;
    munmap(memory, size);
}

void run_known_instructions(long long count)
{
    long rest = (long)count;

#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("1: sub $2, %0\n\tjg 1b" : "+r"(rest) : : "cc");
#elif defined(__aarch64__)
    __asm__ volatile("1: subs %0, %0, 2\n\tb.gt 1b" : "+r"(rest) : : "cc");
#elif defined(__powerpc64__)
    __asm__ volatile("1: addic. %0, %0, -2\n\tbgt 1b" : "+r"(rest) : : "cr0", "xer");
#elif defined(__riscv)
    __asm__ volatile("1: addi %0, %0, -2\n\tbgtz %0, 1b" : "+r"(rest));
#else
    for (volatile long left = rest; left > 0; left -= 4)
        continue;
#endif
}
