#include <string.h>

#include "definitions/presets.h"
#include "support/check.h"

static void names_are_in_the_order_of_their_codes(void)
{
    CHECK_EQ(preset_index("PAPI_L1_DCM"), PAPI_L1_DCM_idx);
    CHECK_EQ(preset_index("PAPI_TOT_INS"), PAPI_TOT_INS_idx);
    CHECK_EQ(preset_index("PAPI_TOT_CYC"), PAPI_TOT_CYC_idx);
    CHECK_EQ(preset_index("PAPI_REF_CYC"), PAPI_REF_CYC_idx);
    CHECK_EQ(preset_index("PAPI_HP_OPS"), PAPI_END_idx);
    CHECK_EQ(preset_index("PAPI_VEC_HP"), PAPI_END_idx + 1);
}

static void each_is_found_and_described(void)
{
    for (int i = 0; i < PRESET_COUNT; i++) {
        CHECK_EQ(preset_index(presets[i].name), i);
        CHECK_RANGE(strlen(presets[i].short_description), 1, PAPI_MIN_STR_LEN - 1);
        CHECK_RANGE(strlen(presets[i].long_description), 1, PAPI_HUGE_STR_LEN - 1);
        CHECK(presets[i].categories != 0);
    }
}

static void letter_case_is_ignored(void)
{
    CHECK_EQ(preset_index("papi_tot_ins"), PAPI_TOT_INS_idx);
    CHECK_EQ(preset_index("Papi_L1_dcm"), PAPI_L1_DCM_idx);
}

static void near_names_are_not_presets(void)
{
    const char *const names[] = {"", "PAPI", "PAPI_", "PAPI_TOT_IN", "PAPI_TOT_INSS", "PAPI_BR_CN ", "XAPI_TOT_INS"};

    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        CHECK_EQ(preset_index(names[i]), -1);
}

TEST_MAIN(CASE(names_are_in_the_order_of_their_codes), CASE(each_is_found_and_described), CASE(letter_case_is_ignored),
          CASE(near_names_are_not_presets))
