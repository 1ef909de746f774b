/* Events spelt as perf spells them, from a PMU's events and format folders. */
#include <stdlib.h>
#include <string.h>

#include "sim/support/measure.h"

#define CPU SIM_PMUS "/cpu"

static const struct perf_event_attr *encoding_of(const char *name)
{
    PAPI_shutdown();
    FILLED_SET(name);
    CHECK_EQ(sim.descriptors, 1);
    return sim_open_event(0);
}

static void an_unknown_cpu_counts_on_its_first_day(void)
{
    static const char *const spellings[] = {"PAPI_TOT_INS",
                                            "cpu/instructions/",
                                            "cpu/event=0xc0/",
                                            "cpu/event=192/",
                                            "cpu/rc0/",
                                            "r00c0",
                                            "perf_event:::cpu/instructions/"};

    sim_boot("unknown-cpu");
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        CHECK_EQ(measure_event(spellings[i]), MILLION);
}

static void terms_fill_their_bits(void)
{
    sim_boot("unknown-cpu");
    sim_write("config1:1,6-10,44", CPU "/format/split");
    sim_write("config2:0-63", CPU "/format/whole");
    sim_write("event=0xa3,umask=0x4,inv,cmask=4", CPU "/events/stalls");
    CHECK_EQ(encoding_of("cpu/event=0x24,umask=0x3f,edge,cmask=2/")->config, 0x02043f24);
    CHECK_EQ(encoding_of("cpu/stalls/")->config, 0x048004a3);
    CHECK_EQ(encoding_of("cpu/stalls,cmask=8/")->config, 0x088004a3);
    CHECK_EQ(encoding_of("cpu/event=1,split=0x43/")->config1, 1ULL << 44 | 1 << 6 | 1 << 1);
    CHECK(encoding_of("cpu/event=1,whole=0xffffffffffffffff/")->config2 == UINT64_MAX);
    CHECK_EQ(encoding_of("cpu/config=0x1234/")->config, 0x1234);
}

static void the_type_is_read_from_sysfs(void)
{
    sim_boot("alder-lake");
    CHECK_EQ(encoding_of("cpu_atom/event=0x24/")->type, 8);
}

static void modifiers_apply_to_every_spelling(void)
{
    sim_boot("unknown-cpu");
    sim_grant_perfmon();
    CHECK_EQ(measure_event("cpu/instructions/k"), MILLION / 2);
    CHECK_EQ(measure_event("cpu/instructions/:k"), MILLION / 2);
    CHECK_EQ(measure_event("cpu/event=0xc0/uk"), MILLION * 3 / 2);
    CHECK_EQ(measure_event("r00c0:u=1:k=1"), MILLION * 3 / 2);
    CHECK_EQ(measure_event("r00c0:cpu=0"), MILLION);
}

static void bad_names_are_refused_with_the_bad_part(void)
{
    static const char *const names[][2] = {
        {"cpu/event=0x100/", "event"},
        {"cpu/event=-1/", "-1"},
        {"cpu/event=zz/", "zz"},
        {"cpu/event=/", "event"},
        {"cpu/event=0x1ffffffffffffffff/", "event"},
        {"cpu/colour=1/", "colour"},
        {"cpu//", "cpu"},
        {"cpu/instructions", "cpu"},
        {"gpu/instructions/", "gpu"},
        {"cpu/../", ".."},
        {"cpu/instructions/z", "z"},
        {"r1ffffffffffffffff", "r1fff"},
        {"r00c0:cpu=4", "4"},
        {"r00c0:cpu=-2", "-2"},
        {"r00c0:u=0", "r00c0"},
    };

    sim_boot("unknown-cpu");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        refusal_of(names[i][0]);
        CHECK_REASON(names[i][1]);
    }
}

static void a_broken_sysfs_file_is_refused(void)
{
    static const char *const formats[] = {"config:7-0", "config:0-64", "config9:0-7", "config:", "config", ""};

    sim_boot("unknown-cpu");
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        PAPI_shutdown();
        sim_write(formats[i], CPU "/format/odd");
        refusal_of("cpu/event=1,odd=1/");
    }
    sim_write("event=0x1,umask=?", CPU "/events/needs-mask");
    refusal_of("cpu/needs-mask/");
    CHECK_REASON("umask");
    sim_write("circle", CPU "/events/circle");
    refusal_of("cpu/circle/");
}

static void they_are_listed_once_without_their_notes(void)
{
    sim_boot("ice-lake");
    sim_write("2", CPU "/events/instructions.scale");
    sim_write("halves", CPU "/events/instructions.unit");
    CHECK_EQ(times_listed("perf_event", "cpu/instructions"), 1);
    CHECK_EQ(times_listed("perf_event", "cpu/topdown-"), 4);
    CHECK_EQ(strcmp(info_of("cpu/instructions/")->units, "halves"), 0);
    CHECK_EQ(measure_event("cpu/instructions/"), 2 * MILLION);
}

static void a_walk_from_a_raw_code_just_ends(void)
{
    sim_boot("server");
    init_library();
    int code = code_of("rb");

    CHECK_EQ(PAPI_enum_event(&code, PAPI_NTV_ENUM_UMASKS), PAPI_ENOEVNT);
    CHECK_EQ(PAPI_enum_event(&code, PAPI_ENUM_EVENTS), PAPI_ENOEVNT);
}

