#include "support/fixtures.h"

#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

void init_library(void)
{
    CHECK_EQ(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

/* Null unless the scripted kernel is linked in. */
__attribute__((weak)) void sim_boot(const char *machine);

void need_kernel(enum kernel_ability ability)
{
    const char *reason = sim_boot ? NULL : why_kernel_cannot(ability);

    if (reason)
        skip("%s", reason);
}

static bool holds_any(const char *name, const char *const *parts)
{
    while (*parts && !strcasestr(name, *parts))
        parts++;
    return *parts != NULL;
}

void need_event(const char *name)
{
    static const char *const hardware[] = {"PAPI_", "INST", "CYCLES", NULL};
    static const char *const kernel_mode[] = {":k", ":uk", "SWITCHES", "MIGRATIONS", NULL};

    need_kernel(holds_any(name, hardware) ? CAN_COUNT_HARDWARE : CAN_COUNT_SOFTWARE);
    if (holds_any(name, kernel_mode))
        need_kernel(CAN_COUNT_KERNEL_MODE);
    init_library();
    if (PAPI_query_named_event(name) != PAPI_OK)
        check_failed(__FILE__, __LINE__, "the kernel can count %s, but the library refuses it", name);
}

int set_with(const char *const *names)
{
    int set = PAPI_NULL;

    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    for (; *names; names++) {
        need_event(*names);
        CHECK_OK(PAPI_add_named_event(set, *names));
    }
    return set;
}

#if defined(__SANITIZE_THREAD__) && (defined(__x86_64__) || defined(__aarch64__))
/* ThreadSanitizer's versions of these write to its shadow memory. It holds signals back until a call that it wraps,
 * so the empty kill lets in those that the faults raised. */
#define mmap(...) ((void *)syscall(SYS_mmap, __VA_ARGS__))
#define munmap(...) (kill(getpid(), 0), syscall(SYS_munmap, __VA_ARGS__))
#endif

/* A sanitizer's shadow memory would fault as well. */
__attribute__((no_sanitize("address", "thread"))) void touch_pages(size_t count)
{
    size_t page = (size_t)getpagesize();
    char *memory = mmap(NULL, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0L);

    CHECK(memory != MAP_FAILED);
    madvise(memory, count * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < count; i++)
        ((volatile char *)memory)[i * page] = 1;
    munmap(memory, count * page);
}

void run_instructions(long long count)
{
    long rounds = (long)(count / 2);

#if defined(__x86_64__) || defined(__i386__)
    __asm__ volatile("1: dec %0\n\tjg 1b" : "+r"(rounds) : : "cc");
#elif defined(__aarch64__)
    __asm__ volatile("1: subs %0, %0, 1\n\tb.gt 1b" : "+r"(rounds) : : "cc");
#elif defined(__powerpc64__)
    __asm__ volatile("1: addic. %0, %0, -1\n\tbgt 1b" : "+r"(rounds) : : "cc", "xer");
#elif defined(__riscv)
    __asm__ volatile("1: addi %0, %0, -1\n\tbgtz %0, 1b" : "+r"(rounds));
#else
    skip("no loop of %ld rounds is written for this architecture", rounds);
#endif
}

int open_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;

    CHECK(folder);
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}
