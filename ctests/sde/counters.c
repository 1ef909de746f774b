/* Software-defined counters and groups in event sets. */
#include <pthread.h>

#include "sde/library.h"

static long long twice(void *variable)
{
    return 2 * *(long long *)variable;
}

static void a_counter_that_rose_by_1000_reads_1000(void)
{
    long long variable = 77, values[4];
    int narrow = -5;
    void *counter = created("created", PAPI_SDE_DELTA);

    offer("variable", PAPI_SDE_DELTA, &variable);
    CHECK_OK(papi_sde_register_counter(LIB, "int", PAPI_SDE_DELTA, PAPI_SDE_int, &narrow));
    CHECK_OK(papi_sde_register_counter_cb(LIB, "callback", PAPI_SDE_DELTA, PAPI_SDE_long_long, twice, &variable));
    CHECK_OK(papi_sde_inc_counter(counter, 3));
    int set = FILLED_SET(EVENT("variable"), EVENT("int"), EVENT("created"), EVENT("callback"));
    for (int round = 0; round < 2; round++) {
        CHECK_OK(PAPI_start(set));
        for (int i = 0; i < 1000; i++, variable++, narrow++)
            CHECK_OK(papi_sde_inc_counter(counter, 1));
        CHECK_OK(PAPI_stop(set, values));
        CHECK(values[0] == 1000 && values[1] == 1000 && values[2] == 1000 && values[3] == 2000);
    }
    variable++;
    CHECK_EQ(value_at(set, 0), 1000);
    CHECK_EQ(coverage_of(set, 0), 1000);
}

static void each_set_has_its_own_baseline(void)
{
    long long total = 0, level = 40, sums[2] = {0};

    offer("total", PAPI_SDE_DELTA, &total);
    offer("level", PAPI_SDE_INSTANT, &level);
    int outer = started(FILLED_SET(EVENT("total")));
    total += 5;
    int inner = started(FILLED_SET(EVENT("total"), EVENT("level")));
    total += 7;
    CHECK_OK(PAPI_accum(inner, sums));
    total += 1;
    CHECK(sums[0] == 7 && value_at(inner, 0) == 1);
    CHECK_OK(PAPI_reset(inner));
    CHECK(value_at(inner, 0) == 0 && value_at(inner, 1) == 40 && value_at(outer, 0) == 13);
}

static void floating_counters_are_doubles(void)
{
    double seconds = 1.5;
    float residual = 0.25F;
    long long sums[2] = {0};

    CHECK_OK(papi_sde_register_counter(LIB, "seconds", PAPI_SDE_DELTA, PAPI_SDE_double, &seconds));
    CHECK_OK(papi_sde_register_counter(LIB, "residual", PAPI_SDE_INSTANT, PAPI_SDE_float, &residual));
    int set = started(FILLED_SET(EVENT("seconds"), EVENT("residual")));
    for (int i = 0; i < 2; i++) {
        seconds += 0.75;
        CHECK_OK(PAPI_accum(set, sums));
    }
    long long level = value_at(set, 1);
    CHECK(as_double(sums[0]) == 1.5 && GET_FLOAT_SDE(level) == 0.25F);
    CHECK_EQ(info_of(EVENT("seconds"))->data_type, PAPI_DATATYPE_FP64);
    CHECK_EQ(info_of(EVENT("residual"))->timescope, PAPI_TIMESCOPE_POINT);
}

static void write_stores_only_where_the_library_allows(void)
{
    long long knob = 1, total = 2, fixed = 3;

    offer("knob", PAPI_SDE_RW | PAPI_SDE_INSTANT, &knob);
    offer("total", PAPI_SDE_RW | PAPI_SDE_DELTA, &total);
    offer("fixed", PAPI_SDE_RO | PAPI_SDE_DELTA, &fixed);
    int set = started(FILLED_SET(EVENT("knob"), EVENT("total"), EVENT("fixed")));
    CHECK_OK(PAPI_write(set, (long long[]){10, 20, 30}));
    CHECK(knob == 10 && total == 20 && fixed == 3);
    total++, fixed++;
    CHECK(value_at(set, 0) == 10 && value_at(set, 1) == 21 && value_at(set, 2) == 31);
}

