/* Each allocation of libsde and of the component fails in turn. The call says so, and works when it is tried again. */
#include <sde_lib.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "sim/support/allocations.h"
#include "support/scenes.h"

static int failures;

static bool lacked_memory(int status)
{
    CHECK(status == PAPI_OK || (status == PAPI_ENOMEM && ++failures == 1));
    return status != PAPI_OK;
}

#define INSIST(call)                                                                                                   \
    do {                                                                                                               \
    } while (lacked_memory(call))

static int set_of(const char *name)
{
    int set = PAPI_NULL;

    INSIST(PAPI_create_eventset(&set));
    INSIST(PAPI_add_named_event(set, name));
    INSIST(PAPI_start(set));
    return set;
}

// NOLINTBEGIN(performance-no-int-to-ptr): that is the interface
static void use_everything(void)
{
    void *library, *counter, *recorder, *members;
    long long value = 0;

    INSIST((library = papi_sde_init("lib")) ? SDE_OK : SDE_ENOMEM);
    INSIST(papi_sde_create_counter(library, "steps", PAPI_SDE_DELTA, &counter));
    INSIST(papi_sde_describe_counter(library, "steps", "Steps"));
    INSIST(papi_sde_add_counter_to_group(library, "steps", "all", PAPI_SDE_SUM));
    INSIST(papi_sde_create_recorder(library, "sizes", sizeof(int), papi_sde_compare_int, &recorder));
    INSIST(papi_sde_create_counting_set(library, "members", &members));
    int sets[] = {set_of("sde:::lib::all"), set_of("sde:::lib::sizes:MAX"), set_of("sde:::lib::members")};
    for (int i = 1; i <= 40; i++) {
        INSIST(papi_sde_inc_counter(counter, 25));
        INSIST(papi_sde_record(recorder, sizeof i, &i));
        INSIST(papi_sde_counting_set_insert(members, sizeof i, sizeof i, &(int){i % 2}, 0));
    }
    INSIST(PAPI_read(sets[0], &value));
    CHECK_EQ(value, 1000);
    INSIST(PAPI_read(sets[1], &value));
    CHECK_EQ(*GET_SDE_RECORDER_ADDRESS(value, int), 40);
    INSIST(PAPI_read(sets[2], &value));
    const cset_list_object_t *list = GET_SDE_RECORDER_ADDRESS(value, cset_list_object_t);
    CHECK(list->count == 20 && list->next->count == 20 && !list->next->next);
}
// NOLINTEND(performance-no-int-to-ptr)

static void every_allocation_may_fail(void)
{
    long *made = mmap(NULL, sizeof *made, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), failing = 0;

    CHECK(made != MAP_FAILED);
    init_library();
    do {
        *made = 0;
        failing++;
        pid_t child = fork();
        if (child == 0) {
            watch_allocations(made, failing);
            use_everything();
            _exit(0);
        }
        check_child(child);
    } while (failing <= *made);
    CHECK(failing > 40);
}

TEST_MAIN(CASE(every_allocation_may_fail))
