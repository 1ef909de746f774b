/* Programs that were built against other versions of PAPI. */
#include <stddef.h>
#include <string.h>

#include "support/scenes.h"

#define VERSION(minor) PAPI_VERSION_NUMBER(7, minor, 0, 0)

/* As PAPI 7.0's header has them. */
enum { OLD_ENUM_BR = 6, OLD_ENUM_UMASKS = 15, OLD_BIT_BR = 64, OLD_EVENT_INFO_SIZE = 6680, OLD_NUM_MPX_CNTRS = 1552 };

static int count_presets(void)
{
    int count = 1;

    for (int code = PAPI_PRESET_MASK; PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK;)
        count++;
    return count;
}

static void init_gives_the_callers_version_back(void)
{
    for (int minor = 0; minor <= 3; minor++) {
        CHECK_EQ(PAPI_library_init(VERSION(minor)), VERSION(minor));
        CHECK_EQ(PAPI_get_opt(PAPI_LIB_VERSION, NULL), VERSION(minor));
        CHECK_EQ(count_presets(), minor == 3 ? 110 : 108);
        CHECK_EQ(PAPI_library_init(VERSION(minor ^ 1)), VERSION(minor ^ 1));
        CHECK_EQ(PAPI_library_init(VERSION(minor ^ 2)), PAPI_EINVAL);
        CHECK_REASON("structures differ");
        PAPI_shutdown();
    }
}

static void other_versions_are_refused(void)
{
    static const int others[] = {0, -1, PAPI_VERSION_NUMBER(6, 0, 0, 0), VERSION(4), VERSION(2) + 0x100};

    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        CHECK_EQ(PAPI_library_init(others[i]), PAPI_EINVAL);
        CHECK_REASON("7.0 to 7.3");
        CHECK_EQ(PAPI_is_initialized(), PAPI_NOT_INITED);
    }
}

static void an_old_caller_gets_its_own_layouts_and_numbers(void)
{
    static PAPI_event_info_t info;
    const unsigned char *bytes = (const unsigned char *)&info;
    int code = PAPI_TOT_INS, limit;

    /* A call that initialises the library for itself leaves the choice open. */
    PAPI_ipc(&(float){0}, &(float){0}, &(long long){0}, &(float){0});
    CHECK_EQ(PAPI_library_init(VERSION(0)), VERSION(0));
    CHECK_OK(PAPI_enum_event(&code, OLD_ENUM_BR));
    CHECK_EQ(code, PAPI_BR_INS);
    memset(&info, 0xaa, sizeof info);
    CHECK_OK(PAPI_get_event_info(code, &info));
    CHECK(info.event_type & OLD_BIT_BR);
    CHECK(bytes[OLD_EVENT_INFO_SIZE - 1] == 0 && bytes[OLD_EVENT_INFO_SIZE] == 0xaa);
    need_kernel(CAN_COUNT_SOFTWARE);
    CHECK_OK(PAPI_event_name_to_code("perf::PERF_COUNT_HW_CACHE_L1D", &code));
    CHECK_OK(PAPI_enum_event(&code, OLD_ENUM_UMASKS));
    memcpy(&limit, (const char *)PAPI_get_component_info(0) + OLD_NUM_MPX_CNTRS, sizeof limit);
    CHECK_EQ(limit, PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL));
}

TEST_MAIN(CASE(init_gives_the_callers_version_back), CASE(other_versions_are_refused),
          CASE(an_old_caller_gets_its_own_layouts_and_numbers))
