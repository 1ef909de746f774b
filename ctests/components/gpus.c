/* nvml and rocm_smi against stand-ins for the vendors' libraries. STAND_INS names a folder of others. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "components/readings.h"

#define H100 "nvml:::NVIDIA_H100_80GB_HBM3:device_0:"
#define NVML "libnvidia-ml.so.1"

struct expected {
    const char *name;
    long long value;
};

static char library_path[PATH_MAX];

static const char *stand_in(const char *name)
{
    const char *folder = getenv("STAND_INS"), *build = getenv("TALLY_BUILD");

    if (folder)
        snprintf(library_path, sizeof library_path, "%s/%s", folder, name);
    else
        snprintf(library_path, sizeof library_path, "%s/obj/ctests/components/%s", build ? build : ".", name);
    return library_path;
}

static void use_nvml(void)
{
    setenv("PAPI_NVML_MAIN", stand_in(NVML), 1);
}

static void use_rocm(const char *folder, const char *library)
{
    setenv("PAPI_NVML_MAIN", "/no/such/library", 1);
    setenv("PAPI_ROCMSMI_ROOT", stand_in(folder), 1);
    stand_in(library);
}

static void *variable(const char *name)
{
    void *address = dlsym(dlopen(library_path, RTLD_NOW), name);

    CHECK(address);
    return address;
}

static void check_levels(const char *prefix, const struct expected *levels)
{
    char name[PAPI_HUGE_STR_LEN];

    for (; levels->name; levels++) {
        snprintf(name, sizeof name, "%s%s", prefix, levels->name);
        check_equal(__FILE__, __LINE__, name, value_of(started(name)), levels->value);
        CHECK_EQ(description_of(name).kind, PAPIX_KIND_LEVEL);
    }
}

static void nvml_reads_each_level_from_its_own_place(void)
{
    use_nvml();
    check_levels(H100, (const struct expected[]){{"power", 70000},
                                                 {"gpu_inst_power", 71000},
                                                 {"gpu_memory_avg_power", 9000},
                                                 {"power_management_limit", 700000},
                                                 {"power_management_limit_constraint_min", 200000},
                                                 {"power_management_limit_constraint_max", 800000},
                                                 {"graphics_clock", 1100},
                                                 {"sm_clock", 1200},
                                                 {"memory_max_clock", 2600},
                                                 {"total_memory", 80LL << 30},
                                                 {"unallocated_memory", 50LL << 30},
                                                 {"allocated_memory", 30LL << 30},
                                                 {"gpu_utilization", 93},
                                                 {"memory_utilization", 41},
                                                 {"temperature", 55},
                                                 {"pstate", 2},
                                                 {"total_ecc_errors", 30},
                                                 {"l1_single_ecc_errors", 10},
                                                 {"1l_double_ecc_errors", 20},
                                                 {"regfile_double_ecc_errors", 3},
                                                 {0}});
    CHECK_EQ(value_of(started("nvml:::device_1:power")), 70000);
}

static void nvml_offers_only_what_each_gpu_answers(void)
{
    use_nvml();
    CHECK_EQ(times_listed("nvml", "fan_speed"), 0);
    CHECK_EQ(times_listed("nvml", "total_ecc_errors"), 1);
    CHECK_EQ(refusal_of("nvml:::Tesla_K80:device_1:pstate"), PAPI_ENOEVNT);
    CHECK_CONTAINS(info_of_component("nvml")->partially_disabled_reason, "refuses GPU 2");
    CHECK_EQ(info_of_component("nvml")->disabled, PAPI_OK);
}

static void nvml_energy_is_a_total_until_the_gpu_is_lost(void)
{
    use_nvml();
    int set = started(H100 "total_energy_consumption"), portable = started("energy:::gpu");
    *(unsigned long long *)variable("energy") += 250;
    CHECK(value_of(set) == 250 && value_of(portable) == 250000000);
    *(int *)variable("gpus_are_lost") = 1;
    check_read_fails(portable, "nvidia-smi");
    CHECK_EQ(PAPI_read(set, &(long long){0}), PAPI_ECLOST);
    PAPI_shutdown();
    CHECK_EQ(*(int *)variable("users"), 0);
}

static void nvml_is_off_with_the_reason(void)
{
    setenv("PAPI_NVML_MAIN", "/no/such/library", 1);
    check_refused(H100 "power", PAPIX_CAUSE_NO_DEVICE, "PAPI_NVML_MAIN");
    PAPI_shutdown();
    use_nvml();
    *(int *)variable("init_error") = 9;
    check_refused(H100 "power", PAPIX_CAUSE_NO_DEVICE, "error 9");
    CHECK_CONTAINS(info_of_component("nvml")->disabled_reason, "nvidia-smi");
}

static void a_vendors_library_is_loaded_only_for_its_own_events(void)
{
    use_nvml();
    init_library();
    for (int i = 0; i < PAPI_num_components(); i++)
        CHECK(PAPI_get_component_info(i) && PAPI_num_cmp_hwctrs(i) >= 0);
    CHECK_EQ(info_of_component("nvml")->disabled, PAPI_EDELAY_INIT);
    CHECK_EQ(refusal_of("NO_SUCH_EVENT"), PAPI_ENOEVNT);
    PAPI_query_named_event("energy:::package");
    CHECK(!dlopen(library_path, RTLD_NOW | RTLD_NOLOAD));
    CHECK_OK(PAPI_query_named_event("NVIDIA_H100_80GB_HBM3:device_0:power"));
    CHECK(dlopen(library_path, RTLD_NOW | RTLD_NOLOAD));
}

static void rocm_reads_each_level_from_its_own_place(void)
{
    use_rocm(".", "lib/librocm_smi64.so");
    CHECK_EQ(times_listed("rocm_smi", "pci_throughput_sent"), 1);
    CHECK_EQ(*(int *)variable("seconds_slept"), 0);
    check_levels("rocm_smi:::", (const struct expected[]){{"NUMDevices", 2},
                                                          {"power_average:device=1:sensor=0", 90000000},
                                                          {"power_cap:device=0:sensor=0", 500000000},
                                                          {"power_cap_range_min:device=0:sensor=0", 1},
                                                          {"power_cap_range_max:device=0:sensor=0", 560000000},
                                                          {"busy_percent:device=0", 88},
                                                          {"memory_busy_percent:device=0", 33},
                                                          {"mem_usage_VRAM:device=0", 6LL << 32},
                                                          {"mem_total_GTT:device=0", 7},
                                                          {"pci_throughput_received:device=0", 12},
                                                          {"temp_current:device=0:sensor=2", 42000},
                                                          {"temp_critical:device=1:sensor=1", 100000},
                                                          {"fan_rpms:device=0:sensor=0", 1500},
                                                          {"gpu_clk_freq_System:device=0:current", 1700000000},
                                                          {"gpu_clk_freq_Memory:device=0:current", 800000000},
                                                          {0}});
    CHECK_EQ(refusal_of("rocm_smi:::temp_current:device=0:sensor=0"), PAPI_ENOEVNT);
    CHECK_EQ(refusal_of("rocm_smi:::current_socket_power:device=0"), PAPI_ENOEVNT);
}

static void rocm_6_has_another_layout(void)
{
    use_rocm("6", "6/lib/librocm_smi64.so");
    check_levels("", (const struct expected[]){{"current_socket_power:device=1", 91000000},
                                               {"gpu_clk_freq_System:device=0:current", 1700000000},
                                               {0}});
}

static void rocm_energy_is_scaled_and_summed(void)
{
    use_rocm(".", "lib/librocm_smi64.so");
    int set = started("rocm_smi:::energy_count:device=1"), portable = started("energy:::gpu");
    *(unsigned long long *)variable("energy") += 400;
    CHECK(value_of(set) == 6100 && value_of(portable) == 12200000);
    *(int *)variable("gpus_are_lost") = 1;
    check_read_fails(set, "rocm-smi");
    PAPI_shutdown();
    CHECK_EQ(*(int *)variable("users"), 0);
    setenv("PAPI_ROCMSMI_ROOT", "/no/such/folder", 1);
    check_refused("rocm_smi:::NUMDevices", PAPIX_CAUSE_NO_DEVICE, "PAPI_ROCMSMI_ROOT");
}

TEST_MAIN(CASE(nvml_reads_each_level_from_its_own_place), CASE(nvml_offers_only_what_each_gpu_answers),
          CASE(nvml_energy_is_a_total_until_the_gpu_is_lost), CASE(nvml_is_off_with_the_reason),
          CASE(a_vendors_library_is_loaded_only_for_its_own_events), CASE(rocm_reads_each_level_from_its_own_place),
          CASE(rocm_6_has_another_layout), CASE(rocm_energy_is_scaled_and_summed))
