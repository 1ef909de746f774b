/* The table's rows through the whole library, on scripted machines. */
#include <stdio.h>
#include <string.h>

#include "sim/kernel/sim.h"
#include "support/fixtures.h"
#include "table/cpu_rows.h"

static void become(int model)
{
    char cpuinfo[256];

    snprintf(cpuinfo, sizeof cpuinfo, "processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: %d\n",
             model);
    sim_write(cpuinfo, "/proc/cpuinfo");
}

/* Each preset that both kinds of core define can be added alone. With one kind, it is that kind's own row. */
static void check_presets(const char *first_kind, const char *second_kind)
{
    struct cpu_rows first, second;
    int set = PAPI_NULL;

    cpu_rows_load(&first, first_kind, NULL);
    cpu_rows_load(&second, second_kind, NULL);
    CHECK(first.preset_count > 0 && second.preset_count > 0);
    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    for (int preset = 0; preset < PAPI_END_idx; preset++) {
        static PAPI_event_info_t info;

        if (!first.of_preset[preset] || !second.of_preset[preset])
            continue;
        if (PAPI_add_event(set, preset | PAPI_PRESET_MASK) != PAPI_OK)
            check_failed(__FILE__, __LINE__, "%s cannot count on %s", presets[preset].name, first_kind);
        CHECK_OK(PAPI_get_event_info(preset | PAPI_PRESET_MASK, &info));
        if (strcmp(first_kind, second_kind) == 0)
            CHECK_CONTAINS(info.note, first.of_preset[preset]->note);
        CHECK_OK(PAPI_cleanup_eventset(set));
    }
    PAPI_shutdown();
    definitions_free(&first.loaded);
    definitions_free(&second.loaded);
}

static void check_model(int model, const char *cpu)
{
    become(model);
    check_presets(cpu, cpu);
}

static void check_machine(const char *machine, const char *cpu)
{
#ifndef __x86_64__
    skip("these rows name events that only an x86 build of libpfm4 has");
#endif
    sim_boot(machine);
    check_presets(cpu, cpu);
}

static void westmere_has_its_presets(void)
{
    check_machine("westmere-ex", "wsm_dp");
}

static void skylake_has_its_presets(void)
{
    check_machine("server", "skx");
}

static void ice_lake_has_its_presets(void)
{
    check_machine("ice-lake", "icx");
}

static void models_unknown_to_libpfm4_have_their_presets(void)
{
    sim_boot("unknown-cpu");
    check_model(0xcf, "emr");
    check_model(0xae, "gnr");
    check_model(0xaf, "srf");
    check_model(0xbe, "adl_n");
    check_model(0xdd, "cwf");
    check_model(0x57, "knl");
    check_model(0xfe, "intel_arch");
}

static void hybrids_have_the_presets_of_both_kinds(void)
{
    sim_boot("alder-lake");
    check_presets("adl_glc", "adl_grt");
    become(0xaa);
    check_presets("mtl_rwc", "mtl_cmt");
    become(0xcc);
    check_presets("ptl_cgc", "ptl_dkt");
}

static long long count_of(const char *preset)
{
    int set = SET_OF(preset);
    long long value;

    CHECK_OK(PAPI_start(set));
    sim_work(1000);
    CHECK_OK(PAPI_stop(set, &value));
    return value;
}

static void a_preset_made_of_presets_counts_once_on_a_hybrid(void)
{
    sim_boot("alder-lake");
    sim_set_rate(0x81d0, 300);
    sim_set_rate(0x82d0, 40);
    CHECK_EQ(count_of("PAPI_LST_INS"), 340);
    sim.cpu = 8;
    CHECK_EQ(count_of("PAPI_LST_INS"), 340);
}

/* Lion Cove's conditional branches need bit 40, which a kernel without the second unit mask would drop. */
static void a_row_that_the_kernel_would_truncate_is_refused(void)
{
    sim_boot("alder-lake");
    become(0xbd);
    init_library();
    CHECK_OK(PAPI_query_event(PAPI_BR_NTK));
    CHECK(PAPI_query_event(PAPI_BR_CN) != PAPI_OK);
}

TEST_MAIN(CASE(westmere_has_its_presets), CASE(skylake_has_its_presets), CASE(ice_lake_has_its_presets),
          CASE(models_unknown_to_libpfm4_have_their_presets), CASE(hybrids_have_the_presets_of_both_kinds),
          CASE(a_preset_made_of_presets_counts_once_on_a_hybrid), CASE(a_row_that_the_kernel_would_truncate_is_refused))
