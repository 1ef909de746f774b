/* Calls with bad arguments or at the wrong time, and how failures are reported. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scenes.h"

static void ignore(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

static void check_every_call_on(int set, int expected)
{
    long long values[2] = {0};
    double coverage;
    unsigned short bucket;
    int numbers[2] = {PAPI_TOT_INS}, count = 1;
    const int results[] = {
        PAPI_start(set),
        PAPI_stop(set, values),
        PAPI_read(set, values),
        PAPI_read_ts(set, values, values + 1),
        PAPI_accum(set, values),
        PAPI_reset(set),
        PAPI_write(set, values),
        PAPI_add_event(set, PAPI_TOT_INS),
        PAPI_add_events(set, numbers, 1),
        PAPI_add_named_event(set, FAULTS),
        PAPI_remove_event(set, PAPI_TOT_INS),
        PAPI_remove_events(set, numbers, 1),
        PAPI_remove_named_event(set, FAULTS),
        PAPI_list_events(set, numbers, &count),
        PAPI_num_events(set),
        PAPI_state(set, numbers),
        PAPI_assign_eventset_component(set, 0),
        PAPI_get_eventset_component(set),
        PAPI_attach(set, 1),
        PAPI_detach(set),
        PAPI_set_multiplex(set),
        PAPI_overflow(set, PAPI_TOT_INS, 1, 0, ignore),
        PAPI_get_overflow_event_index(set, 1, numbers, &count),
        PAPI_profil(&bucket, sizeof bucket, NULL, 2, set, PAPI_TOT_INS, 1, 0),
        PAPI_cleanup_eventset(set),
        PAPI_destroy_eventset(&(int){set}),
        PAPIX_read_coverage(set, &coverage),
        PAPIX_start_on_exec(set),
    };

    for (size_t i = 0; i < sizeof results / sizeof *results; i++)
        CHECK_EQ(results[i], expected);
    CHECK_EQ(PAPI_get_multiplex(set), expected == PAPI_ENOEVST ? 0 : expected);
}

static void calls_before_init_and_after_shutdown(void)
{
    int code = PAPI_PRESET_MASK;
    char name[PAPI_MAX_STR_LEN];

    for (int life = 0; life < 3; life++) {
        CHECK_EQ(PAPI_is_initialized(), PAPI_NOT_INITED);
        check_every_call_on(0, PAPI_ENOINIT);
        CHECK_EQ(PAPI_num_hwctrs(), 0);
        CHECK_EQ(PAPI_get_opt(PAPI_MAX_HWCTRS, NULL), PAPI_ENOINIT);
        CHECK_EQ(PAPI_create_eventset(&(int){PAPI_NULL}), PAPI_ENOINIT);
        CHECK_EQ(PAPI_event_name_to_code(FAULTS, &code), PAPI_ENOINIT);
        CHECK_EQ(PAPI_event_code_to_name(code, name), PAPI_ENOINIT);
        CHECK_EQ(PAPI_enum_event(&code, PAPI_ENUM_FIRST), PAPI_ENOINIT);
        CHECK_EQ(PAPI_query_event(code), PAPI_ENOINIT);
        CHECK_EQ(PAPI_set_domain(PAPI_DOM_USER), PAPI_ENOINIT);
        CHECK_EQ(PAPI_register_thread(), PAPI_ENOINIT);
        CHECK_REASON("PAPI_library_init");
        CHECK_OK(PAPI_start(SET_OF(FAULTS)));
        PAPI_shutdown();
        PAPI_shutdown();
    }
}

static void wild_and_stale_handles(void)
{
    static const int wild[] = {PAPI_NULL, INT_MIN, INT_MAX, 1, 65535, 65536};
    int set = SET_OF(FAULTS), stale = set;

    for (size_t i = 0; i < sizeof wild / sizeof *wild; i++)
        check_every_call_on(wild[i], PAPI_ENOEVST);
    CHECK_OK(PAPI_cleanup_eventset(set));
    CHECK_OK(PAPI_destroy_eventset(&set));
    check_every_call_on(stale, PAPI_ENOEVST);
}

static void null_pointers(void)
{
    int set = SET_OF(FAULTS), number = 1;
    long long value;

    const int stopped[] = {
        PAPI_create_eventset(NULL),
        PAPI_destroy_eventset(NULL),
        PAPI_add_named_event(set, NULL),
        PAPI_add_events(set, NULL, 1),
        PAPI_remove_named_event(set, NULL),
        PAPI_remove_events(set, NULL, 1),
        PAPI_list_events(set, NULL, &number),
        PAPI_list_events(set, &number, NULL),
        PAPI_state(set, NULL),
        PAPI_event_name_to_code(NULL, &number),
        PAPI_event_name_to_code(FAULTS, NULL),
        PAPI_event_code_to_name(PAPI_TOT_INS, NULL),
        PAPI_get_event_info(PAPI_TOT_INS, NULL),
        PAPI_query_named_event(NULL),
        PAPI_enum_event(NULL, 0),
        PAPI_get_component_index(NULL),
        PAPI_disable_component_by_name(NULL),
        PAPI_list_threads(NULL, NULL),
        PAPI_get_thr_specific(0, NULL),
        PAPI_sprofil(NULL, 1, set, code_of(FAULTS), 1, 0),
        PAPI_get_overflow_event_index(set, 1, NULL, &number),
        PAPI_get_overflow_event_index(set, 1, &number, NULL),
    };
    for (size_t i = 0; i < sizeof stopped / sizeof *stopped; i++)
        CHECK_EQ(stopped[i], PAPI_EINVAL);
    for (int option = -1; option <= PAPI_USER_EVENTS_FILE + 1; option++) {
        bool needs_none = option == PAPI_DEFDOM || option == PAPI_DEFGRN || option == PAPI_MAX_MPX_CTRS ||
                          option == PAPI_CLOCKRATE || option == PAPI_MAX_HWCTRS || option == PAPI_MAX_CPUS ||
                          option == PAPI_LIB_VERSION;

        CHECK_EQ(PAPI_set_opt(option, NULL), PAPI_EINVAL);
        CHECK_EQ(PAPI_get_opt(option, NULL) >= 0, needs_none);
    }
    CHECK_OK(PAPI_start(set));
    const int running[] = {PAPI_read(set, NULL), PAPI_accum(set, NULL), PAPI_write(set, NULL),
                           PAPI_read_ts(set, &value, NULL), PAPIX_read_coverage(set, NULL)};
    for (size_t i = 0; i < sizeof running / sizeof *running; i++)
        CHECK_EQ(running[i], PAPI_EINVAL);
    CHECK_OK(PAPI_stop(set, NULL));
}

static void names_of_any_length_and_shape(void)
{
    static const char *const odd[] = {"",          ":",
                                      "::",        ":::",
                                      "/",         "//",
                                      "a//",       "perf::",
                                      " perf::CS", "perf::CS,perf::FAULTS",
                                      "%s%n",      "software/../../x/",
                                      "r",         "\xff"};
    static char name[1 << 20];
    int set = SET_OF(FAULTS);

    for (size_t length = 100; length < sizeof name; length += length / 3) {
        memset(name, 'x', length);
        CHECK_EQ(PAPI_add_named_event(set, name), PAPI_ENOEVNT);
        memcpy(name, FAULTS ":", sizeof FAULTS);
        CHECK_EQ(PAPI_add_named_event(set, name), PAPI_ENOEVNT);
        CHECK_EQ(PAPI_get_component_index(name), PAPI_ENOCMP);
    }
    for (size_t i = 0; i < sizeof odd / sizeof *odd; i++)
        CHECK_EQ(PAPI_add_named_event(set, odd[i]), PAPI_ENOEVNT);
    CHECK_EQ(PAPI_add_named_event(set, FAULTS ":u=0"), PAPI_EATTR);
    CHECK_EQ(PAPI_add_named_event(set, FAULTS ":cpu=x"), PAPI_EATTR);
    CHECK_EQ(PAPI_add_event(set, 0), PAPI_ENOEVNT);
    CHECK_EQ(PAPI_add_event(set, PAPI_NATIVE_MASK | 99999), PAPI_ENOEVNT);
    CHECK_EQ(PAPI_add_event(set, PAPI_UE_MASK), PAPI_ENOEVNT);
    CHECK_EQ(PAPI_add_event(set, PAPI_PRESET_MASK | 999), PAPI_ENOTPRESET);
    CHECK_EQ(PAPI_num_events(set), 1);
}

static int handled;

static int note_code(int code)
{
    handled = code;
    return PAPI_start(-1);
}

static void failures_are_printed_only_on_request(void)
{
    init_library();
    capture_errors();
    CHECK_EQ(PAPI_start(7), PAPI_ENOEVST);
    CHECK_EQ(strlen(captured_errors()), 0);
    PAPI_perror("start");
    CHECK_CONTAINS(captured_errors(), "start: No such event set: there is no event set 7");
    CHECK_OK(PAPI_set_debug(PAPI_VERB_ECONT));
    CHECK_EQ(PAPI_start(8), PAPI_ENOEVST);
    CHECK_CONTAINS(captured_errors(), "there is no event set 8");
    CHECK_OK(PAPI_set_opt(PAPI_DEBUG, &(PAPI_option_t){.debug = {PAPI_QUIET, note_code}}));
    CHECK_EQ(PAPI_set_debug(9), PAPI_EINVAL);
    CHECK_EQ(handled, PAPI_EINVAL);
    for (int code = 0; code > -PAPI_NUM_ERRORS; code--)
        CHECK(PAPI_strerror(code));
    CHECK(!PAPI_strerror(-PAPI_NUM_ERRORS) && !PAPI_strerror(1) && !PAPI_strerror(INT_MIN));
}

static void the_program_may_ask_to_be_ended(void)
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        init_library();
        capture_errors();
        CHECK_OK(PAPI_set_debug(PAPI_VERB_ESTOP));
        CHECK(PAPI_query_named_event("NO_SUCH_EVENT") < 0);
        PAPI_start(7);
        _exit(0);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(WEXITSTATUS(status), -PAPI_ENOEVST);
}

static void components_can_be_asked_about_and_turned_off_before_init(void)
{
    const PAPI_component_info_t *info = PAPI_get_component_info(0);

    CHECK(info && strcmp(info->name, "perf_event") == 0 && !PAPI_get_component_info(PAPI_num_components()));
    CHECK_EQ(PAPI_get_component_index("perf_event"), 0);
    CHECK_EQ(PAPI_disable_component(99), PAPI_ENOCMP);
    need_event(FAULTS);
    CHECK(info->num_native_events > 0 && info->kernel_multiplex);
    CHECK_EQ(PAPI_disable_component(0), PAPI_ENOINIT);
    PAPI_shutdown();
    CHECK_OK(PAPI_disable_component_by_name("perf_event"));
    init_library();
    CHECK_EQ(PAPI_query_named_event(FAULTS), PAPI_ECMP_DISABLED);
    CHECK_CONTAINS(info->disabled_reason, "PAPI_disable_component_by_name");
    PAPI_shutdown();
    setenv("PAPI_DISABLE_COMPONENTS", "nonesuch, perf_event", 1);
    init_library();
    CHECK_EQ(PAPI_query_event(PAPI_TOT_INS), PAPI_ECMP_DISABLED);
    CHECK_REASON("PAPI_DISABLE_COMPONENTS");
}

TEST_MAIN(CASE(calls_before_init_and_after_shutdown), CASE(wild_and_stale_handles), CASE(null_pointers),
          CASE(names_of_any_length_and_shape), CASE(failures_are_printed_only_on_request),
          CASE(the_program_may_ask_to_be_ended), CASE(components_can_be_asked_about_and_turned_off_before_init))
