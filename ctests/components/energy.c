/* rapl, powercap, cray_pm and the portable names, on made-up files and registers. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "components/readings.h"
#include "os/error.h"
#include "sim/kernel/sim.h"

#define ZONE "/sys/class/powercap/intel-rapl:%s/%s"
#define CRAY "/sys/cray/pm_counters/%s"
#define RANGE 262143328850LL
#define JOULE 1000000000LL

/* The linker sends the library's calls here. */
static bool only_root_reads_energy;
static uint64_t (*register_of)(int cpu, uint32_t address);
ssize_t __real_kernel_read_file(const char *path, char *text, size_t size);
int __real_msr_read(const char *path, uint32_t address, uint64_t *value);

ssize_t __wrap_kernel_read_file(const char *path, char *text, size_t size)
{
    return only_root_reads_energy && strstr(path, "/energy_uj") ? -EACCES : __real_kernel_read_file(path, text, size);
}

int __wrap_msr_read(const char *path, uint32_t address, uint64_t *value)
{
    if (!register_of)
        return fail(PAPI_EPERM, "no register");
    *value = register_of((int)strtol(path + strlen("/dev/cpu/"), NULL, 10), address);
    return PAPI_OK;
}

static void set_energy(const char *zone, long long microjoules)
{
    sim_write_number(microjoules, ZONE, zone, "energy_uj");
}

static void add_zone(const char *zone, const char *name)
{
    sim_write(name, ZONE, zone, "name");
    sim_write_number(RANGE, ZONE, zone, "max_energy_range_uj");
    sim_write("150000000", ZONE, zone, "constraint_0_max_power_uw");
    sim_write("125000000", ZONE, zone, "constraint_0_power_limit_uw");
    set_energy(zone, 5000);
}

/* The folders' numbers are not the packages'. */
static void boot_with_zones(const char *machine)
{
    sim_boot(machine);
    add_zone("0", "package-1");
    add_zone("0:0", "core");
    add_zone("0:1", "dram");
    add_zone("1", "psys");
    add_zone("2", "package-0");
    sim_write("package-0", "/sys/class/powercap/intel-rapl-mmio:0/name");
}

static void the_kernels_pmu_comes_first_and_never_wraps(void)
{
    boot_with_zones("server");
    int first = started("rapl:::PACKAGE_ENERGY:PACKAGE1"), all = started("energy:::package");
    sim_uncore_work("power", 2, 0, 1LL << 31);
    sim_uncore_work("power", 2, 1, 1000000LL << 32);
    CHECK_EQ(value_of(first), 1000000 * JOULE);
    CHECK_EQ(value_of(all), 1000000 * JOULE + JOULE / 2);
    CHECK_EQ(description_of("energy:::package").read_every_ns, 0);
    check_type("rapl:::PACKAGE_ENERGY:PACKAGE0", PAPIX_KIND_TOTAL, PAPIX_SCOPE_DEVICE, "nJ");
    check_type("energy:::package", PAPIX_KIND_TOTAL, PAPIX_SCOPE_NODE, "nJ");
    PAPI_shutdown();
    CHECK_EQ(sim.descriptors, 0);
}

static void a_user_who_may_not_open_the_pmu_reads_powercap(void)
{
    boot_with_zones("server");
    sim_write("2", SIM_PARANOID);
    int package = started("PACKAGE_ENERGY:PACKAGE1"), dram = started("energy:::dram"), node = started("energy:::node");
    int all = started("energy:::package");
    CHECK_EQ(value_of(package), 0);
    set_energy("0", 5007);
    set_energy("0:1", 5020);
    set_energy("1", 5300);
    set_energy("2", 9000);
    CHECK(value_of(package) == 7000 && value_of(dram) == 20000 && value_of(node) == 300000 && value_of(all) == 4007000);
    CHECK(real_value_of(started("rapl:::THERMAL_SPEC:PACKAGE0")) == 150);
}

