/* Overflow and profiles, on software events. */
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "support/scenes.h"

static _Thread_local volatile int calls[2], failures;
static _Thread_local volatile long long last_read;

static void count_call(int set, void *address, long long vector, void *context)
{
    int indices[2] = {0}, count = 2;
    long long values[2];

    failures += !address || !context || PAPI_get_overflow_event_index(set, vector, indices, &count) != PAPI_OK;
    failures += PAPI_read(set, values) != PAPI_OK || values[0] < last_read;
    last_read = values[0];
    for (int i = 0; i < count && i < 2 && !failures; i++)
        calls[indices[i]]++;
}

static void need_prompt_signals(void)
{
    skip_under_tsan("holds signals back");
}

/* Every second overflow of the first event falls on the very fault that ends a period of the second. */
static void *overflow_two_events(void *unused)
{
    int set = SET_OF(FAULTS, "perf::MINOR-FAULTS"), state;

    CHECK_OK(PAPI_overflow(set, code_of(FAULTS), 1000, 0, count_call));
    CHECK_OK(PAPI_overflow(set, code_of("perf::MINOR-FAULTS"), 2000, PAPI_OVERFLOW_HARDWARE, count_call));
    CHECK_OK(PAPI_state(set, &state));
    CHECK_EQ(state, PAPI_STOPPED | PAPI_OVERFLOWING);
    /* A part of a period that is left over does not carry into the next start. */
    for (int round = 0; round < 3; round++) {
        calls[0] = calls[1] = 0;
        last_read = 0;
        CHECK_OK(PAPI_start(set));
        touch_pages(10600);
        CHECK_OK(PAPI_stop(set, NULL));
        CHECK(calls[0] == 10 && calls[1] == 5 && !failures);
    }
    return unused;
}

static void each_event_overflows_in_each_thread(void)
{
    need_prompt_signals();
    overflow_two_events(NULL);
    in_thread(overflow_two_events, NULL);
    CHECK_EQ(calls[0], 10);
}

static void software_overflow_follows_the_count_through_a_reset(void)
{
    int set = SET_OF("perf::TASK-CLOCK");

    CHECK_OK(PAPI_overflow(set, code_of("perf::TASK-CLOCK"), 40000000, PAPI_OVERFLOW_FORCE_SW, count_call));
    CHECK_OK(PAPI_start(set));
    burn(100);
    CHECK_OK(PAPI_reset(set));
    last_read = 0;
    burn(120);
    CHECK_OK(PAPI_stop(set, NULL));
    int at_stop = calls[0];
    burn(50);
    CHECK(at_stop >= 2 && calls[0] == at_stop && !failures);
}

static void stop_set(int set, void *address, long long vector, void *context)
{
    (void)address, (void)vector, (void)context;
    calls[0]++;
    failures += PAPI_stop(set, NULL) != PAPI_OK;
}

static void the_handler_may_stop_the_set(void)
{
    int set = SET_OF(FAULTS);
    long long faults;

    need_prompt_signals();
    CHECK_OK(PAPI_overflow(set, code_of(FAULTS), 500, 0, stop_set));
    CHECK_OK(PAPI_start(set));
    touch_pages(2000);
    CHECK_OK(PAPI_read(set, &faults));
    CHECK(calls[0] == 1 && !failures);
    CHECK_RANGE(faults, 500, 500 + FEW_FAULTS);
}

static void programs_own(int number)
{
    (void)number;
    failures++;
}

static bool is_handled_by(int number, void (*handler)(int))
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && action.sa_handler == handler;
}

static void leaves_the_programs_handlers_alone(void)
{
    int set = SET_OF(FAULTS), code = code_of(FAULTS);

    signal(SIGURG, programs_own);
    CHECK_OK(PAPI_overflow(set, code, 100, 0, count_call));
    CHECK_EQ(PAPI_get_component_info(0)->hardware_intr_sig, SIGWINCH);
    CHECK_OK(PAPI_start(set));
    touch_pages(1000);
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK(calls[0] > 0 && !failures && is_handled_by(SIGURG, programs_own));
    CHECK_OK(PAPI_overflow(set, code, 0, 0, NULL));
    CHECK(is_handled_by(SIGWINCH, SIG_DFL));

    CHECK_OK(PAPI_overflow(set, code, 100, 0, count_call));
    signal(SIGWINCH, programs_own);
    CHECK_EQ(PAPI_start(set), PAPI_ECNFLCT);
    CHECK_OK(PAPI_overflow(set, code, 0, 0, NULL));
    CHECK(is_handled_by(SIGWINCH, programs_own));
}

static void a_pending_signal_does_not_kill_an_execd_program(void)
{
    sigset_t all;

    need_event(FAULTS);
    pid_t child = fork();
    if (child == 0) {
        int set = SET_OF(FAULTS);

        CHECK_OK(PAPI_overflow(set, code_of(FAULTS), 1, 0, count_call));
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, NULL);
        CHECK_OK(PAPI_start(set));
        touch_pages(100);
        execlp("sh", "sh", "-c", "sleep 0; true", (char *)NULL);
        _exit(1);
    }
    check_child(child);
}

