/* coretemp, infiniband, net and stealtime, on made-up files. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "components/readings.h"
#include "sim/kernel/sim.h"

#define HWMON "/sys/class/hwmon/hwmon%d/%s"
#define PORT "/sys/class/infiniband/mlx5_0/ports/%d/%s"

static void boot_with_sensors(void)
{
    sim_boot("kvm");
    sim_write("k10temp", HWMON, 0, "name");
    sim_write("45000", HWMON, 0, "temp1_input");
    sim_write("Package id 0", HWMON, 0, "temp1_label");
    sim_write("-5000", HWMON, 0, "temp40_input");
    sim_write("not a number", HWMON, 0, "temp2_input");
    sim_write("900", HWMON, 0, "energy1_input");
    for (int device = 1; device <= 2; device++) {
        sim_write("old", HWMON, device, "device/name");
        sim_write("1200", HWMON, device, "device/fan1_input");
    }
}

static void sensors_are_levels_under_either_name(void)
{
    long long sum = 0;

    boot_with_sensors();
    int set = started("coretemp:::hwmon0:temp1_input"), by_label = started("coretemp:::k10temp:Package_id_0");
    sim_write("47000", HWMON, 0, "temp1_input");
    CHECK_OK(PAPI_reset(set));
    CHECK_OK(PAPI_accum(set, &sum));
    CHECK(sum == 47000 && value_of(set) == 47000 && value_of(by_label) == 47000);
    CHECK_EQ(value_of(started("hwmon0:temp40_input")), -5000);
    CHECK_EQ(value_of(started("hwmon2:fan1_input")), 1200);
    check_type("coretemp:::hwmon0:temp1_input", PAPIX_KIND_LEVEL, PAPIX_SCOPE_DEVICE, "millidegrees C");
    check_type("coretemp:::hwmon0:energy1_input", PAPIX_KIND_TOTAL, PAPIX_SCOPE_DEVICE, "uJ");
}

static void a_sensor_that_is_ambiguous_broken_or_gone_has_no_value(void)
{
    boot_with_sensors();
    CHECK_EQ(refusal_of("coretemp:::old:fan1"), PAPI_ENOEVNT);
    CHECK_EQ(refusal_of("coretemp:::hwmon0:temp2_input"), PAPI_ENOEVNT);
    CHECK_EQ(times_listed("coretemp", "hwmon"), 5);
    int set = started("coretemp:::hwmon0:temp1_input");
    sim_remove(HWMON, 0, "temp1_input");
    check_read_fails(set, "is gone");
}

static void a_formula_takes_its_type_from_its_terms(void)
{
    char path[] = "/tmp/sensors.XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");

    fputs("EVENT,RISE,DERIVED_SUB,hwmon0:temp1_input,coretemp:::hwmon0:temp40_input\n"
          "EVENT,ODD,DERIVED_INFIX,N0/N1,coretemp:::hwmon0:energy1_input,coretemp:::hwmon0:temp1_input\n",
          file);
    fclose(file);
    boot_with_sensors();
    setenv("PAPI_USER_EVENTS_FILE", path, 1);
    init_library();
    unlink(path);
    CHECK(!*PAPIX_last_error());
    CHECK_EQ(PAPI_get_event_component(code_of("ODD")), PAPI_get_component_index("coretemp"));
    CHECK_EQ(value_of(started("RISE")), 50000);
    check_type("RISE", PAPIX_KIND_LEVEL, PAPIX_SCOPE_DEVICE, "millidegrees C");
    CHECK_EQ(description_of("ODD").kind, PAPIX_KIND_RATIO);
    CHECK_EQ(description_of("ODD").terms[1], code_of("coretemp:::hwmon0:temp1_input"));
}

static void boot_with_ports(void)
{
    sim_boot("kvm");
    for (int port = 1; port <= 2; port++) {
        sim_write(port == 1 ? "4: ACTIVE" : "1: DOWN", PORT, port, "state");
        sim_write("5000000000", PORT, port, "counters/port_xmit_data");
        sim_write("100", PORT, port, "counters/port_xmit_packets");
        sim_write("250", PORT, port, "counters/link_downed");
        sim_write("255", PORT, port, "hw_counters/out_of_buffer");
        sim_write("10", PORT, port, "hw_counters/lifespan");
    }
}

static void active_ports_have_papis_names_and_the_other_form(void)
{
    boot_with_ports();
    int set = started("infiniband:::mlx5_0_1_ext:port_xmit_data"), other = started("mlx5_0_1:port_xmit_data");
    sim_write("5000000250", PORT, 1, "counters/port_xmit_data");
    CHECK(value_of(set) == 250 && value_of(other) == 250);
    CHECK_EQ(value_of(started("infiniband:::mlx5_0_1_ext:out_of_buffer")), 0);
    CHECK_EQ(times_listed("infiniband", ":::mlx5_0_1:port_xmit_packets"), 1);
    CHECK_EQ(times_listed("infiniband", "mlx5"), 4);
}

static void a_saturated_counter_is_an_error_and_a_reset_one_is_marked(void)
{
    boot_with_ports();
    int narrow = started("infiniband:::mlx5_0_1:link_downed"), set = started("infiniband:::mlx5_0_1:port_xmit_packets");
    sim_write("255", PORT, 1, "counters/link_downed");
    check_read_fails(narrow, "stuck");
    sim_write("130", PORT, 1, "counters/port_xmit_packets");
    CHECK_EQ(value_of(set), 30);
    sim_write("4", PORT, 1, "counters/port_xmit_packets");
    CHECK(flags_of(set) & PAPIX_READING_INTERRUPTED);
    sim_write("6", PORT, 1, "counters/port_xmit_packets");
    CHECK_EQ(value_of(set), 32);
    CHECK(coverage_of(set, 0) < 1000);
}

static void interfaces_are_told_apart_and_may_go(void)
{
#define HEADING "Inter-|   Receive |  Transmit\n face |bytes packets|bytes packets\n"
    sim_boot("kvm");
    sim_write(HEADING " eth10:100 1 0 0 0 0 0 0 9 1 0 0 0 0 0 0\n  eth1: 7 1 0 0 0 0 0 0 9 1 0 0 0 0 0 0",
              "/proc/net/dev");
    int set = started("net:::eth1:rx:bytes"), sent = started("net:::eth10:tx:colls");
    sim_write(HEADING " eth10:900 1 0 0 0 0 0 0 9 1 0 0 0 3 0 0\n  eth1: 9 1 0 0 0 0 0 0 9 1 0 0 0 0 0 0",
              "/proc/net/dev");
    CHECK(value_of(set) == 2 && value_of(sent) == 3);
    sim_write(HEADING " eth10:900 1 0 0 0 0 0 0 9 1 0 0 0 3 0 0", "/proc/net/dev");
    check_read_fails(set, "eth1 is gone");
}

static void an_offline_cpu_does_not_shift_the_names_of_stolen_time(void)
{
    sim_boot("kvm");
    check_refused("stealtime:::TOTAL", PAPIX_CAUSE_NO_DEVICE, "mount /proc");
    PAPI_shutdown();
    sim_write("cpu  1 1 1 1 1 1 1 10 0\ncpu0 1 1 1 1 1 1 1 4 0\ncpu2 1 1 1 1 1 1 1 6 0\nintr 5", "/proc/stat");
    int set = started("stealtime:::CPU3");
    sim_write("cpu  1 1 1 1 1 1 1 13 0\ncpu0 1 1 1 1 1 1 1 4 0\ncpu2 1 1 1 1 1 1 1 9 0\nintr 5", "/proc/stat");
    CHECK_EQ(value_of(set), 3000000 / sysconf(_SC_CLK_TCK));
    CHECK_EQ(refusal_of("stealtime:::CPU2"), PAPI_ENOEVNT);
}

static void a_program_that_uses_none_of_them_pays_nothing(void)
{
    boot_with_sensors();
    sim.watched = "/sys/class/hwmon";
    started(FAULTS);
    CHECK_EQ(refusal_of("NO_SUCH_EVENT"), PAPI_ENOEVNT);
    CHECK_EQ(PAPIX_last_cause(), PAPIX_CAUSE_UNKNOWN_NAME);
    CHECK_EQ(refusal_of("NO_SUCH:MASK"), PAPI_ENOEVNT);
    CHECK_EQ(sim.watched_uses, 0);
    CHECK_EQ(times_listed("coretemp", "temp1_input"), 1);
    CHECK(sim.watched_uses > 0);
}

TEST_MAIN(CASE(sensors_are_levels_under_either_name), CASE(a_sensor_that_is_ambiguous_broken_or_gone_has_no_value),
          CASE(a_formula_takes_its_type_from_its_terms), CASE(active_ports_have_papis_names_and_the_other_form),
          CASE(a_saturated_counter_is_an_error_and_a_reset_one_is_marked), CASE(interfaces_are_told_apart_and_may_go),
          CASE(an_offline_cpu_does_not_shift_the_names_of_stolen_time),
          CASE(a_program_that_uses_none_of_them_pays_nothing))