static void each_refusal_gives_the_command_that_mends_it(void)
{
    boot_with_zones("server");
    sim_write("2", SIM_PARANOID);
    only_root_reads_energy = true;
    check_refused("rapl:::PACKAGE_ENERGY:PACKAGE0", PAPIX_CAUSE_FORBIDDEN, "chmod a+r /sys/class/powercap/");
    check_refused("energy:::package", PAPIX_CAUSE_FORBIDDEN, "chmod a+r");
    CHECK_EQ(refusal_of("powercap:::ENERGY_UJ:ZONE0"), PAPI_ENOEVNT);
    CHECK_REASON("chmod a+r");
    CHECK_EQ(value_of(started("powercap:::POWER_LIMIT_A_UW:ZONE0")), 125000000);
    PAPI_shutdown();
    sim_remove("/sys/class/powercap");
    check_refused("energy:::package", PAPIX_CAUSE_PARANOID, "sysctl kernel.perf_event_paranoid=0");
    PAPI_shutdown();
    sim_remove(SIM_PMUS "/power");
    check_refused("energy:::package", PAPIX_CAUSE_NO_DEVICE, "modprobe intel_rapl_msr");
    CHECK_EQ(times_listed("energy", "energy:::"), 0);
}

static void many_wraps_add_up_through_reads_and_accums(void)
{
    long long raw = 5000, sums[2] = {0};

    boot_with_zones("kvm");
    int set = started("powercap:::ENERGY_UJ:ZONE1"), portable = started("energy:::package");
    for (int i = 0; i < 50; i++) {
        set_energy("0", raw = (raw + RANGE / 3) % (RANGE + 1));
        CHECK_OK(PAPI_accum(set, &sums[0]));
        CHECK_OK(PAPI_accum(portable, &sums[1]));
    }
    CHECK(sums[0] == 50 * (RANGE / 3) && sums[1] == 1000 * sums[0]);
    CHECK_EQ(flags_of(set), 0);
    CHECK_EQ(description_of("energy:::package").read_every_ns / 1000000000, 262);
}

static void a_wrap_that_may_have_been_missed_is_marked_until_a_reset(void)
{
    double coverage;

    boot_with_zones("kvm");
    sim_write("10000000", ZONE, "0", "max_energy_range_uj");
    capture_errors();
    int set = started("energy:::package");
    set_energy("0", 6000);
    usleep(20000);
    CHECK_EQ(value_of(set), 1000000);
    CHECK_CONTAINS(captured_errors(), "may be too low");
    CHECK_EQ(flags_of(set), PAPIX_READING_WRAPPED);
    CHECK_OK(PAPIX_read_coverage(set, &coverage));
    CHECK(coverage < 1);
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK_OK(PAPI_reset(set));
    CHECK_EQ(flags_of(set), 0);
}

static void a_zone_that_vanishes_is_an_error_and_loses_nothing(void)
{
    boot_with_zones("kvm");
    int set = started("energy:::package");
    set_energy("2", 5001);
    sim_remove(ZONE, "0", "energy_uj");
    check_read_fails(set, "is gone");
    CHECK_EQ(PAPI_accum(set, &(long long){0}), PAPI_ECLOST);
    set_energy("0", 5002);
    CHECK_EQ(value_of(set), 3000);
}

static void the_dies_of_a_package_add_up(void)
{
    sim_boot("kvm");
    add_zone("0", "package-0-die-0");
    add_zone("1", "package-0-die-1");
    int rapl = started("rapl:::PACKAGE_ENERGY:PACKAGE0"), zone = started("ENERGY_UJ:ZONE0");
    set_energy("0", 5001);
    set_energy("1", 5010);
    CHECK(value_of(rapl) == 11000 && value_of(zone) == 11);
    CHECK_EQ(times_listed("powercap", "ENERGY_UJ:"), 1);
    CHECK_CONTAINS(info_of("powercap:::NAME:ZONE0")->long_descr, "package-0");
}

static void a_power_limit_is_not_said_to_be_set(void)
{
    boot_with_zones("kvm");
    int set = started("powercap:::POWER_LIMIT_A_UW:ZONE1_SUBZONE0");
    CHECK_OK(PAPI_write(set, &(long long){125000000}));
    CHECK_EQ(PAPI_write(set, &(long long){90000000}), PAPI_ENOSUPP);
    CHECK_EQ(value_of(set), 125000000);
}

static uint64_t ticks = 0xfffffff0;

/* An eighth of a watt, 2^-14 joules and 2^-10 seconds. */
static uint64_t intel_register(int cpu, uint32_t address)
{
    (void)cpu;
    return address == 0x606   ? 0xa0e03
           : address == 0x614 ? 1200 | 400ULL << 16 | 2000ULL << 32 | 512ULL << 48
           : address == 0x641 ? 0
                              : ticks;
}

