/* What the perf components say that an event is, and the kernel events that they give for it. */
#include <string.h>

#include "sim/support/measure.h"

static PAPIX_description_t description_of(const char *name)
{
    PAPIX_description_t description = {.size = sizeof description};

    init_library();
    CHECK_OK(PAPIX_describe_event(code_of(name), &description));
    return description;
}

static PAPIX_encoding_t encodings[4] = {{.size = sizeof *encodings}};

static int encode(const char *name, int domain)
{
    init_library();
    return PAPIX_encode_event(code_of(name), domain, encodings, 4);
}

static struct perf_event_attr attr_at(int index)
{
    struct perf_event_attr attr;

    memcpy(&attr, encodings[index].attr, sizeof attr);
    return attr;
}

static void an_event_is_tied_by_its_cpu_or_its_kind_of_core(void)
{
    sim_boot("alder-lake");
    CHECK(!description_of("PAPI_L1_DCM").is_tied && !description_of("instructions").is_tied);
    CHECK(description_of("cpu_atom/instructions/").is_tied);
    CHECK_EQ(description_of("cpu_atom/instructions/").cpu, -1);
    CHECK(description_of(FAULTS ":cpu=3").is_tied);
    CHECK_EQ(description_of(FAULTS ":cpu=3").cpu, 3);
    CHECK_EQ(description_of(FAULTS).scope, PAPIX_SCOPE_THREAD);
    CHECK_EQ(strcmp(description_of("perf::TASK-CLOCK").unit, "ns"), 0);
}

static void an_uncore_event_is_its_sockets_or_its_units(void)
{
    sim_boot("zen3");
    if (PAPI_get_component_index("perf_event_uncore") < 0)
        skip("the component was not built");
    sim_add_uncore("amd_df");
    sim_write("0,4,8,12", SIM_PMUS "/amd_l3/cpumask");
    sim_write("event=1", SIM_PMUS "/amd_df/events/depth");
    sim_write("1", SIM_PMUS "/amd_df/events/depth.snapshot");
    CHECK_EQ(description_of("amd_df/event=7/").scope, PAPIX_SCOPE_SOCKET);
    CHECK_EQ(description_of("amd_df/depth/").kind, PAPIX_KIND_LEVEL);
    CHECK_EQ(description_of("amd_l3/event=4/").scope, PAPIX_SCOPE_DEVICE);
    CHECK_EQ(description_of("amd_l3/event=4/:cpu=5").cpu, 5);
}

static void each_kind_of_core_has_its_encoding(void)
{
    sim_boot("alder-lake");
    sim_grant_perfmon();
    CHECK_EQ(encode("cpu_core/instructions/", 0), 1);
    CHECK(attr_at(0).exclude_kernel && attr_at(0).size == sizeof(struct perf_event_attr));
    CHECK_EQ(encode("r00c0", PAPI_DOM_KERNEL), 2);
    CHECK(attr_at(1).type == 8 && attr_at(1).config == 0xc0 && attr_at(1).exclude_user);
    CHECK(strcmp(encodings[0].cpus, "0-7") == 0 && strcmp(encodings[1].cpus, "8-15") == 0);
    CHECK_EQ(encode("r00c0:cpu=9", 0), 1);
    CHECK(attr_at(0).type == 8 && strcmp(encodings[0].cpus, "9") == 0);
    CHECK_EQ(encode(FAULTS, 0), 1);
    CHECK_EQ(encodings[0].cpus[0], '\0');
}

static void an_event_that_cannot_count_has_no_encoding(void)
{
    sim_boot("vmware-amd");
    CHECK_EQ(encode("r00c0", 0), PAPI_ENOEVNT);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_NO_PMU);
    CHECK_EQ(encode(FAULTS ":k", 0), PAPI_EPERM);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_PARANOID);
}

TEST_MAIN(CASE(an_event_is_tied_by_its_cpu_or_its_kind_of_core), CASE(an_uncore_event_is_its_sockets_or_its_units),
          CASE(each_kind_of_core_has_its_encoding), CASE(an_event_that_cannot_count_has_no_encoding))
