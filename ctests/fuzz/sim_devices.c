/* Any text in the files that the components of devices read. The first byte chooses the file, and the text's two halves
 * are what it holds at the start and at the stop. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "papi_ext.h"
#include "sim/kernel/sim.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define ZONE "/sys/class/powercap/intel-rapl:0/"
#define PORT "/sys/class/infiniband/mlx5_0/ports/1/"

static const struct {
    const char *component, *path, *sound;
} files[] = {
    {"net", "/proc/net/dev", "  lo: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16"},
    {"io", "/proc/self/io", "rchar: 1\nwchar: 2"},
    {"stealtime", "/proc/stat", "cpu  1 2 3 4 5 6 7 8\ncpu0 1 2 3 4 5 6 7 8"},
    {"coretemp", "/sys/class/hwmon/hwmon0/name", "coretemp"},
    {"coretemp", "/sys/class/hwmon/hwmon0/temp1_label", "Core 0"},
    {"coretemp", "/sys/class/hwmon/hwmon0/temp1_input", "45000"},
    {"powercap", ZONE "name", "package-0"},
    {"rapl", ZONE "name", "package-0"},
    {"energy", ZONE "max_energy_range_uj", "262143328850"},
    {"energy", ZONE "energy_uj", "1"},
    {"infiniband", PORT "state", "4: ACTIVE"},
    {"infiniband", PORT "counters/symbol_error", "1"},
    {"cray_pm", "/sys/cray/pm_counters/energy", "1 J"},
};
enum { FILES = sizeof files / sizeof *files, MOST_EVENTS = 20 };

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    sim_boot("kvm");
    for (int i = 0; i < FILES; i++)
        sim_write(files[i].sound, "%s", files[i].path);
    return 0;
}

static int set_of_all_events(int component)
{
    static PAPI_event_info_t info;
    int set = PAPI_NULL, code = PAPI_NATIVE_MASK;
    int status = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component);

    PAPI_create_eventset(&set);
    for (int i = 0; i < MOST_EVENTS && status == PAPI_OK; i++) {
        PAPI_get_event_info(code, &info);
        if (PAPI_add_event(set, code) != PAPI_OK)
            assert(*PAPIX_last_error());
        status = PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, component);
    }
    return set;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    long long values[MOST_EVENTS];

    if (size == 0)
        return 0;
    const char *path = files[data[0] % FILES].path, *text = (const char *)data + 1;
    size_t half = (size - 1) / 2;
    char *before = strndup(text, half), *after = strndup(text + half, size - 1 - half);

    if (!before || !after)
        abort();
    sim_write(before, "%s", path);
    PAPI_library_init(PAPI_VER_CURRENT);
    int set = set_of_all_events(PAPI_get_component_index(files[data[0] % FILES].component));
    if (PAPI_start(set) == PAPI_OK) {
        sim_write(after, "%s", path);
        if (PAPI_stop(set, values) != PAPI_OK)
            assert(*PAPIX_last_error());
    }
    PAPI_shutdown();
    assert(sim.descriptors == 0);
    sim_write(files[data[0] % FILES].sound, "%s", path);
    free(before);
    free(after);
    return 0;
}
