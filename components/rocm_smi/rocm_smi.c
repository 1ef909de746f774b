/* The rocm_smi component: AMD's GPUs, through ROCm's management library. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "components/table_common/sources.h"
#include "os/files.h"
#include "os/settings.h"

enum { SUCCESS, INVALID_ARGUMENTS, NOT_SUPPORTED, TEMPERATURE_SENSORS = 3, FREQUENCIES = 33 };

/* What a getter takes after the device. `index` says which of its numbers is the event's. */
enum shape {
    DEVICES,     /* no getter: the number of GPUs */
    INT,         /* uint32_t * */
    LONG,        /* uint64_t * */
    CHOICE_LONG, /* the choice, uint64_t * */
    SENSOR_LONG, /* sensor 0, uint64_t * */
    SENSOR_PAIR, /* sensor 0, uint64_t *, uint64_t * */
    TEMPERATURE, /* a sensor, the choice, int64_t * */
    ENERGY,      /* uint64_t *, float *, uint64_t *: ticks, microjoules a tick, and a time */
    THROUGHPUT,  /* uint64_t * three times; it sleeps for a second */
    FREQUENCY    /* the choice, union frequencies * */
};

/* ROCm 6 put a field in front. */
union frequencies {
    struct {
        uint32_t count, current;
        uint64_t hertz[FREQUENCIES];
    } before_6;
    struct {
        uint32_t has_deep_sleep, count, current;
        uint64_t hertz[FREQUENCIES];
    } since_6;
};

// clang-format off
static const struct {
    const char *name, *getter;
    enum shape shape;
    uint32_t choice, index;
    const char *unit, *description;
} events[] = {
    {"current_socket_power", "current_socket_power", LONG, 0, 0, "uW", "Power at this moment"},
    {"NUMDevices", NULL, DEVICES, 0, 0, "", "The number of GPUs"},
    {"energy_count", "energy_count", ENERGY, 0, 0, "uJ", "Energy"},
    {"power_average", "power_ave", SENSOR_LONG, 0, 0, "uW", "Average power"},
    {"power_cap", "power_cap", SENSOR_LONG, 0, 0, "uW", "Power limit"},
    {"power_cap_range_min", "power_cap_range", SENSOR_PAIR, 0, 1, "uW", "Least power limit"},
    {"power_cap_range_max", "power_cap_range", SENSOR_PAIR, 0, 0, "uW", "Greatest power limit"},
    {"busy_percent", "busy_percent", INT, 0, 0, "%", "Share of the time in which the GPU was busy"},
    {"memory_busy_percent", "memory_busy_percent", INT, 0, 0, "%", "Share of the time in which memory was busy"},
    {"mem_usage_VRAM", "memory_usage", CHOICE_LONG, 0, 0, "bytes", "Memory in use"},
    {"mem_usage_VIS_VRAM", "memory_usage", CHOICE_LONG, 1, 0, "bytes", "Memory in use that the CPU can see"},
    {"mem_usage_GTT", "memory_usage", CHOICE_LONG, 2, 0, "bytes", "The host's memory in use by the GPU"},
    {"mem_total_VRAM", "memory_total", CHOICE_LONG, 0, 0, "bytes", "All memory"},
    {"mem_total_VIS_VRAM", "memory_total", CHOICE_LONG, 1, 0, "bytes", "All memory that the CPU can see"},
    {"mem_total_GTT", "memory_total", CHOICE_LONG, 2, 0, "bytes", "The host's memory that the GPU may use"},
    {"pci_throughput_sent", "pci_throughput", THROUGHPUT, 0, 0, "", "Sent over PCIe in the second that a read takes"},
    {"pci_throughput_received", "pci_throughput", THROUGHPUT, 0, 1, "", "Received in the second that a read takes"},
    {"temp_current", "temp_metric", TEMPERATURE, 0, 0, "millidegrees C", "Temperature: 0 edge, 1 junction, 2 memory"},
    {"temp_max", "temp_metric", TEMPERATURE, 1, 0, "millidegrees C", "Greatest allowed temperature"},
    {"temp_critical", "temp_metric", TEMPERATURE, 5, 0, "millidegrees C", "Critical temperature"},
    {"fan_rpms", "fan_rpms", SENSOR_LONG, 0, 0, "RPM", "Fan speed"},
    {"fan_speed", "fan_speed", SENSOR_LONG, 0, 0, "", "Fan speed, from 0 to 255"},
    {"gpu_clk_freq_System", "gpu_clk_freq", FREQUENCY, 0, 0, "Hz", "System clock"},
    {"gpu_clk_freq_Memory", "gpu_clk_freq", FREQUENCY, 4, 0, "Hz", "Memory clock"},
};
// clang-format on