static void the_librarys_reset_costs_a_total_nothing(void)
{
    void *counters[] = {created("total", PAPI_SDE_DELTA), created("level", PAPI_SDE_INSTANT)};
    int set = started(FILLED_SET(EVENT("total"), EVENT("level")));

    for (int i = 0; i < 2; i++) {
        CHECK_OK(papi_sde_inc_counter(counters[i], 5));
        CHECK_OK(papi_sde_reset_counter(counters[i]));
        CHECK_OK(papi_sde_inc_counter(counters[i], 3));
    }
    CHECK(value_at(set, 0) == 8 && value_at(set, 1) == 3);
}

static void groups_combine_what_their_members_counted(void)
{
    static const char *const groups[] = {[PAPI_SDE_SUM] = "sum", [PAPI_SDE_MAX] = "max", [PAPI_SDE_MIN] = "min"};
    long long one = 100, other = 200;
    double part = 0;

    offer("one", PAPI_SDE_DELTA, &one);
    offer("other", PAPI_SDE_DELTA, &other);
    CHECK_OK(papi_sde_register_counter(LIB, "part", PAPI_SDE_DELTA, PAPI_SDE_double, &part));
    for (uint32_t operation = 0; operation < 3; operation++) {
        CHECK_OK(papi_sde_add_counter_to_group(LIB, "one", groups[operation], operation));
        CHECK_OK(papi_sde_add_counter_to_group(LIB, "other", groups[operation], operation));
    }
    CHECK_OK(papi_sde_add_counter_to_group(LIB, "sum", "all", PAPI_SDE_SUM));
    CHECK_OK(papi_sde_add_counter_to_group(LIB, "part", "all", PAPI_SDE_SUM));
    int set = started(FILLED_SET(EVENT("sum"), EVENT("max"), EVENT("min"), EVENT("all")));
    one += 7, other += 3, part += 0.5;
    CHECK(value_at(set, 0) == 10 && value_at(set, 1) == 7 && value_at(set, 2) == 3);
    CHECK(as_double(value_at(set, 3)) == 10.5);
    CHECK_OK(PAPI_accum(set, (long long[4]){0}));
    one++;
    CHECK(value_at(set, 0) == 1 && value_at(set, 2) == 0);
    CHECK_EQ(info_of(EVENT("max"))->timescope, PAPI_TIMESCOPE_POINT);
}

static void the_walk_gives_what_is_registered(void)
{
    long long variable = 0;

    offer("kept", PAPI_SDE_DELTA, &variable);
    offer("dropped", PAPI_SDE_DELTA, &variable);
    CHECK_OK(papi_sde_describe_counter(LIB, "kept", "Steps of the solver"));
    CHECK_OK(papi_sde_unregister_counter(LIB, "dropped"));
    CHECK_EQ(times_listed("sde", "sde:::"), 1);
    CHECK_CONTAINS(info_of(EVENT("kept"))->long_descr, "Steps of the solver");
    offer("late", PAPI_SDE_DELTA, &variable);
    CHECK_EQ(times_listed("sde", "sde:::"), 2);
}

static void bad_use_is_refused(void)
{
    static char long_name[2000];
    long long variable = 0;
    void *counter = created("counter", PAPI_SDE_DELTA), *none = &variable;

    memset(long_name, 'x', sizeof long_name - 1);
    CHECK(!papi_sde_init(NULL) && !papi_sde_init("") && LIB == papi_sde_init("lib"));
    CHECK_EQ(papi_sde_register_counter(LIB, NULL, 0, 0, &variable), SDE_EINVAL);
    CHECK_EQ(papi_sde_register_counter(LIB, long_name, 0, 0, &variable), SDE_EINVAL);
    CHECK_EQ(papi_sde_register_counter(LIB, "a", 2, 0, &variable), SDE_EINVAL);
    CHECK_EQ(papi_sde_register_counter(LIB, "a", 0, 4, &variable), SDE_EINVAL);
    CHECK_EQ(papi_sde_register_counter(LIB, "a", 0, 0, NULL), SDE_EINVAL);
    CHECK_EQ(papi_sde_register_counter_cb(LIB, "a", 0, 0, NULL, NULL), SDE_EINVAL);
    CHECK_EQ(papi_sde_unregister_counter(LIB, "a"), SDE_EINVAL);
    CHECK_EQ(papi_sde_describe_counter(LIB, "counter", NULL), SDE_EINVAL);
    CHECK_EQ(papi_sde_record(counter, sizeof variable, &variable), SDE_EINVAL);
    CHECK_EQ(papi_sde_counting_set_insert(counter, 1, 1, &variable, 0), SDE_EINVAL);
    CHECK_EQ(papi_sde_add_counter_to_group(LIB, "counter", "group", 3), SDE_EINVAL);
    CHECK_OK(papi_sde_add_counter_to_group(LIB, "counter", "group", PAPI_SDE_SUM));
    CHECK_EQ(papi_sde_add_counter_to_group(LIB, "counter", "group", PAPI_SDE_MAX), SDE_EINVAL);
    CHECK_OK(papi_sde_add_counter_to_group(LIB, "group", "outer", PAPI_SDE_SUM));
    CHECK_EQ(papi_sde_add_counter_to_group(LIB, "outer", "group", PAPI_SDE_SUM), SDE_EINVAL);
    CHECK_OK(papi_sde_unregister_counter(LIB, "counter"));
    CHECK_EQ(papi_sde_inc_counter(counter, 1), SDE_EINVAL);

    CHECK_OK(papi_sde_create_counter(NULL, "off", PAPI_SDE_DELTA, &none));
    CHECK(!none && papi_sde_inc_counter(none, 1) == SDE_OK && papi_sde_shutdown(NULL) == SDE_OK);

    CHECK_EQ(refusal_of("sde:::lib"), PAPI_ENOEVNT);
    CHECK_REASON("sde:::LIBRARY::name");
    CHECK_EQ(PAPI_attach(FILLED_SET(EVENT("group")), 1), PAPI_ECMP);
}

