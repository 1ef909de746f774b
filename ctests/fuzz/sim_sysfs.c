/* Any text in the sysfs files that describe a PMU: one line of input a file, and an empty line for a sound one. The
 * whole input is also parsed as a list of CPUs. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "os/files.h"
#include "papi_ext.h"
#include "sim/kernel/sim.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const char *const files[][2] = {
    {"power/format/odd", "config1:1,6-10,44"},
    {"power/events/energy-pkg", "event=2,odd=5"},
    {"power/events/energy-pkg.scale", "2.5e-10"},
    {"power/events/energy-pkg.unit", "Joules"},
    {"power/cpumask", "0,2"},
    {"cpu_atom/cpus", "8-15"},
    {"cpu_atom/format/event", "config:0-7"},
    {"cpu_atom/events/instructions", "event=0xc0"},
    {"cpu_atom/type", "8"},
};

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    sim_boot("alder-lake");
    sim_grant_perfmon();
    sim_add_uncore("power");
    return 0;
}

static void check_cpu_list(const char *text)
{
    struct cpu_list cpus;

    if (cpu_list_parse(&cpus, text))
        assert(cpu_list_next(&cpus, -1) < 0 ? !*text : cpu_list_has(&cpus, (int)strtol(text, NULL, 10)));
}

static void count(const char *name)
{
    static PAPI_event_info_t info;
    int set = PAPI_NULL, code;
    long long value = 0;

    if (PAPI_event_name_to_code(name, &code) != PAPI_OK || PAPI_create_eventset(&set) != PAPI_OK)
        return;
    PAPI_get_event_info(code, &info);
    if (PAPI_add_event(set, code) != PAPI_OK || PAPI_start(set) != PAPI_OK)
        return;
    sim_uncore_work("power", 2, 0, 1LL << 40);
    sim_work(1000);
    PAPI_stop(set, &value);
    assert(value >= 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *rest = text;

    if (!text)
        abort();
    check_cpu_list(text);
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *line = strsep(&rest, "\n");

        sim_write(line && *line ? line : files[i][1], SIM_PMUS "/%s", files[i][0]);
    }
    PAPI_library_init(PAPI_VER_CURRENT);
    count("power/energy-pkg/");
    count("cpu_atom/instructions/");
    count("perf::CYCLES");
    PAPI_shutdown();
    assert(sim.descriptors == 0);
    free(text);
    return 0;
}
