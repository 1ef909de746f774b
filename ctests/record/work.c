#include "record/work.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define APART __attribute__((noinline, aligned(64)))

/* A macro, so that the whole loop has the line on which it is used. */
#define STORE(job, times, value)                                                                                       \
    for (size_t i = 0, stride = (job)->stride, count = (times) * (job)->stores; i < count; i++)                        \
    memory[i * stride] = (value)

enum { PAGES = 100, SPINS = 200000 };

struct job job_create(const char *kind, int rounds)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = 3 * page * PAGES;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        abort();
    madvise(memory, size, MADV_NOHUGEPAGE);
    if (strcmp(kind, "faults") == 0)
        return (struct job){memory, page, PAGES, rounds};
    return (struct job){memory, 0, SPINS, rounds};
}

void job_refresh(const struct job *job)
{
    if (job->stride)
        madvise((void *)job->memory, 3 * job->stride * job->stores, MADV_DONTNEED);
}

static APART void heavy(const struct job *job)
{
    volatile char *memory = job->memory;

    STORE(job, 3, 1); /* the heavy line */
}

static inline __attribute__((always_inline)) void inner(const struct job *job)
{
    volatile char *memory = job->memory;

    STORE(job, 1, 2); /* the light line */
}

APART void light(const struct job *job)
{
    inner(job); /* the inlined call */
}

APART void run_rounds(const struct job *job)
{
    for (int round = 0; round < job->rounds; round++) {
        heavy(job); /* the heavy call */
        job_refresh(job);
        light(job);
        job_refresh(job);
    }
}
