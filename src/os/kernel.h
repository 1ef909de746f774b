/* The seam: everything that the library learns from the kernel about counters or the machine passes through here.
 * Tests link a scripted kernel in place of kernel.c. A failure is returned as a negative errno. */
#ifndef OS_KERNEL_H
#define OS_KERNEL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "os/perf_abi.h"

/* perf_event_open. The descriptor is closed on exec whether or not flags asks for it. The last eighth of the program's
 * limit on descriptors, up to 256 of them, is left for its own files: EMFILE comes that much sooner. */
int kernel_open_event(struct perf_event_attr *attr, pid_t tid, int cpu, int leader, unsigned long flags);
int kernel_ioctl(int fd, unsigned long request, void *argument);
ssize_t kernel_read(int fd, void *buffer, size_t size);
void kernel_close(int fd);

/* Has the event's overflows sent to one thread as a signal. */
int kernel_route_signal(int fd, pid_t tid, int signal_number);

/* Maps the event's page, and after it a ring of records in which new ones overwrite old ones. */
int kernel_map(int fd, size_t data_pages, const volatile struct perf_event_mmap_page **page);
void kernel_unmap(const volatile struct perf_event_mmap_page *page, size_t data_pages);

/* A clock that keeps pace with the enabled time of a CPU's events. */
long long kernel_clock_ns(void);

/* Runs work that counters are to see. The scripted kernel runs its own in its place. */
void kernel_run(void (*work)(void));

/* Reads up to size - 1 bytes from the start of a sysfs or proc file, ends them with a NUL and returns their number. */
ssize_t kernel_read_file(const char *path, char *text, size_t size);

/* Calls visit for each name in the folder but "." and "..", in no particular order, until it returns false. */
int kernel_list_folder(const char *path, bool (*visit)(const char *name, void *context), void *context);

/* EAX, EBX, ECX and EDX of the CPUID instruction, for any leaf; false where there is no such instruction. */
bool kernel_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4]);

#endif
