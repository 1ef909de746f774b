/* The program can write anything to this memory, so no number in it is trusted. */
#include "utils/papi_record/lanes.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/sampler_memory.h"
#include "utils/common/command.h"
#include "utils/profile/notes.h"

enum { IDLE_MILLISECONDS = 100, BUSY_MILLISECONDS = 10 };

/* Copied once for each list, which leaves the threads their cache lines. */
struct lane_copy {
    uint32_t tid;
    uint64_t since, head;
    const struct sampler_mark *marks;
};

struct known_region {
    uint32_t shared, in_profile;
};

static int memory_fd = -1;
static struct sampler_directory *directory;
static struct lane_copy lanes[SAMPLER_LANES];
static uint32_t lane_count;
static struct pool known_regions;

void lanes_create(void)
{
    void *memory = MAP_FAILED;

    memory_fd = memfd_create(SAMPLER_MEMORY_NAME, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (memory_fd >= 0 && ftruncate64(memory_fd, sampler_lane_offset(SAMPLER_LANES)) == 0 &&
        fcntl(memory_fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0)
        memory = mmap(NULL, sizeof *directory, PROT_READ | PROT_WRITE, MAP_SHARED, memory_fd, 0);
    if (memory == MAP_FAILED) {
        notice("samples will have no regions, since memory cannot be shared: %s",
               errno == EFBIG ? "ulimit -f is below 3 GiB" : strerror(errno));
        return;
    }

    char *path = formatted("/proc/%d/fd/%d", (int)getpid(), memory_fd);

    setenv("PAPI_RECORD_REGIONS", path, 1);
    free(path);
    directory = memory;
    known_regions = pool_create(sizeof(struct known_region), sizeof(uint32_t));
}

/* Gives the most marks that any thread has written since the last time. */
static uint64_t copy_lanes(void)
{
    uint32_t used = directory->lanes_used;
    uint64_t most = 0;

    lane_count = used < SAMPLER_LANES ? used : SAMPLER_LANES;
    for (uint32_t i = 0; i < lane_count; i++) {
        struct lane_copy *lane = &lanes[i];
        uint64_t before = lane->head;

        lane->since = directory->lanes[i].since;
        lane->tid = lane->since ? directory->lanes[i].tid : 0;
        lane->head = lane->since ? directory->lanes[i].head : 0;
        if (lane->head > before && lane->head - before > most)
            most = lane->head - before;
        if (lane->tid && (!lane->marks || lane->marks == MAP_FAILED))
            lane->marks = mmap64(NULL, SAMPLER_LANE_BYTES, PROT_READ, MAP_SHARED, memory_fd, sampler_lane_offset(i));
    }
    return most;
}

/* An overwritten mark looks late, and so misleads the search only towards others that are overwritten. */
static uint32_t region_at(uint32_t index, uint64_t time)
{
    const struct lane_copy *lane = &lanes[index];
    uint64_t oldest = lane->head > SAMPLER_MARKS ? lane->head - SAMPLER_MARKS : 0, low = oldest, high = lane->head;

    if (!lane->marks || lane->marks == MAP_FAILED)
        return SAMPLER_UNKNOWN;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;

        if (lane->marks[middle % SAMPLER_MARKS].time <= time)
            low = middle + 1;
        else
            high = middle;
    }

    uint64_t found = low > oldest ? low - 1 : oldest;
    uint32_t region = low > oldest ? (uint32_t)lane->marks[found % SAMPLER_MARKS].region : 0;

    return directory->lanes[index].head - found < SAMPLER_MARKS ? region : SAMPLER_UNKNOWN;
}

static void free_lane(uint32_t index)
{
    directory->lanes[index].since = 0;
    directory->lanes[index].tid = 0;
    lanes[index].tid = 0;
    lanes[index].head = 0;
}

static void follow(struct record *record)
{
    bool ends_thread = record->kind == RECORD_EXEC || record->kind == RECORD_EXIT || record->kind == RECORD_FORK;

    for (uint32_t i = 0; i < lane_count; i++) {
        if (lanes[i].tid != record->tid || !record->tid || lanes[i].since > record->time)
            continue;
        if (record->kind == RECORD_SAMPLE)
            record->sample.region = region_at(i, record->time);
        else if (ends_thread)
            free_lane(i);
    }
}

int lanes_place_samples(struct record *list, uint64_t now)
{
    static uint64_t last;
    static int idle_milliseconds;
    uint64_t most = directory ? copy_lanes() : 0, elapsed = now - last;

    last = now;
    /* Each look costs the program a little. One that has regions mostly begins the first soon. */
    if (!directory || lane_count == 0) {
        idle_milliseconds += idle_milliseconds < IDLE_MILLISECONDS ? 10 : 0;
        return idle_milliseconds;
    }
    for (struct record *record = list; record; record = record->next)
        follow(record);

    double milliseconds = (double)elapsed / 1e6 * SAMPLER_MARKS / 8 / ((double)most + 1);

    return milliseconds > BUSY_MILLISECONDS ? BUSY_MILLISECONDS : 1 + (int)milliseconds;
}

static uint32_t add_region(struct profile *profile, uint32_t parent, const char *name)
{
    return profile_add_part(profile, REGION, &(struct region){parent, profile_add_text(profile, name)});
}

static uint32_t translate(struct profile *profile, uint32_t region, int depth)
{
    enum { MAX_DEPTH = 1024 };
    const struct known_region *known = pool_member(&known_regions, pool_find(&known_regions, &region));

    if (!region || known->in_profile)
        return known->in_profile;
    if (region >= SAMPLER_NAME_WORDS - 1 || depth > MAX_DEPTH)
        return add_region(profile, 0, UNKNOWN_REGION);

    uint32_t parent = directory->words[region];
    size_t room = (SAMPLER_NAME_WORDS - 1 - region) * sizeof(uint32_t);
    char *name = allocated(strndup((const char *)&directory->words[region + 1], room));
    uint32_t number =
        add_region(profile, translate(profile, parent < region ? parent : SAMPLER_UNKNOWN, depth + 1), name);
    uint32_t place = pool_add(&known_regions, &region);

    ((struct known_region *)pool_member(&known_regions, place))->in_profile = number;
    free(name);
    return number;
}

uint32_t lanes_region(struct profile *profile, uint32_t region)
{
    return region ? translate(profile, region, 0) : 0;
}

void lanes_review(struct profile *profile)
{
    if (directory && directory->threads_without_lane)
        profile_note(profile,
                     "The samples of %u threads are shown outside regions: memory was short, or more than %d threads "
                     "used regions at once.",
                     (unsigned)directory->threads_without_lane, SAMPLER_LANES);
}
