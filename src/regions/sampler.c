/* The program's side of the memory that os/sampler_memory.h describes. It keeps no descriptor open. */
#include "regions/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/sampler_memory.h"

static char path[64];
static struct sampler_directory *directory;

/* A lane stays mapped for the next thread that takes it. */
static struct sampler_mark *_Atomic mapped[SAMPLER_LANES];

static _Thread_local struct {
    struct sampler_lane *lane;
    struct sampler_mark *marks;
    bool has_asked;
} self;

/* The variable may outlive papi_record, and its path then lead to anything, so the name is checked first. The pages
 * are brought in now, lest their faults be counted in a region. */
static void *map_part(int64_t offset, size_t size)
{
    static const char expected[] = "/memfd:" SAMPLER_MEMORY_NAME " (deleted)";
    char target[sizeof expected] = "";
    void *memory = MAP_FAILED;
    int cancel, fd;

    if (readlink(path, target, sizeof target) != sizeof target - 1 || strcmp(target, expected) != 0)
        return NULL;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel);
    fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd >= 0) {
        if (lseek64(fd, 0, SEEK_END) == sampler_lane_offset(SAMPLER_LANES))
            memory = mmap64(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | (offset ? MAP_POPULATE : 0), fd, offset);
        close(fd);
    }
    pthread_setcancelstate(cancel, NULL);
    return memory == MAP_FAILED ? NULL : memory;
}

/* The child's thread is another, and needs a lane of its own. A fork copies no page of a shared mapping, so the lanes
 * are mapped anew. */
static void forget_lanes(void)
{
    memset(&self, 0, sizeof self);
    for (size_t i = 0; i < SAMPLER_LANES; i++)
        if (mapped[i])
            munmap(atomic_exchange(&mapped[i], NULL), SAMPLER_LANE_BYTES);
}

static void look_for_sampler(void)
{
    const char *given = secure_getenv("PAPI_RECORD_REGIONS");
    int saved = errno;

    if (given && strlen(given) < sizeof path && pthread_atfork(NULL, NULL, forget_lanes) == 0) {
        strcpy(path, given);
        directory = map_part(0, sizeof *directory);
    }
    errno = saved;
}

bool sampler_is_listening(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, look_for_sampler);
    return directory != NULL;
}

static uint32_t store_region(uint32_t parent, const char *name)
{
    uint32_t size = (uint32_t)strnlen(name, SAMPLER_NAME_WORDS) / 4 + 2, region;

    if (directory->words_used >= SAMPLER_NAME_WORDS)
        return SAMPLER_UNKNOWN;
    region = 1 + atomic_fetch_add(&directory->words_used, size);
    if (region + size > SAMPLER_NAME_WORDS)
        return SAMPLER_UNKNOWN;
    directory->words[region] = parent;
    memcpy(&directory->words[region + 1], name, strnlen(name, SAMPLER_NAME_WORDS));
    return region;
}

uint32_t sampler_region(uint32_t parent, const char *name)
{
    enum { MAX_PROBES = 256 };
    uint32_t hash = parent;

    if (!sampler_is_listening())
        return 0;
    for (const char *next = name; *next; next++)
        hash = (hash ^ (unsigned char)*next) * 16777619U;
    for (uint32_t probe = 0; probe < MAX_PROBES && parent != SAMPLER_UNKNOWN; probe++) {
        _Atomic uint32_t *bucket = &directory->buckets[(hash + probe) % SAMPLER_BUCKETS];
        uint32_t region = *bucket;

        if (!region) {
            uint32_t stored = store_region(parent, name);

            if (stored == SAMPLER_UNKNOWN || atomic_compare_exchange_strong(bucket, &region, stored))
                return stored;
        }
        if (region < SAMPLER_NAME_WORDS - 1 && directory->words[region] == parent &&
            strcmp((const char *)&directory->words[region + 1], name) == 0)
            return region;
    }
    return SAMPLER_UNKNOWN;
}

static bool take_lane(void)
{
    uint32_t tid = (uint32_t)syscall(SYS_gettid);

    for (uint32_t i = 0; i < SAMPLER_LANES; i++) {
        struct sampler_lane *lane = &directory->lanes[i];
        uint32_t nobody = 0, used = directory->lanes_used;

        if (!atomic_compare_exchange_strong(&lane->tid, &nobody, tid))
            continue;
        if (!mapped[i])
            mapped[i] = map_part(sampler_lane_offset(i), SAMPLER_LANE_BYTES);
        if (!mapped[i]) {
            lane->tid = 0;
            return false;
        }
        while (used <= i && !atomic_compare_exchange_weak(&directory->lanes_used, &used, i + 1))
            continue;
        lane->head = 0;
        lane->since = (uint64_t)clock_nanoseconds(CLOCK_MONOTONIC);
        self.lane = lane;
        self.marks = mapped[i];
        return true;
    }
    return false;
}

void sampler_enter(uint32_t region)
{
    if (!self.has_asked) {
        int saved = errno;

        self.has_asked = true;
        if (sampler_is_listening() && !take_lane())
            directory->threads_without_lane++;
        errno = saved;
    }
    if (!self.lane)
        return;

    uint64_t head = atomic_load_explicit(&self.lane->head, memory_order_relaxed);
    struct sampler_mark *mark = &self.marks[head % SAMPLER_MARKS];

    atomic_store_explicit(&mark->time, (uint64_t)clock_nanoseconds(CLOCK_MONOTONIC), memory_order_release);
    atomic_store_explicit(&mark->region, region, memory_order_release);
    atomic_store_explicit(&self.lane->head, head + 1, memory_order_release);
}