enum { THREADS = 4, INCREMENTS = 20000 };

static void *increment_and_read(void *counter)
{
    int set = started(FILLED_SET(EVENT("shared")));
    long long value = 0;

    for (int i = 1; i <= INCREMENTS; i++) {
        CHECK_OK(papi_sde_inc_counter(counter, 1));
        CHECK_RANGE(value_at(set, 0), i, THREADS * INCREMENTS);
    }
    CHECK_OK(PAPI_stop(set, &value));
    return NULL;
}

static void threads_share_a_counter(void)
{
    void *counter = created("shared", PAPI_SDE_DELTA);
    int set = started(FILLED_SET(EVENT("shared")));
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        CHECK_OK(pthread_create(&threads[i], NULL, increment_and_read, counter));
    for (int i = 0; i < THREADS; i++)
        CHECK_OK(pthread_join(threads[i], NULL));
    CHECK_EQ(value_at(set, 0), THREADS * INCREMENTS);
}

static volatile int overflows;

static void on_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)context;
    overflows += vector == 1;
}

static void overflow_comes_at_the_very_increment(void)
{
    void *counter = created("steps", PAPI_SDE_DELTA);
    int set = FILLED_SET(EVENT("steps"));

    skip_under_tsan("holds signals back");
    CHECK_OK(papi_sde_inc_counter(counter, 3));
    CHECK_OK(PAPI_overflow(set, code_of(EVENT("steps")), 10, PAPI_OVERFLOW_HARDWARE, on_overflow));
    CHECK_OK(PAPI_start(set));
    for (int i = 1; i <= 100; i++) {
        CHECK_OK(papi_sde_inc_counter(counter, 1));
        CHECK_EQ(overflows, i / 10);
        if (i == 55)
            CHECK_OK(PAPI_reset(set));
    }
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK_OK(papi_sde_inc_counter(counter, 100));
    CHECK_EQ(overflows, 10);
}

static void a_variable_overflows_at_the_timers_tick(void)
{
    static long long variable;

    skip_under_tsan("holds signals back");
    offer("variable", PAPI_SDE_DELTA, &variable);
    int set = FILLED_SET(EVENT("variable"));
    CHECK_OK(PAPI_overflow(set, code_of(EVENT("variable")), 10, 0, on_overflow));
    CHECK_OK(PAPI_start(set));
    variable = 15;
    for (int i = 0; i < 1000 && !overflows; i++)
        burn(5);
    CHECK_EQ(overflows, 1);
}

TEST_MAIN(CASE(a_counter_that_rose_by_1000_reads_1000), CASE(each_set_has_its_own_baseline),
          CASE(floating_counters_are_doubles), CASE(write_stores_only_where_the_library_allows),
          CASE(the_librarys_reset_costs_a_total_nothing), CASE(groups_combine_what_their_members_counted),
          CASE(the_walk_gives_what_is_registered), CASE(bad_use_is_refused), CASE(threads_share_a_counter),
          CASE(overflow_comes_at_the_very_increment), CASE(a_variable_overflows_at_the_timers_tick))