static void refuses_what_cannot_overflow(void)
{
    int set = SET_OF(FAULTS, "perf::TASK-CLOCK"), code = code_of(FAULTS);

    CHECK_EQ(PAPI_overflow(set, code, 0, 0, count_call), PAPI_EINVAL);
    CHECK_EQ(PAPI_overflow(set, code, -1, 0, count_call), PAPI_EINVAL);
    CHECK_EQ(PAPI_overflow(set, code, 10, 0, NULL), PAPI_EINVAL);
    CHECK_EQ(PAPI_overflow(set, PAPI_TOT_INS, 10, 0, count_call), PAPI_ENOEVNT);
    CHECK_OK(PAPI_overflow(set, code, 10, 0, count_call));
    CHECK_EQ(PAPI_overflow(set, code_of("perf::TASK-CLOCK"), 10, PAPI_OVERFLOW_FORCE_SW, count_call), PAPI_ECNFLCT);
    CHECK_EQ(PAPI_attach(set, (unsigned long)getpid()), PAPI_EINVAL);
    CHECK_EQ(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}), PAPI_ECOMBO);
}

enum { BUCKETS = 512 };

/* The hits in touch_pages, at one address a bucket; *elsewhere gets the rest. */
static long long profile_faults(int flags, size_t bucket_size, size_t pages, long long *elsewhere)
{
    static uint64_t buckets[BUCKETS], remainder;
    PAPI_sprofil_t ranges[] = {{&remainder, 1, NULL, 2},
                               {buckets, (unsigned)(BUCKETS * bucket_size), (vptr_t)(uintptr_t)touch_pages, 0x20000}};
    int set = SET_OF(FAULTS), state;
    long long hits = 0;

    memset(buckets, 0, sizeof buckets);
    remainder = 0;
    CHECK_OK(PAPI_sprofil(ranges, 2, set, code_of(FAULTS), 1, flags));
    CHECK(PAPI_state(set, &state) == PAPI_OK && (state & PAPI_PROFILING));
    CHECK_OK(PAPI_start(set));
    for (; pages > 0; pages -= 1000)
        touch_pages(1000);
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK_OK(PAPI_profil(NULL, 0, NULL, 0, set, code_of(FAULTS), 0, 0));
    for (size_t i = 0; i < BUCKETS; i++)
        hits += bucket_size == 2   ? ((uint16_t *)buckets)[i]
                : bucket_size == 4 ? ((uint32_t *)buckets)[i]
                                   : (long long)buckets[i];
    *elsewhere = (long long)remainder;
    return hits;
}

static void a_profile_puts_its_hits_where_the_events_fall(void)
{
    long long elsewhere;

    need_prompt_signals();
    CHECK_RANGE(profile_faults(PAPI_PROFIL_POSIX, 2, 2000, &elsewhere), 2000, 2001);
    CHECK_RANGE(profile_faults(PAPI_PROFIL_BUCKET_32 | PAPI_PROFIL_WEIGHTED, 4, 2000, &elsewhere), 2000,
                2000 + FEW_FAULTS);
    CHECK_RANGE(profile_faults(PAPI_PROFIL_BUCKET_64, 8, 2000, &elsewhere), 2000, 2001);
    CHECK_RANGE(elsewhere, 0, FEW_FAULTS);
    CHECK_RANGE(profile_faults(PAPI_PROFIL_RANDOM, 2, 2000, &elsewhere), 1400, 1600);
    CHECK_RANGE(profile_faults(PAPI_PROFIL_COMPRESS, 2, 10000, &elsewhere), 9000, 9500);
}

static void a_full_bucket_stays_full(void)
{
    unsigned short bucket = 65530;
    int set = SET_OF(FAULTS), code = code_of(FAULTS);

    need_prompt_signals();
    CHECK_EQ(PAPI_profil(&bucket, sizeof bucket, NULL, 1, set, code, 1, 0), PAPI_EINVAL);
    CHECK_EQ(PAPI_profil(&bucket, sizeof bucket, NULL, 2, set, code, 1, PAPI_PROFIL_BUCKET_64), PAPI_EINVAL);
    CHECK_EQ(PAPI_profil(&bucket, sizeof bucket, NULL, 2, set, code, 1, PAPI_PROFIL_DATA_EAR), PAPI_ENOSUPP);
    CHECK_OK(PAPI_profil(&bucket, sizeof bucket, NULL, 2, set, code, 1, 0));
    CHECK_OK(PAPI_start(set));
    touch_pages(100);
    PAPI_shutdown();
    CHECK_EQ(bucket, 65535);
    CHECK(is_handled_by(SIGURG, SIG_DFL));
}

TEST_MAIN(CASE(each_event_overflows_in_each_thread), CASE(software_overflow_follows_the_count_through_a_reset),
          CASE(the_handler_may_stop_the_set), CASE(leaves_the_programs_handlers_alone),
          CASE(a_pending_signal_does_not_kill_an_execd_program), CASE(refuses_what_cannot_overflow),
          CASE(a_profile_puts_its_hits_where_the_events_fall), CASE(a_full_bucket_stays_full))