static void intels_registers_have_their_own_units_and_32_bits(void)
{
    sim_boot("kvm");
    sim_set_model("GenuineIntel", 6, 0x55);
    register_of = intel_register;
    int package = started("rapl:::PACKAGE_ENERGY:PACKAGE0"), dram = started("rapl:::DRAM_ENERGY:PACKAGE0");
    int counts = started("rapl:::PACKAGE_ENERGY_CNT:PACKAGE0");
    ticks += 1 << 16;
    CHECK(value_of(package) == 4 * JOULE && value_of(dram) == JOULE && value_of(counts) == 1 << 16);
    CHECK(real_value_of(started("rapl:::MINIMUM_POWER:PACKAGE0")) == 50);
    CHECK(real_value_of(started("rapl:::MAXIMUM_TIME_WINDOW:PACKAGE0")) == 0.5);
    CHECK_EQ(value_of(started("rapl:::MAXIMUM_POWER_CNT:PACKAGE0")), 2000);
    CHECK_EQ(refusal_of("rapl:::PP1_ENERGY:PACKAGE0"), PAPI_ENOEVNT);
}

static uint64_t amd_register(int cpu, uint32_t address)
{
    return address == 0xc0010299 ? 0xa1003 : address == 0xc001029a ? ticks + (unsigned)cpu : 7;
}

static void amds_cores_are_summed_and_one_is_never_taken_for_all(void)
{
    boot_with_zones("zen3");
    CHECK_EQ(refusal_of("rapl:::PP0_ENERGY:PACKAGE1"), PAPI_ENOEVNT);
    PAPI_shutdown();
    sim_remove("/sys/class/powercap");
    register_of = amd_register;
    int cores = started("rapl:::PP0_ENERGY:PACKAGE0");
    ticks += 1 << 16;
    CHECK_EQ(value_of(cores), 16 * JOULE);
}

static void a_register_is_read_at_its_own_offset(void)
{
    char path[64];
    uint64_t value = 0x1122334455667788;
    FILE *file = tmpfile();

    CHECK(file && pwrite64(fileno(file), &value, sizeof value, 0xc001029b) == sizeof value);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
    value = 0;
    CHECK_OK(__real_msr_read(path, 0xc001029b, &value));
    CHECK(value == 0x1122334455667788);
    CHECK(__real_msr_read(path, 0xd0000000, &value) < 0 && __real_msr_read("/no/such/file", 0, &value) < 0);
    fclose(file);
}

static void a_cray_node_gives_its_parts_and_the_portable_names(void)
{
    sim_boot("kvm");
    check_refused("PM_ENERGY:NODE", PAPIX_CAUSE_NO_DEVICE, "compute node");
    PAPI_shutdown();
    sim_write("7", CRAY, "freshness");
    sim_write("1000 J 123456 us", CRAY, "energy");
    sim_write("480 W", CRAY, "power");
    sim_write("0 W", CRAY, "power_cap");
    sim_write("10 J", CRAY, "memory_energy");
    sim_write("20 J", CRAY, "accel0_energy");
    sim_write("30 J", CRAY, "accel1_energy");
    setenv("PAPI_NVML_MAIN", "/no/such/library", 1);
    int node = started("energy:::node"), gpus = started("energy:::gpu"), second = started("cray_pm:::PM_ENERGY:ACC1");
    sim_write("1003 J 223456 us", CRAY, "energy");
    sim_write("21 J", CRAY, "accel0_energy");
    sim_write("34 J", CRAY, "accel1_energy");
    CHECK(value_of(node) == 3 * JOULE && value_of(gpus) == 5 * JOULE && value_of(second) == 4);
    CHECK_EQ(value_of(started("cray_pm:::PM_POWER:NODE")), 480);
    check_type("cray_pm:::PM_POWER_CAP:NODE", PAPIX_KIND_LEVEL, PAPIX_SCOPE_NODE, "W");
    CHECK_EQ(times_listed("energy", "energy:::"), 3);
}

TEST_MAIN(CASE(the_kernels_pmu_comes_first_and_never_wraps), CASE(a_user_who_may_not_open_the_pmu_reads_powercap),
          CASE(each_refusal_gives_the_command_that_mends_it), CASE(many_wraps_add_up_through_reads_and_accums),
          CASE(a_wrap_that_may_have_been_missed_is_marked_until_a_reset),
          CASE(a_zone_that_vanishes_is_an_error_and_loses_nothing), CASE(the_dies_of_a_package_add_up),
          CASE(a_power_limit_is_not_said_to_be_set), CASE(intels_registers_have_their_own_units_and_32_bits),
          CASE(amds_cores_are_summed_and_one_is_never_taken_for_all), CASE(a_register_is_read_at_its_own_offset),
          CASE(a_cray_node_gives_its_parts_and_the_portable_names))
