/* Overflow shares signals and stacks with the program, and says so when it cannot reach it. */
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "support/scenes.h"

enum { STACK_SIZE = 1 << 17 };

static volatile sig_atomic_t overflows, on_signal_stack, programs[NSIG];
static char *signal_stack;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
    overflows++;
    on_signal_stack += (uintptr_t)__builtin_frame_address(0) - (uintptr_t)signal_stack < STACK_SIZE;
}

static void programs_own(int number)
{
    programs[number]++;
}

static int overflowing(PAPI_overflow_handler_t handler)
{
    skip_under_tsan("holds signals back");
    int set = SET_OF(FAULTS);

    CHECK_OK(PAPI_overflow(set, code_of(FAULTS), 1000, 0, handler));
    return set;
}

static void count_ten_periods(int set)
{
    overflows = 0;
    CHECK_OK(PAPI_start(set));
    touch_pages(10100);
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK_RANGE(overflows, 10, 12);
}

static void a_runtime_that_handles_every_signal_keeps_its_own(void)
{
    signal(SIGURG, programs_own);
    signal(SIGWINCH, programs_own);
    int set = overflowing(count_overflow);
    CHECK_OK(PAPI_start(set));
    for (int i = 0; i < 10; i++) {
        touch_pages(1010);
        CHECK(raise(SIGURG) == 0 && raise(SIGWINCH) == 0);
    }
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK(overflows >= 10 && programs[SIGURG] == 10 && programs[SIGWINCH] == 10);
    PAPI_shutdown();
    CHECK(signal(SIGWINCH, SIG_DFL) == programs_own);
}

static void the_handler_runs_on_the_signal_stack(void)
{
    signal_stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    CHECK_OK(sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = STACK_SIZE}, NULL));
    count_ten_periods(overflowing(count_overflow));
    CHECK_EQ(on_signal_stack, overflows);
}

static void the_user_chooses_the_signal(void)
{
    const struct {
        const char *name;
        int number;
    } choices[] = {{"SIGUSR2", SIGUSR2}, {"prof", SIGPROF}, {"RTMIN+2", SIGRTMIN + 2}, {"SIGRTMAX-1", SIGRTMAX - 1}};

    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        setenv("PAPI_OVERFLOW_SIGNAL", choices[i].name, 1);
        count_ten_periods(overflowing(count_overflow));
        CHECK_EQ(PAPI_get_component_info(0)->hardware_intr_sig, choices[i].number);
        PAPI_shutdown();
        /* One that comes late kills nothing. */
        CHECK_OK(raise(choices[i].number));
    }
    int set = SET_OF(FAULTS);
    for (const char *const *bad = (const char *const[]){"KILL", "11", "RTMIN+99", "SIG", "USR1x", NULL}; *bad; bad++) {
        setenv("PAPI_OVERFLOW_SIGNAL", *bad, 1);
        CHECK_EQ(PAPI_overflow(set, code_of(FAULTS), 1000, 0, count_overflow), PAPI_EINVAL);
        CHECK_REASON("PAPI_OVERFLOW_SIGNAL");
    }
}

static void a_signal_that_is_taken_over_is_named_by_stop_and_start(void)
{
    int set = overflowing(count_overflow);
    long long faults;

    capture_errors();
    CHECK_OK(PAPI_start(set));
    signal(SIGURG, programs_own);
    touch_pages(3000);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK(faults >= 3000);
    CHECK_CONTAINS(captured_errors(), "has taken over signal");
    CHECK_EQ(PAPI_start(set), PAPI_ECNFLCT);
}

static void a_signal_that_stays_blocked_is_named_by_stop(void)
{
    int set = overflowing(count_overflow);
    sigset_t all;

    capture_errors();
    count_ten_periods(set);
    CHECK(!*captured_errors());
    sigfillset(&all);
    CHECK_OK(sigprocmask(SIG_BLOCK, &all, NULL));
    CHECK_OK(PAPI_start(set));
    touch_pages(3000);
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK_CONTAINS(captured_errors(), "blocked");
}

static sigjmp_buf back;

static void leave_once(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
    if (overflows++ == 0)
        siglongjmp(back, 1);
}

/* Without its mask the jump is like an exception, and leaves the signal blocked. */
static void check_jump(int restores_mask)
{
    static int set;
    long long faults;
    double coverage;

    set = overflowing(leave_once);
    CHECK_OK(PAPI_start(set));
    if (!sigsetjmp(back, restores_mask))
        touch_pages(2000);
    touch_pages(2000);
    CHECK_EQ(PAPI_read(set, &faults), PAPI_ECLOST);
    CHECK_REASON("did not return");
    CHECK_OK(PAPIX_read_coverage(set, &coverage));
    CHECK(coverage < 1);
    CHECK_OK(PAPI_reset(set));
    touch_pages(500);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK_RANGE(faults, 500, 600 + FEW_FAULTS);
}

static void a_handler_that_jumps_out_spoils_the_count_until_a_reset(void)
{
    check_jump(true);
}

static void so_does_one_that_leaves_the_signal_blocked(void)
{
    capture_errors();
    check_jump(false);
}

TEST_MAIN(CASE(a_runtime_that_handles_every_signal_keeps_its_own), CASE(the_handler_runs_on_the_signal_stack),
          CASE(the_user_chooses_the_signal), CASE(a_signal_that_is_taken_over_is_named_by_stop_and_start),
          CASE(a_signal_that_stays_blocked_is_named_by_stop),
          CASE(a_handler_that_jumps_out_spoils_the_count_until_a_reset),
          CASE(so_does_one_that_leaves_the_signal_blocked))
