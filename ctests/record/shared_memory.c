/* Both sides of the memory through which regions reach papi_record, in one process, up to their limits. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/sampler_memory.h"
#include "regions/sampler.h"
#include "support/check.h"
#include "utils/papi_record/lanes.h"
#include "utils/profile/notes.h"

static struct profile profile;

static struct sampler_directory *set_up(void)
{
    profile_init(&profile);
    lanes_create();
    CHECK(sampler_is_listening());

    const char *path = getenv("PAPI_RECORD_REGIONS");

    CHECK(path != NULL);

    int fd = open(path, O_RDWR | O_CLOEXEC);
    void *memory = mmap(NULL, sizeof(struct sampler_directory), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

    CHECK(memory != MAP_FAILED);
    close(fd);
    return memory;
}

/* Strictly between what came before and what comes next, however coarse the clock. */
static uint64_t moment(void)
{
    usleep(1);

    uint64_t now = (uint64_t)clock_nanoseconds(CLOCK_MONOTONIC);

    usleep(1);
    return now;
}

static uint32_t deliver(enum record_kind kind, uint64_t time)
{
    struct record record = {.kind = kind, .tid = (uint32_t)syscall(SYS_gettid), .time = time};

    lanes_place_samples(&record, moment());
    return record.sample.region;
}

static const char *name_of(uint32_t region)
{
    uint32_t number = lanes_region(&profile, region);

    return profile_text(&profile, ((const struct region *)profile_part(&profile, REGION, number))->name);
}

static void nothing_happens_without_papi_record(void)
{
    unsetenv("PAPI_RECORD_REGIONS");
    CHECK(!sampler_is_listening());
    CHECK_EQ(sampler_region(0, "solve"), 0);
}

static void a_sample_gets_the_region_of_its_moment(void)
{
    set_up();

    uint32_t outer = sampler_region(0, "solve"), inner = sampler_region(outer, "solve");
    uint32_t entered[] = {outer, inner, outer, 0};
    uint64_t before = moment(), times[4];

    CHECK(inner != outer);
    CHECK_EQ(sampler_region(outer, "solve"), inner);
    for (int i = 0; i < 4; i++) {
        sampler_enter(entered[i]);
        times[i] = moment();
    }
    CHECK_EQ(deliver(RECORD_SAMPLE, before), 0);
    for (int i = 0; i < 4; i++)
        CHECK_EQ(deliver(RECORD_SAMPLE, times[i]), entered[i]);
}

static void an_overwritten_mark_gives_no_other_region(void)
{
    set_up();

    uint32_t early = sampler_region(0, "early"), late = sampler_region(0, "late");

    sampler_enter(early);

    uint64_t time = moment();

    for (int i = 0; i < SAMPLER_MARKS - 2; i++)
        sampler_enter(late);
    CHECK_EQ(deliver(RECORD_SAMPLE, time), early);
    for (int i = 0; i < 3; i++) {
        sampler_enter(late);
        CHECK_CONTAINS(name_of(deliver(RECORD_SAMPLE, time)), UNKNOWN_REGION);
    }
    CHECK_EQ(deliver(RECORD_SAMPLE, moment()), late);
}

static void an_exit_frees_the_lane(void)
{
    const struct sampler_directory *directory = set_up();

    sampler_enter(sampler_region(0, "left open"));
    CHECK(directory->lanes[0].tid != 0);
    deliver(RECORD_EXIT, moment());
    CHECK_EQ(directory->lanes[0].tid, 0);
    CHECK_EQ(deliver(RECORD_SAMPLE, moment()), 0);
}

static void regions_past_the_limit_are_unknown(void)
{
    char name[32];
    uint32_t region = 0;

    set_up();
    for (int count = 0; region != SAMPLER_UNKNOWN; count++) {
        snprintf(name, sizeof name, "iteration %d", count);
        region = sampler_region(0, name);
        CHECK(strcmp(name_of(region), region == SAMPLER_UNKNOWN && count >= 50000 ? UNKNOWN_REGION : name) == 0);
    }
    CHECK_EQ(sampler_region(region, "inside"), SAMPLER_UNKNOWN);
}

static void a_thread_without_a_lane_is_noted(void)
{
    struct sampler_directory *directory = set_up();

    for (int i = 0; i < SAMPLER_LANES; i++)
        directory->lanes[i].tid = 1;
    sampler_enter(sampler_region(0, "solve"));
    lanes_review(&profile);
    CHECK_CONTAINS(profile_note_text(&profile, 1), "samples of 1 threads");
}

static void a_program_that_scribbles_does_no_harm(void)
{
    struct sampler_directory *directory = set_up();

    sampler_enter(sampler_region(0, "solve"));
    directory->lanes_used = UINT32_MAX;
    directory->lanes[0].head = UINT64_MAX;
    memset(directory->words, 1, sizeof directory->words);
    deliver(RECORD_SAMPLE, moment());
    CHECK_EQ(strlen(name_of(SAMPLER_NAME_WORDS - 2)), 4);
    CHECK_CONTAINS(name_of(SAMPLER_NAME_WORDS), UNKNOWN_REGION);
}

TEST_MAIN(CASE(nothing_happens_without_papi_record), CASE(a_sample_gets_the_region_of_its_moment),
          CASE(an_overwritten_mark_gives_no_other_region), CASE(an_exit_frees_the_lane),
          CASE(regions_past_the_limit_are_unknown), CASE(a_thread_without_a_lane_is_noted),
          CASE(a_program_that_scribbles_does_no_harm))
