/* Recorders and counting sets, which are read as addresses. */
#include <stdlib.h>

#include "sde/library.h"

// NOLINTBEGIN(performance-no-int-to-ptr): that is the interface
static void *recorder_of_ints(void)
{
    void *recorder;

    CHECK_OK(papi_sde_create_recorder(LIB, "sizes", sizeof(int), papi_sde_compare_int, &recorder));
    return recorder;
}

static void a_recorder_gives_its_values_and_their_quartiles(void)
{
    void *recorder = recorder_of_ints();
    long long values[7];
    int set = started(FILLED_SET(EVENT("sizes:CNT"), EVENT("sizes"), EVENT("sizes:MIN"), EVENT("sizes:Q1"),
                                 EVENT("sizes:MED"), EVENT("sizes:Q3"), EVENT("sizes:MAX")));

    for (int size = 100; size >= 0; size--)
        CHECK_OK(papi_sde_record(recorder, sizeof size, &size));
    CHECK_EQ(papi_sde_record(recorder, sizeof values, values), SDE_EINVAL);
    CHECK_OK(PAPI_read(set, values));
    CHECK_EQ(values[0], 101);
    CHECK_EQ(GET_SDE_RECORDER_ADDRESS(values[1], int)[99], 1);
    for (int i = 1; i < 7; i++) {
        int *copy = GET_SDE_RECORDER_ADDRESS(values[i], int);

        CHECK_EQ(*copy, i == 1 ? 100 : 25 * (i - 2));
        free(copy);
    }
    CHECK(flags_at(set, 0) == 0 && flags_at(set, 1) == PAPIX_READING_LOST);
    CHECK_OK(papi_sde_reset_recorder(recorder));
    CHECK_OK(PAPI_stop(set, values));
    CHECK(!values[0] && !values[1] && !values[4]);
    CHECK_OK(papi_sde_unregister_counter(LIB, "sizes"));
    CHECK_EQ(times_listed("sde", "sizes"), 0);
}

struct block {
    int address, size;
};

static void a_counting_set_gives_what_was_not_removed(void)
{
    void *blocks;
    int found = 0;

    CHECK_OK(papi_sde_create_counting_set(LIB, "blocks", &blocks));
    CHECK_OK(papi_sde_counting_set_insert(blocks, sizeof(struct block), sizeof(int), &(struct block){-1, 0}, 7));
    int set = started(FILLED_SET(EVENT("blocks")));
    for (int i = 0; i < 300; i++)
        CHECK_OK(
            papi_sde_counting_set_insert(blocks, sizeof(struct block), sizeof(int), &(struct block){i % 100, i}, 7));
    for (int i = 0; i < 150; i++)
        CHECK_OK(papi_sde_counting_set_remove(blocks, sizeof(int), &(int){i % 50}, 7));
    CHECK_OK(papi_sde_counting_set_remove(blocks, sizeof(int), &(int){99}, 8));
    for (cset_list_object_t *list = GET_SDE_RECORDER_ADDRESS(value_at(set, 0), cset_list_object_t), *item;
         (item = list); free(item), found++) {
        CHECK(item->count == 3 && item->type_id == 7 && item->type_size == sizeof(struct block));
        CHECK_RANGE(((struct block *)item->ptr)->size, 50, 99);
        free(item->ptr);
        list = item->next;
    }
    CHECK_EQ(found, 50);
    CHECK_OK(PAPI_reset(set));
    CHECK_EQ(value_at(set, 0), 0);
}
// NOLINTEND(performance-no-int-to-ptr)

static void ignore_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

static void an_address_neither_overflows_nor_joins_a_group(void)
{
    recorder_of_ints();
    int set = FILLED_SET(EVENT("sizes:CNT"), EVENT("sizes"));

    CHECK_EQ(PAPI_overflow(set, code_of(EVENT("sizes:CNT")), 10, 0, ignore_overflow), PAPI_ENOSUPP);
    CHECK_REASON("sde:::lib::sizes is copied");
    CHECK_EQ(papi_sde_add_counter_to_group(LIB, "sizes:MAX", "group", PAPI_SDE_MAX), SDE_EINVAL);
}

TEST_MAIN(CASE(a_recorder_gives_its_values_and_their_quartiles), CASE(a_counting_set_gives_what_was_not_removed),
          CASE(an_address_neither_overflows_nor_joins_a_group))