static void top_down_metrics_are_grouped_under_slots(void)
{
    sim_boot("ice-lake");
    sim_allow_user_reads();
    int set = FILLED_SET("PAPI_TOT_INS", "cpu/topdown-retiring/", "cpu/topdown-be-bound/", "cpu/slots/");
    const long long *values = measure(set);

    CHECK_EQ(values[0], MILLION);
    CHECK_EQ(values[1], PER_MILLION(SIM_TOP_DOWN_METRIC));
    CHECK_EQ(values[2], PER_MILLION(SIM_TOP_DOWN_METRIC));
    CHECK_EQ(values[3], PER_MILLION(SIM_SLOTS));
    CHECK(opened_event(PERF_TYPE_RAW, 0x400));
    CHECK_OK(PAPI_remove_named_event(set, "cpu/slots/"));
    CHECK_EQ(measure(set)[2], PER_MILLION(SIM_TOP_DOWN_METRIC));
    CHECK_EQ(sim.rdpmcs, 0);
}

static void top_down_metrics_share_slots_when_multiplexed(void)
{
    long long values[14];

    sim_boot("ice-lake");
    int set = FILLED_SET("cpu/topdown-retiring/");
    CHECK_OK(multiplex(set));
    CHECK_OK(add_raw_events(set, 12));
    CHECK_OK(PAPI_add_named_event(set, "cpu/topdown-fe-bound/"));
    CHECK_OK(PAPI_start(set));
    sim_work(400 * MILLION);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0], 399 * PER_MILLION(SIM_TOP_DOWN_METRIC), 401 * PER_MILLION(SIM_TOP_DOWN_METRIC));
    CHECK_RANGE(values[13], 399 * PER_MILLION(SIM_TOP_DOWN_METRIC), 401 * PER_MILLION(SIM_TOP_DOWN_METRIC));
}

static void libpfm4s_top_down_masks_get_intels_codes(void)
{
    sim_boot("ice-lake");
    need_libpfm4_model();
    CHECK_EQ(encoding_of("TOPDOWN:BACKEND_BOUND_SLOTS")->config, 0x2a4);
    CHECK_EQ(encoding_of("icx::topdown.br_mispredict_slots:u")->config, 0x8a4);
    CHECK_EQ(encoding_of("TOPDOWN:SLOTS")->config, 0x400);
}

static void software_events_can_stand_beside_a_forced_pmu(void)
{
    sim_boot("unknown-cpu");
    need_libpfm4_model();
    unsetenv("LIBPFM_DISABLED_PMUS");
    setenv("LIBPFM_FORCE_PMU", "skx", 1);
    setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
    CHECK_EQ(measure(FILLED_SET("INST_RETIRED:ANY_P", FAULTS))[1], PER_MILLION(SIM_FAULTS));
}

static void top_down_works_on_a_hybrid_machine(void)
{
    sim_boot("alder-lake");
    CHECK_EQ(measure(FILLED_SET("PAPI_TOT_INS", "cpu_core/topdown-retiring/"))[1], PER_MILLION(SIM_TOP_DOWN_METRIC));
}

static void a_name_is_looked_into_once(void)
{
    sim_boot("zen3");
    FILLED_SET("cpu/event=0x1a0,umask=1/");
    sim.watched = SIM_PMUS;
    CHECK_EQ(measure_event("cpu/event=0x1a0,umask=1/"), PER_MILLION(SIM_OTHER_EVENTS));
    CHECK_EQ(sim.watched_uses, 0);
}

static void tracepoints_need_only_tracefs(void)
{
    sim_boot("unknown-cpu");
    sim_grant_perfmon();
    refusal_of("perf::fruit:picked");
    CHECK_REASON("mount -t tracefs");
    sim_add_tracepoint("fruit", "picked", 4);
    sim_add_tracepoint("fruit", "dropped", 2);
    CHECK_EQ(measure_event("perf::fruit:picked"), 2000);
    CHECK_EQ(measure_event("FRUIT:DROPPED"), 1000);
    CHECK_CONTAINS(info_of("perf::fruit:picked")->long_descr, "tracepoint");
    refusal_of("perf::fruit:pickde");
    CHECK_REASON("picked");
}

TEST_MAIN(CASE(a_name_is_looked_into_once), CASE(tracepoints_need_only_tracefs),
          CASE(an_unknown_cpu_counts_on_its_first_day), CASE(terms_fill_their_bits), CASE(the_type_is_read_from_sysfs),
          CASE(modifiers_apply_to_every_spelling), CASE(bad_names_are_refused_with_the_bad_part),
          CASE(a_broken_sysfs_file_is_refused), CASE(they_are_listed_once_without_their_notes),
          CASE(a_walk_from_a_raw_code_just_ends), CASE(top_down_metrics_are_grouped_under_slots),
          CASE(top_down_metrics_share_slots_when_multiplexed), CASE(libpfm4s_top_down_masks_get_intels_codes),
          CASE(software_events_can_stand_beside_a_forced_pmu), CASE(top_down_works_on_a_hybrid_machine))