enum { EVENTS = sizeof events / sizeof *events, FIRST_OF_ROCM_6 = 0 };

struct rocm {
    int (*shut_down)(void); /* once it has started */
    uint32_t count;
    union getter {
        int (*pointer)(uint32_t gpu, void *number);
        int (*three_pointers)(uint32_t gpu, void *first, void *second, void *third);
        int (*choice)(uint32_t gpu, uint32_t choice, void *number);
        int (*choice_pair)(uint32_t gpu, uint32_t choice, void *first, void *second);
        int (*two_choices)(uint32_t gpu, uint32_t choice, uint32_t second, void *number);
    } getters[EVENTS];
};

static int get_frequency(const struct rocm *rocm, uint32_t gpu, int event, uint64_t *value)
{
    union frequencies list = {.since_6 = {0}};
    int error = rocm->getters[event].choice(gpu, events[event].choice, &list);
    bool is_6 = rocm->getters[FIRST_OF_ROCM_6].pointer;
    uint32_t current = is_6 ? list.since_6.current : list.before_6.current;

    if (error || current >= FREQUENCIES || current >= (is_6 ? list.since_6.count : list.before_6.count))
        return error ? error : NOT_SUPPORTED;
    *value = is_6 ? list.since_6.hertz[current] : list.before_6.hertz[current];
    return SUCCESS;
}

/* Gives ROCm's code. An entry's field is its event, plus EVENTS for each step of its sensor. */
static int get(const struct rocm *rocm, const struct table_entry *entry, uint64_t *value, float *scale)
{
    int event = entry->field % EVENTS, error = SUCCESS;
    uint32_t gpu = (uint32_t)entry->device, choice = events[event].choice, narrow = 0;
    const union getter *getter = &rocm->getters[event];
    uint64_t numbers[3] = {rocm->count};

    switch (events[event].shape) {
    case DEVICES:
        break;
    case INT:
        error = getter->pointer(gpu, &narrow);
        numbers[0] = narrow;
        break;
    case LONG:
        error = getter->pointer(gpu, numbers);
        break;
    case CHOICE_LONG:
    case SENSOR_LONG:
        error = getter->choice(gpu, choice, numbers);
        break;
    case SENSOR_PAIR:
        error = getter->choice_pair(gpu, 0, &numbers[0], &numbers[1]);
        break;
    case TEMPERATURE:
        error = getter->two_choices(gpu, (uint32_t)(entry->field / EVENTS), choice, numbers);
        break;
    case ENERGY:
    case THROUGHPUT:
        error = getter->three_pointers(gpu, &numbers[0], events[event].shape == ENERGY ? (void *)scale : &numbers[1],
                                       &numbers[2]);
        break;
    case FREQUENCY:
        error = get_frequency(rocm, gpu, event, numbers);
    }
    *value = numbers[events[event].index];
    return error;
}

