// tally::event_set.
#include <sys/wait.h>
#include <type_traits>
#include <unistd.h>

#include "cxx/support.hpp"

static_assert(std::is_nothrow_move_constructible<tally::event_set>::value, "a vector of sets can grow");
static_assert(!std::is_copy_constructible<tally::event_set>::value, "a handle has one owner");

static const char faults[] = "perf::PAGE-FAULTS", task_clock[] = "perf::TASK-CLOCK";

// Sanitizers add faults of their own.
static void expect_counts(tally::event_set &set)
{
    set.start();
    touch_pages(1000);
    CHECK_RANGE(set.stop().at(0), 1000, 1900);
}

static bool exists(int handle)
{
    return PAPI_num_events(handle) >= 0;
}

template <typename Work> static tally::error failure_of(Work work)
{
    try {
        work();
    } catch (const tally::error &error) {
        return error;
    }
    check_failed(__FILE__, __LINE__, "nothing was thrown");
}

static void counts_with_no_other_call()
{
    need_kernel(CAN_COUNT_SOFTWARE);
    tally::event_set set{faults, task_clock};

    CHECK_EQ(set.size(), 2);
    set.start();
    touch_pages(2000);
    CHECK_RANGE(set.read().at(0), 2000, 2900);
    set.reset();
    touch_pages(1000);
    CHECK_RANGE(set.stop().at(0), 1000, 1900);
    CHECK(set.read().at(1) > 0);
    CHECK(set.coverage() == std::vector<double>({1, 1}));
}

static void a_failure_has_its_code_cause_and_sentence()
{
    need_kernel(CAN_COUNT_SOFTWARE);
    tally::event_set set{faults};
    const tally::error unknown = failure_of([&] { set.add("NO_SUCH_THING"); });

    CHECK_EQ(unknown.code(), PAPI_ENOEVNT);
    CHECK_EQ(unknown.cause(), PAPIX_CAUSE_UNKNOWN_NAME);
    CHECK_EQ(failure_of([&] { set.stop(); }).code(), PAPI_ENOTRUN);
    CHECK_CONTAINS(unknown.what(), "NO_SUCH_THING");
    CHECK_EQ(set.read().size(), 1);
    expect_counts(set);
}

static void a_set_leaves_nothing_behind()
{
    need_kernel(CAN_COUNT_SOFTWARE);
    tally::event_set{faults}.start();
    const int descriptors = open_descriptors();

    failure_of([] { const tally::event_set half_made{faults, "NO_SUCH_THING"}; });
    failure_of([] {
        tally::event_set running{faults};

        running.start();
        running.start();
    });
    CHECK_EQ(open_descriptors(), descriptors);
    CHECK(!exists(0));
}

static void a_running_set_can_be_moved()
{
    need_kernel(CAN_COUNT_SOFTWARE);
    tally::event_set first{faults}, replaced{task_clock};
    const int old_handle = replaced.handle();

    first.start();
    tally::event_set second(std::move(first));
    replaced = std::move(second);
    touch_pages(1000);
    CHECK_RANGE(replaced.stop().at(0), 1000, 1900);
    CHECK(!exists(old_handle));
    // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
    CHECK_EQ(failure_of([&] { first.start(); }).code(), PAPI_ENOEVST);
}

static void c_calls_may_add_events()
{
    need_kernel(CAN_COUNT_SOFTWARE);
    tally::event_set set;

    tally::check(PAPI_add_named_event(set.handle(), faults));
    tally::check(PAPI_add_named_event(set.handle(), task_clock));
    expect_counts(set);
    CHECK_EQ(set.read().size(), 2);
}

static void a_set_may_outlive_a_shutdown()
{
    need_kernel(CAN_COUNT_SOFTWARE);
    tally::event_set set{task_clock};

    PAPI_shutdown();
    CHECK_EQ(failure_of([&] { set.start(); }).code(), PAPI_ENOINIT);
    set = tally::event_set{faults};
    expect_counts(set);
    CHECK_OK(PAPI_set_debug(PAPI_VERB_ESTOP));
    PAPI_shutdown();
}

static void a_forked_child_makes_its_set_again()
{
    need_kernel(CAN_COUNT_SOFTWARE);
    tally::event_set set{faults};
    const pid_t child = fork();
    int status = -1;

    if (child == 0) {
        set = tally::event_set{faults};
        expect_counts(set);
        _exit(0);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
    expect_counts(set);
}

TEST_MAIN(CASE(counts_with_no_other_call), CASE(a_failure_has_its_code_cause_and_sentence),
          CASE(a_set_leaves_nothing_behind), CASE(a_running_set_can_be_moved), CASE(c_calls_may_add_events),
          CASE(a_set_may_outlive_a_shutdown), CASE(a_forked_child_makes_its_set_again))
