/* The real kernel behind the seam. */
#include "os/kernel.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 232
#include <sys/single_threaded.h>
#define IS_SINGLE_THREADED __libc_single_threaded
#else
#define IS_SINGLE_THREADED false
#endif

#include "arch/arch.h"
#include "os/clock.h"

/* A program that closes every descriptor gets the lowest numbers back for its own files. Keeping ours above those
 * makes a later read of a counter fail, where it would otherwise consume the program's data. The kernel's table starts
 * with 64 entries, and takes milliseconds to grow once threads share it, so then we stay within those. */
enum { HIGH_FLOOR = 192, LOW_FLOOR = 40, MOST_LEFT_TO_PROGRAM = 256 };

static long negative_errno(long result)
{
    return result < 0 ? -errno : result;
}

static int descriptor_floor(void)
{
    static atomic_bool table_has_grown;

    if (IS_SINGLE_THREADED)
        table_has_grown = true;
    return table_has_grown ? HIGH_FLOOR : LOW_FLOOR;
}

/* A group's members follow their leader at once, so the limit is asked for once in each group. */
static int descriptor_ceiling(bool is_leader)
{
    static atomic_int ceiling = INT_MAX;
    struct rlimit limit;

    if (is_leader) {
        int most = getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur > INT_MAX ? INT_MAX : (int)limit.rlim_cur;

        ceiling = most - (most / 8 < MOST_LEFT_TO_PROGRAM ? most / 8 : MOST_LEFT_TO_PROGRAM);
    }
    return ceiling;
}

int kernel_open_event(struct perf_event_attr *attr, pid_t tid, int cpu, int leader, unsigned long flags)
{
    int fd = (int)negative_errno(syscall(SYS_perf_event_open, attr, tid, cpu, leader, flags));

    if (fd < 0)
        return fd;
    int lowest = descriptor_floor(), ceiling = descriptor_ceiling(leader < 0);
    if (fd >= ceiling) {
        kernel_close(fd);
        return -EMFILE;
    }
    int moved = fd < lowest ? fcntl(fd, F_DUPFD_CLOEXEC, lowest) : -1;
    if (moved >= 0 && moved < ceiling) {
        kernel_close(fd);
        return moved;
    }
    if (moved >= 0)
        kernel_close(moved);
    if (!(flags & PERF_FLAG_FD_CLOEXEC))
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    return fd;
}

/* These three avoid libc's wrappers, which may cancel the thread half-way through a call. */
int kernel_ioctl(int fd, unsigned long request, void *argument)
{
    return (int)arch_syscall3(SYS_ioctl, fd, (long)request, (long)argument);
}

ssize_t kernel_read(int fd, void *buffer, size_t size)
{
    return arch_syscall3(SYS_read, fd, (long)buffer, (long)size);
}

void kernel_close(int fd)
{
    arch_syscall3(SYS_close, fd, 0, 0);
}

int kernel_route_signal(int fd, pid_t tid, int signal_number)
{
    struct f_owner_ex owner = {.type = F_OWNER_TID, .pid = tid};

    if (fcntl(fd, F_SETOWN_EX, &owner) < 0 || fcntl(fd, F_SETSIG, signal_number) < 0 || fcntl(fd, F_SETFL, O_ASYNC) < 0)
        return -errno;
    return 0;
}

int kernel_map(int fd, size_t data_pages, const volatile struct perf_event_mmap_page **page)
{
    void *address = mmap(NULL, (1 + data_pages) * (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

    if (address == MAP_FAILED)
        return -errno;
    *page = address;
    return 0;
}

void kernel_unmap(const volatile struct perf_event_mmap_page *page, size_t data_pages)
{
    munmap((void *)page, (1 + data_pages) * (size_t)getpagesize());
}

long long kernel_clock_ns(void)
{
    return clock_nanoseconds(CLOCK_MONOTONIC);
}

void kernel_run(void (*work)(void))
{
    work();
}

static ssize_t read_file(const char *path, char *text, size_t size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    size_t length = 0;
    ssize_t got = 0;

    text[0] = '\0';
    if (fd < 0)
        return -errno;
    while (length + 1 < size && (got = kernel_read(fd, text + length, size - 1 - length)) > 0)
        length += (size_t)got;
    close(fd);
    text[length] = '\0';
    return got < 0 ? got : (ssize_t)length;
}

/* Sensors are read without the library's lock, which is what holds off cancellation elsewhere. */
ssize_t kernel_read_file(const char *path, char *text, size_t size)
{
    int state;

    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    ssize_t length = read_file(path, text, size);
    pthread_setcancelstate(state, NULL);
    return length;
}

int kernel_list_folder(const char *path, bool (*visit)(const char *name, void *context), void *context)
{
    DIR *folder = opendir(path);

    if (!folder)
        return -errno;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 && !visit(entry->d_name, context))
            break;
    closedir(folder);
    return 0;
}

bool kernel_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    return arch_cpuid(leaf, subleaf, registers);
}