static void add_event(struct table *table, int gpu, int event, int sensor)
{
    const struct rocm *rocm = table->library;
    enum shape shape = events[event].shape;
    bool has_sensor = shape == SENSOR_LONG || shape == SENSOR_PAIR || shape == TEMPERATURE;
    const char *suffix = has_sensor ? TEXT(":sensor=%d", sensor) : shape == FREQUENCY ? ":current" : "";
    struct table_entry entry = {.name = shape == DEVICES ? events[event].name
                                                         : TEXT("%s:device=%d%s", events[event].name, gpu, suffix),
                                .description = events[event].description,
                                .unit = events[event].unit,
                                .kind = shape == ENERGY ? PAPIX_KIND_TOTAL : PAPIX_KIND_LEVEL,
                                .is_limit = strcmp(events[event].name, "power_cap") == 0,
                                .device = gpu,
                                .field = event + EVENTS * sensor};
    uint64_t value;
    float scale = 0;

    if (shape == DEVICES ? gpu > 0 : !rocm->getters[event].pointer)
        return;
    /* Given no place for its result, a getter only says whether it would work. */
    if (shape == THROUGHPUT ? rocm->getters[event].three_pointers((uint32_t)gpu, NULL, NULL, NULL) != INVALID_ARGUMENTS
                            : get(rocm, &entry, &value, &scale) != SUCCESS || (shape == ENERGY && !(scale > 0)))
        return;
    entry.scale = scale;
    table_add(table, entry);
}

static int discover(struct table *table)
{
    const char *root = setting_of_path("PAPI_ROCMSMI_ROOT");
    int (*init)(uint64_t), (*shut_down)(void), (*get_count)(uint32_t *);
    char state[PAPI_MIN_STR_LEN];

    /* Without the driver, the library would print its complaint on the program's terminal. */
    if (!root && !file_text(state, sizeof state, "/sys/module/amdgpu/initstate"))
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            "the amdgpu driver is not loaded; run on a machine with an AMD GPU");
    void *file =
        root ? library_open((const char *[]){TEXT("%s/lib/librocm_smi64.so", root), NULL})
             : library_open((const char *[]){"librocm_smi64.so", "/opt/rocm/lib/librocm_smi64.so", "librocm_smi64.so.7",
                                             "librocm_smi64.so.5", "librocm_smi64.so.1", NULL});
    if (!file || !library_find(file, &init, "rsmi_init") || !library_find(file, &shut_down, "rsmi_shut_down") ||
        !library_find(file, &get_count, "rsmi_num_monitor_devices"))
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            "cannot load ROCm's library (%s); install rocm-smi, or set PAPI_ROCMSMI_ROOT to the folder "
                            "that holds lib/librocm_smi64.so",
                            dlerror());
    struct rocm *rocm = table->library = calloc(1, sizeof *rocm);
    if (!rocm)
        return fail_no_memory();
    int error = init(0);
    rocm->shut_down = error ? NULL : shut_down;
    if (error || (error = get_count(&rocm->count)) || rocm->count == 0)
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            "ROCm's library finds no GPU (status %d); see whether rocm-smi works for this user", error);
    for (int i = 0; i < EVENTS; i++)
        library_find(file, &rocm->getters[i], events[i].getter ? TEXT("rsmi_dev_%s_get", events[i].getter) : NULL);
    for (int gpu = 0; gpu < (int)rocm->count; gpu++)
        for (int i = 0; i < EVENTS; i++)
            for (int sensor = 0; sensor < (events[i].shape == TEMPERATURE ? TEMPERATURE_SENSORS : 1); sensor++)
                add_event(table, gpu, i, sensor);
    return PAPI_OK;
}

static void forget(struct table *table)
{
    const struct rocm *rocm = table->library;

    if (rocm && rocm->shut_down)
        rocm->shut_down();
}

static int sample(struct table_set *set)
{
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++) {
        int error = get(set->table->library, cell->entry, &cell->raw, &(float){0});

        if (error)
            cell->status = fail(PAPI_ECMP, "ROCm's library no longer gives %s (status %d); see what rocm-smi says",
                                cell->entry->name, error);
    }
    return PAPI_OK;
}

static bool claims(const char *name)
{
    return strstr(name, ":device=") || strcmp(name, "NUMDevices") == 0;
}

static const struct table_driver driver = {
    .component = "rocm_smi", .scope = PAPIX_SCOPE_DEVICE, .discover = discover, .forget = forget, .sample = sample};

const struct component rocm_smi_component = {
    .name = "rocm_smi",
    .description = "The energy, power, use, memory, clocks and temperature of AMD GPUs",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
    .on_demand = true,
};
