/* What open counters take from the program: descriptors and stack. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "support/scenes.h"

static void the_program_keeps_room_for_its_files_and_its_limit(void)
{
    struct rlimit limit, after;
    int set, status, opened = 0, sets = 0;

    need_event(FAULTS);
    CHECK_OK(getrlimit(RLIMIT_NOFILE, &limit));
    limit.rlim_cur = 256;
    CHECK_OK(setrlimit(RLIMIT_NOFILE, &limit));
    do {
        set = PAPI_NULL;
        CHECK_OK(PAPI_create_eventset(&set));
    } while ((status = PAPI_add_named_event(set, FAULTS)) == PAPI_OK && ++sets < 256);
    CHECK_EQ(status, PAPI_ECOUNT);
    CHECK_REASON("ulimit -n");
    while (open("/dev/null", O_RDONLY) >= 0)
        opened++;
    CHECK_RANGE(opened, 28, 32);
    CHECK_OK(getrlimit(RLIMIT_NOFILE, &after));
    CHECK_EQ(after.rlim_cur, 256);
    /* LeakSanitizer needs descriptors at the exit. */
    PAPI_shutdown();
}

static int descriptor_table_size(void)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[256] = "";

    CHECK(status);
    while (fgets(line, sizeof line, status) && strncmp(line, "FDSize:", 7) != 0)
        continue;
    fclose(status);
    return (int)strtol(line + 7, NULL, 10);
}

static void *count_in_a_thread(void *unused)
{
    int size = descriptor_table_size();

    CHECK_OK(PAPI_start(SET_OF(FAULTS, "perf::TASK-CLOCK")));
    CHECK_EQ(descriptor_table_size(), size);
    return unused;
}

/* That would wait milliseconds for every CPU. */
static void a_table_of_descriptors_that_threads_share_does_not_grow(void)
{
    need_kernel(CAN_COUNT_SOFTWARE);
    in_thread(count_in_a_thread, NULL);
}

static void a_set_whose_descriptor_was_closed_leaves_its_successor_alone(void)
{
    int old = SET_OF(FAULTS);
    long long value;

    CHECK_OK(PAPI_start(old));
    for (int fd = 32; fd < 256; fd++)
        close(fd);
    int set = SET_OF(FAULTS);
    CHECK_OK(PAPI_start(set));
    CHECK_EQ(PAPI_read(old, &value), PAPI_ESYS);
    CHECK_EQ(PAPI_stop(old, &value), PAPI_ESYS);
    CHECK_REASON("has closed descriptor");
    CHECK_OK(PAPI_cleanup_eventset(old));
    touch_pages(1000);
    CHECK_OK(PAPI_stop(set, &value));
    CHECK_RANGE(value, 1000, 1000 + 10 * FEW_FAULTS);
}

enum { EVENTS = 384, PAINTED = 16384, PAINT = 0xa5 };

static int stacked;
static long long values[EVENTS];
static double coverage[EVENTS];
static PAPIX_reading_t readings[EVENTS] = {{.size = sizeof *readings}};

static __attribute__((noinline)) size_t repaint(void)
{
    volatile unsigned char stack[PAINTED];
    size_t untouched = 0;

    /* What earlier calls left there is the point. */
    __asm__ volatile("" : "=m"(stack));
    while (untouched < PAINTED && stack[untouched] == PAINT)
        untouched++;
    for (size_t i = 0; i < PAINTED; i++)
        stack[i] = PAINT;
    return PAINTED - untouched;
}

static void check_stack(void)
{
    /* The first round binds the symbols. */
    for (int round = 0; round < 2; round++) {
        CHECK_OK(PAPI_start(stacked));
        repaint();
        int status = PAPI_read(stacked, values) | PAPI_accum(stacked, values) | PAPI_reset(stacked) |
                     PAPIX_read_coverage(stacked, coverage) | PAPIX_read_raw(stacked, readings) |
                     PAPI_stop(stacked, values);
        size_t used = repaint();
        CHECK_OK(status);
        CHECK_RANGE(used, 1, round ? 4096 : PAINTED);
    }
}

static void reading_takes_at_most_four_kilobytes_of_stack(void)
{
    char name[PAPI_MAX_STR_LEN];

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip("a sanitizer's frames are larger");
#endif
    stacked = SET_OF(FAULTS);
    check_stack();
    CHECK_OK(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {stacked, PAPI_INHERIT_ALL}}));
    check_stack();
    CHECK_OK(PAPI_cleanup_eventset(stacked));
    CHECK_OK(PAPI_set_multiplex(stacked));
    /* config1 means nothing to this PMU, but keeps the events from sharing a descriptor. */
    int codes[EVENTS];
    for (int i = 0; i < EVENTS; i++) {
        snprintf(name, sizeof name, "software/config=2,config1=%d/", i);
        codes[i] = code_of(name);
    }
    /* The largest set of each route. */
    static const int sizes[] = {0, 24, 32, 128, EVENTS};
    for (size_t i = 1; i < sizeof sizes / sizeof *sizes; i++) {
        CHECK_OK(PAPI_add_events(stacked, codes + sizes[i - 1], sizes[i] - sizes[i - 1]));
        check_stack();
    }
    /* With offsets the core needs the natives' values beside the events'. */
    CHECK_OK(PAPI_start(stacked));
    CHECK_OK(PAPI_write(stacked, values));
    repaint();
    int status = PAPI_read(stacked, values);
    CHECK_RANGE(repaint(), 1, 4096);
    CHECK_OK(status);
}

TEST_MAIN(CASE(the_program_keeps_room_for_its_files_and_its_limit),
          CASE(a_table_of_descriptors_that_threads_share_does_not_grow),
          CASE(a_set_whose_descriptor_was_closed_leaves_its_successor_alone),
          CASE(reading_takes_at_most_four_kilobytes_of_stack))
