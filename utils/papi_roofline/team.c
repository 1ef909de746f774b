#include "utils/papi_roofline/team.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "os/clock.h"
#include "os/files.h"
#include "utils/common/command.h"

/* A spell is short enough to fall between the turns of other programs, and long beside the waking of its threads. */
enum { SPELL_NS = 1500000, SPELL_NS_PER_THREAD = 100000, MOST_KERNELS = STREAM_KERNELS, SLICE_BYTES = 4 << 20 };

struct member {
    struct team *team;
    pthread_t thread;
    int cpu;
    long long began, ended, cpu_ns;
    double work;
};

/* Only the one thread that a barrier picks changes this, between two barriers. */
struct team {
    const struct trial *trial;
    struct member *members;
    pthread_barrier_t barrier;
    long long rounds[MOST_KERNELS];
    long long deadline;
    int spells;
    bool done;
    struct outcome best;
};

static void judge_spell(struct team *team)
{
    const struct trial *trial = team->trial;
    long long began = team->members[0].began, ended = 0, cpu_ns = 0;
    long long *rounds = &team->rounds[team->spells++ % trial->kernel_count];
    double work = 0, wanted_ns = SPELL_NS + SPELL_NS_PER_THREAD * (double)trial->thread_count;

    for (const struct member *member = team->members; member < team->members + trial->thread_count; member++) {
        began = member->began < began ? member->began : began;
        ended = member->ended > ended ? member->ended : ended;
        cpu_ns += member->cpu_ns;
        work += member->work;
    }
    double took = (double)(ended - began), busy = (double)cpu_ns / trial->thread_count;
    if (busy < wanted_ns / 2)
        *rounds *= busy < wanted_ns / 64 ? 16 : 2;
    else if (work / took > team->best.rate)
        team->best = (struct outcome){work / took, busy < 0.85 * took};
    if (team->spells == 1)
        team->deadline = ended + (long long)(trial->seconds * 1e9);
    team->done = ended > team->deadline && team->best.rate > 0;
}

/* Each thread touches its own data first, which puts it on the thread's own NUMA node. */
static char *settle(const struct member *member, size_t bytes)
{
    cpu_set_t *set = allocated(CPU_ALLOC(MAX_CPUS));

    CPU_ZERO_S(CPU_ALLOC_SIZE(MAX_CPUS), set);
    CPU_SET_S((size_t)member->cpu, CPU_ALLOC_SIZE(MAX_CPUS), set);
    if (sched_setaffinity(0, CPU_ALLOC_SIZE(MAX_CPUS), set) != 0)
        die("cannot run on CPU %d: %s", member->cpu, strerror(errno));
    CPU_FREE(set);
    double *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        die("cannot get %zu MiB of memory: %s; --memory sets the size", bytes >> 20, strerror(errno));
    madvise(data, bytes, MADV_HUGEPAGE);
    for (size_t i = 0; i < bytes / sizeof *data; i++)
        data[i] = 1 + (double)(i % 1021);
    return (char *)data;
}

static void *work(void *context)
{
    struct member *member = context;
    struct team *team = member->team;
    size_t bytes = team->trial->bytes, place = 0;
    /* Large data is taken a slice at a time, so that a spell stays short. Each is long out of the caches by its turn.
     */
    size_t slice = bytes > 2 * (size_t)SLICE_BYTES ? SLICE_BYTES : bytes;
    char *data = settle(member, bytes);

    for (pthread_barrier_wait(&team->barrier); !team->done; pthread_barrier_wait(&team->barrier)) {
        kernel *loop = team->trial->kernels[team->spells % team->trial->kernel_count];
        long long rounds = team->rounds[team->spells % team->trial->kernel_count];
        long long cpu_before = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);

        member->began = clock_nanoseconds(CLOCK_MONOTONIC);
        member->work = slice == bytes ? loop(data, bytes, rounds) : 0;
        for (; slice < bytes && rounds > 0; rounds--, place = place + 2 * slice > bytes ? 0 : place + slice)
            member->work += loop(data + place, slice, 1);
        member->ended = clock_nanoseconds(CLOCK_MONOTONIC);
        member->cpu_ns = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID) - cpu_before;
        if (pthread_barrier_wait(&team->barrier) != 0)
            judge_spell(team);
    }
    munmap(data, bytes);
    return NULL;
}

struct outcome run_trial(const struct trial *trial)
{
    struct team team = {trial, allocated(calloc((size_t)trial->thread_count, sizeof *team.members)),
                        .rounds = {1, 1, 1}};
    int error = pthread_barrier_init(&team.barrier, NULL, (unsigned)trial->thread_count);

    for (int i = 0; i < trial->thread_count && !error; i++) {
        team.members[i] = (struct member){.team = &team, .cpu = trial->cpus[i]};
        error = pthread_create(&team.members[i].thread, NULL, work, &team.members[i]);
    }
    if (error)
        die("cannot start %d threads: %s; taskset chooses fewer CPUs", trial->thread_count, strerror(error));
    for (int i = 0; i < trial->thread_count; i++)
        pthread_join(team.members[i].thread, NULL);
    pthread_barrier_destroy(&team.barrier);
    free(team.members);
    return team.best;
}
