/* The table's checker finds each kind of fault. */
#include <stdio.h>
#include <string.h>

#include "support/check.h"
#include "table/faults.h"

/* The faults so far, with those of these lines on a CPU with four counters. */
static const char *faults_in(const char *cpu, const char *lines)
{
    struct cpu_rows rows;
    char text[1024];

    snprintf(text, sizeof text, "CPU,%s\n%s", cpu, lines);
    cpu_rows_load(&rows, cpu, text);
    check_structure(&rows, 4);
    check_names(&rows);
    check_raw_codes(&rows);
    definitions_free(&rows.loaded);
    return faults_found();
}

static void a_bad_line(void)
{
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_TOT_INS,DERIVED_INFIX,N0+,rc0"), "text:2: PAPI_TOT_INS on skx");
    CHECK_CONTAINS(faults_in("skx", "EVENT,MINE,NOT_DERIVED,rc0"), "MINE on skx: it is not a preset");
}

static void a_name_that_this_cpu_lacks(void)
{
    static const char row[] = "PRESET,PAPI_BR_TKN,NOT_DERIVED,BR_INST_RETIRED:COND_TAKEN";

    need_libpfm4_for("skx");
    CHECK_EQ(strlen(faults_in("icx", row)), 0);
    CHECK_CONTAINS(faults_in("skx", row), "libpfm4 cannot encode BR_INST_RETIRED:COND_TAKEN");
}

static void a_name_on_a_cpu_matched_by_model(void)
{
    CHECK_CONTAINS(faults_in("amd64_fam19h_zen4", "PRESET,PAPI_TOT_INS,NOT_DERIVED,RETIRED_INSTRUCTIONS"),
                   "must be raw");
}

static void an_undefined_preset_as_a_term(void)
{
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_L1_TCM,DERIVED_ADD,r151,PAPI_L1_ICM"), "PAPI_L1_ICM is not defined");
}

static void a_malformed_raw_code(void)
{
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_TOT_INS,NOT_DERIVED,rc0g"), "rc0g is malformed");
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_TOT_INS,NOT_DERIVED,r5300c0"), "r5300c0 is malformed");
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_TOT_INS,NOT_DERIVED,r1000000c7"), "r1000000c7 is malformed");
    CHECK_CONTAINS(faults_in("arm_n1", "PRESET,PAPI_TOT_INS,NOT_DERIVED,r10008"), "r10008 is malformed");
}

static void an_intel_code_that_is_not_its_name(void)
{
    need_libpfm4_for("spr");
    CHECK_CONTAINS(faults_in("spr", "PRESET,PAPI_LST_INS,DERIVED_ADD,r81d0,r83d0,"
                                    "NOTE,\"MEM_INST_RETIRED.ALL_LOADS, .ALL_STORES. Words\""),
                   "MEM_INST_RETIRED:ALL_STORES as r82d0, not r83d0");
}

static void an_arm_code_that_is_not_its_name(void)
{
    need_libpfm4_for("arm_n1");
    CHECK_CONTAINS(faults_in("arm_n1", "PRESET,PAPI_TOT_INS,NOT_DERIVED,r9,NOTE,INST_RETIRED"), "as r8, not r9");
}

static void a_cycle(void)
{
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_BR_TKN,DERIVED_SUB,r1c4,PAPI_BR_NTK\n"
                                    "PRESET,PAPI_BR_NTK,DERIVED_SUB,r1c4,PAPI_BR_TKN"),
                   "PAPI_BR_NTK on skx: its terms form a cycle");
}

static void duplicates(void)
{
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_TOT_INS,NOT_DERIVED,rc0\nCPU,skl\nCPU,skx\n"
                                    "PRESET,PAPI_TOT_INS,NOT_DERIVED,r1c0"),
                   "text:5: PAPI_TOT_INS on skx: it duplicates line 2");
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_LST_INS,DERIVED_ADD,r81d0,r81d0"), "r81d0 stands twice");
}

static void a_row_that_needs_too_many_counters(void)
{
    const char *found = faults_in("skx", "PRESET,PAPI_L2_DCA,DERIVED_ADD,r124,r224,r424\n"
                                         "PRESET,PAPI_L2_TCA,DERIVED_ADD,PAPI_L2_DCA,r424,r824");

    CHECK_EQ(strlen(found), 0);
    CHECK_CONTAINS(faults_in("skx", "PRESET,PAPI_L2_DCA,DERIVED_ADD,r124,r224,r424\n"
                                    "PRESET,PAPI_L2_TCA,DERIVED_ADD,PAPI_L2_DCA,r824,r1024"),
                   "PAPI_L2_TCA on skx: it needs 5 counters of 4");
    CHECK_CONTAINS(faults_in("amd64_fam19h_zen3", "PRESET,PAPI_FP_OPS,DERIVED_ADD,r103,r203,r403"),
                   "it needs 6 counters of 4");
}

TEST_MAIN(CASE(a_bad_line), CASE(a_name_that_this_cpu_lacks), CASE(a_name_on_a_cpu_matched_by_model),
          CASE(an_undefined_preset_as_a_term), CASE(a_malformed_raw_code), CASE(an_intel_code_that_is_not_its_name),
          CASE(an_arm_code_that_is_not_its_name), CASE(a_cycle), CASE(duplicates),
          CASE(a_row_that_needs_too_many_counters))
