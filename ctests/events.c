/* Names, codes, descriptions and walks. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/scenes.h"

enum { MOST_EVENTS = 20000 };

static PAPI_event_info_t info;

static void a_name_comes_back_as_it_was_written(void)
{
    static const char *const names[] = {"perf::task-clock",    "TASK-CLOCK", "perf::PAGE-FAULTS:u",
                                        "software/config=2/u", "r1c0:k",     "PAPI_L1_DCM"};
    char back[PAPI_MAX_STR_LEN];

    need_event(FAULTS);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        CHECK_OK(PAPI_event_code_to_name(code_of(names[i]), back));
        CHECK_EQ(strcmp(back, names[i]), 0);
        CHECK_EQ(PAPI_COMPONENT_INDEX(code_of(names[i])), 0);
    }
    CHECK_EQ(code_of("perf_event:::perf::FAULTS"), code_of("perf::FAULTS"));
    CHECK_EQ(code_of("papi_tot_ins"), PAPI_TOT_INS);
    CHECK(IS_NATIVE(code_of(FAULTS)) && IS_PRESET(PAPI_TOT_INS) && !IS_USER_DEFINED(PAPI_TOT_INS));
}

static void a_long_name_is_cut_and_says_so(void)
{
    char name[300] = FAULTS, back[PAPI_MAX_STR_LEN + 1];

    need_event(FAULTS);
    for (size_t at = strlen(name); at < 200; at += 2)
        memcpy(name + at, ":u", 3);
    back[PAPI_MAX_STR_LEN] = 'x';
    CHECK_EQ(PAPI_event_code_to_name(code_of(name), back), PAPI_EBUF);
    CHECK(strlen(back) == PAPI_MAX_STR_LEN - 1 && back[PAPI_MAX_STR_LEN] == 'x');
    CHECK_OK(PAPI_get_event_info(code_of(name), &info));
    CHECK_EQ(strcmp(info.symbol, name), 0);
}

static int walk(int *codes, bool with_lookups)
{
    int code = PAPI_NATIVE_MASK, count = 0, status = PAPI_enum_event(&code, PAPI_ENUM_FIRST);

    for (; status == PAPI_OK; status = PAPI_enum_event(&code, PAPI_ENUM_EVENTS)) {
        CHECK(count < MOST_EVENTS);
        codes[count++] = code;
        CHECK_OK(PAPI_get_event_info(code, &info));
        if (with_lookups) {
            CHECK_EQ(code_of(info.symbol), code);
            PAPI_query_event(code);
            code_of("perf::FAULTS");
        }
    }
    CHECK_EQ(status, PAPI_ENOEVNT);
    return count;
}

static void the_walk_lists_each_event_once(void)
{
    static int disturbed[MOST_EVENTS], plain[MOST_EVENTS];

    need_event(FAULTS);
    /* Aliases, named before the walk reaches them. */
    code_of("perf::CYCLES");
    code_of("perf::CS");
    int count = walk(disturbed, true);
    CHECK_EQ(count, PAPI_get_component_info(0)->num_native_events);
    CHECK(count > 60);
    CHECK_EQ(walk(plain, false), count);
    for (int i = 0; i < count; i++) {
        CHECK_EQ(plain[i], disturbed[i]);
        for (int k = 0; k < i; k++)
            CHECK(plain[k] != plain[i]);
    }
}

static void walks_unit_masks(void)
{
    int masks = 0;

    need_event(FAULTS);
    for (int code = code_of("perf::PERF_COUNT_HW_CACHE_L1D"); PAPI_enum_event(&code, PAPI_NTV_ENUM_UMASKS) == PAPI_OK;
         masks++) {
        CHECK_OK(PAPI_get_event_info(code, &info));
        CHECK_CONTAINS(info.symbol, "perf::PERF_COUNT_HW_CACHE_L1D:");
        CHECK_CONTAINS(info.long_descr, "masks:");
    }
    CHECK_EQ(masks, 5);
}

static void listing_query_and_add_agree(void)
{
    int set = PAPI_NULL, listed = PAPI_PRESET_MASK, available = 0;

    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    for (int code = PAPI_L1_DCM; code < PAPI_END; code++) {
        int status = PAPI_query_event(code);

        CHECK(status == PAPI_OK || !strstr(PAPIX_last_error(), "there is no event"));
        CHECK_EQ(PAPI_add_event(set, code), status);
        CHECK_OK(PAPI_cleanup_eventset(set));
        CHECK_OK(PAPI_get_event_info(code, &info));
        CHECK_EQ(info.count > 0, status == PAPI_OK);
        available += status == PAPI_OK;
        if (status == PAPI_OK && code != PAPI_L1_DCM) {
            CHECK_OK(PAPI_enum_event(&listed, PAPI_PRESET_ENUM_AVAIL));
            CHECK_EQ(listed, code);
        }
    }
    CHECK_EQ(PAPI_enum_event(&listed, PAPI_PRESET_ENUM_AVAIL), PAPI_ENOEVNT);
    CHECK_EQ(PAPI_get_component_info(0)->num_preset_events, available);
}

static void walks_presets_by_category(void)
{
    int count = 1, code = PAPI_PRESET_MASK;

    init_library();
    CHECK_OK(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
    while (PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK)
        count++;
    CHECK_EQ(count, 108);
    code = PAPI_TOT_INS;
    CHECK_OK(PAPI_enum_event(&code, PAPI_PRESET_ENUM_BR));
    CHECK_EQ(code, PAPI_BR_INS);
}

static void a_typing_error_gets_the_nearest_name(void)
{
    static const char *const cases[][2] = {
        {"PAPI_TOT_CYK", "did you mean PAPI_TOT_CYC"},  {"TOT_INS", "PAPI_TOT_INS"},
        {"perf::PAGE_FAULT", "perf::PAGE-FAULTS"},      {"perf::PERF_COUNT_HW_CACHE_L1D:REED", "did you mean READ"},
        {"sofware/config=2/", "did you mean software"}, {"nonesuch:::X", "no component 'nonesuch'"},
    };

    need_event(FAULTS);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CHECK_EQ(PAPI_query_named_event(cases[i][0]), PAPI_ENOEVNT);
        CHECK_REASON(cases[i][1]);
    }
}

static bool cpu_flags_name_a_hypervisor(void)
{
    char text[8192] = "";
    FILE *file = fopen("/proc/cpuinfo", "r");

    CHECK(file && fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    return strstr(text, " hypervisor") != NULL;
}

static void a_preset_without_a_pmu_names_the_hypervisor(void)
{
    need_event(FAULTS);
    if (kernel_can(CAN_OPEN_HARDWARE) || !cpu_flags_name_a_hypervisor())
        skip("this is no virtual machine without a PMU");
    CHECK_EQ(PAPI_query_event(PAPI_TOT_CYC), PAPI_ENOEVNT);
    CHECK_REASON("virtual machine with no PMU");
    CHECK_REASON("papi_doctor");
    CHECK_EQ(PAPI_num_hwctrs(), 0);
    CHECK_CONTAINS(PAPI_get_component_info(0)->partially_disabled_reason, "no PMU");
}

TEST_MAIN(CASE(a_name_comes_back_as_it_was_written), CASE(a_long_name_is_cut_and_says_so),
          CASE(the_walk_lists_each_event_once), CASE(walks_unit_masks), CASE(listing_query_and_add_agree),
          CASE(walks_presets_by_category), CASE(a_typing_error_gets_the_nearest_name),
          CASE(a_preset_without_a_pmu_names_the_hypervisor))
