/* The nvml component: NVIDIA's GPUs, through the management library that comes with their driver. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "components/table_common/sources.h"
#include "os/settings.h"

enum { SUCCESS, NOT_SUPPORTED = 3, NO_PERMISSION = 4, GPU_IS_LOST = 15, MAX_GPUS = 64, UNKNOWN_PSTATE = 32 };

/* What a getter takes after the device. Each writes one or more numbers, of which `index` is the event's. */
enum shape {
    INTS,       /* unsigned *, to one or two */
    TWO_INTS,   /* unsigned *, unsigned * */
    CHOICE_INT, /* the choice, unsigned * */
    LONGS,      /* unsigned long long *, to up to three */
    ECC_LONGS,  /* the choice, 0 for the counts since the driver was loaded, unsigned long long *, to up to four */
    FIELD       /* 1, struct field *: the choice is its id and the index its scope */
};

struct field {
    unsigned id, scope;
    long long timestamp, latency;
    int type, status;
    union {
        unsigned narrow;
        unsigned long long wide;
    } value;
};

enum { FIELD_IS_UNSIGNED = 1, FIELD_IS_UNSIGNED_LONG_LONG = 3 };

// clang-format off
static const struct {
    const char *name, *getter;
    enum shape shape;
    int choice, index;
    const char *unit, *description;
} events[] = {
    {"total_energy_consumption", "TotalEnergyConsumption", LONGS, 0, 0, "mJ", "Energy"},
    {"power", "PowerUsage", INTS, 0, 0, "mW", "Power, which GPUs after the A100 average over a second"},
    {"gpu_inst_power", "FieldValues", FIELD, 186, 0, "mW", "Power at this moment"},
    {"gpu_memory_avg_power", "FieldValues", FIELD, 185, 2, "mW", "The memory's power over the last second"},
    {"power_management_limit", "PowerManagementLimit", INTS, 0, 0, "mW", "Power limit"},
    {"power_management_limit_constraint_min", "PowerManagementLimitConstraints", TWO_INTS, 0, 0, "mW", "Least limit"},
    {"power_management_limit_constraint_max", "PowerManagementLimitConstraints", TWO_INTS, 0, 1, "mW", "Greatest limit"},
    {"graphics_clock", "ClockInfo", CHOICE_INT, 0, 0, "MHz", "Graphics clock"},
    {"sm_clock", "ClockInfo", CHOICE_INT, 1, 0, "MHz", "Multiprocessors' clock"},
    {"memory_clock", "ClockInfo", CHOICE_INT, 2, 0, "MHz", "Memory clock"},
    {"graphics_max_clock", "MaxClockInfo", CHOICE_INT, 0, 0, "MHz", "Top graphics clock"},
    {"sm_max_clock", "MaxClockInfo", CHOICE_INT, 1, 0, "MHz", "Multiprocessors' top clock"},
    {"memory_max_clock", "MaxClockInfo", CHOICE_INT, 2, 0, "MHz", "Top memory clock"},
    {"total_memory", "MemoryInfo", LONGS, 0, 0, "bytes", "All memory"},
    {"unallocated_memory", "MemoryInfo", LONGS, 0, 1, "bytes", "Free memory"},
    {"allocated_memory", "MemoryInfo", LONGS, 0, 2, "bytes", "Memory in use"},
    {"gpu_utilization", "UtilizationRates", INTS, 0, 0, "%", "Share of the time in which a kernel ran"},
    {"memory_utilization", "UtilizationRates", INTS, 0, 1, "%", "Share of the time in which memory was busy"},
    {"temperature", "Temperature", CHOICE_INT, 0, 0, "degrees C", "Temperature"},
    {"fan_speed", "FanSpeed", INTS, 0, 0, "%", "Fan speed"},
    {"pstate", "PerformanceState", INTS, 0, 0, "", "Performance state, from 0 for the fastest"},
    {"total_ecc_errors", "TotalEccErrors", ECC_LONGS, 0, 0, "", "ECC errors of one or two bits since the driver loaded"},
    {"total_ecc_errors", "TotalEccErrors", ECC_LONGS, 1, 0, "", "ECC errors of two bits since the driver loaded"},
    {"l1_single_ecc_errors", "DetailedEccErrors", ECC_LONGS, 0, 0, "", "Corrected errors in L1"},
    {"l2_single_ecc_errors", "DetailedEccErrors", ECC_LONGS, 0, 1, "", "Corrected errors in L2"},
    {"memory_single_ecc_errors", "DetailedEccErrors", ECC_LONGS, 0, 2, "", "Corrected errors in memory"},
    {"regfile_single_ecc_errors", "DetailedEccErrors", ECC_LONGS, 0, 3, "", "Corrected errors in registers"},
    {"l1_double_ecc_errors", "DetailedEccErrors", ECC_LONGS, 1, 0, "", "Uncorrected errors in L1"},
    {"l2_double_ecc_errors", "DetailedEccErrors", ECC_LONGS, 1, 1, "", "Uncorrected errors in L2"},
    {"memory_double_ecc_errors", "DetailedEccErrors", ECC_LONGS, 1, 2, "", "Uncorrected errors in memory"},
    {"regfile_double_ecc_errors", "DetailedEccErrors", ECC_LONGS, 1, 3, "", "Uncorrected errors in registers"},
};
// clang-format on

enum { EVENTS = sizeof events / sizeof *events };

struct nvml {
    int (*shutdown)(void); /* once it has started */
    void *gpus[MAX_GPUS];
    union getter {
        int (*pointer)(void *gpu, void *numbers);
        int (*two_pointers)(void *gpu, unsigned *first, unsigned *second);
        int (*choice)(void *gpu, int choice, void *numbers);
        int (*two_choices)(void *gpu, int choice, int second, void *numbers);
    } getters[EVENTS];
};

/* Gives NVML's code. */
static int get(const struct nvml *nvml, int device, int event, uint64_t *value)
{
    const union getter *getter = &nvml->getters[event];
    int choice = events[event].choice, index = events[event].index, error;
    struct field field = {.id = (unsigned)choice, .scope = (unsigned)index};
    void *gpu = nvml->gpus[device];
    unsigned long long longs[4] = {0};
    unsigned ints[2] = {0};

    switch (events[event].shape) {
    case LONGS:
    case ECC_LONGS:
        error = events[event].shape == LONGS ? getter->pointer(gpu, longs) : getter->two_choices(gpu, choice, 0, longs);
        *value = longs[index];
        return error;
    case FIELD:
        error = getter->choice(gpu, 1, &field);
        *value = field.type == FIELD_IS_UNSIGNED ? field.value.narrow : field.value.wide;
        if (error || field.status)
            return error ? error : field.status;
        return field.type == FIELD_IS_UNSIGNED || field.type == FIELD_IS_UNSIGNED_LONG_LONG ? SUCCESS : NOT_SUPPORTED;
    case TWO_INTS:
        error = getter->two_pointers(gpu, &ints[0], &ints[1]);
        break;
    default:
        error = events[event].shape == INTS ? getter->pointer(gpu, ints) : getter->choice(gpu, choice, ints);
    }
    *value = ints[index];
    return !error && *value == UNKNOWN_PSTATE && strcmp(events[event].name, "pstate") == 0 ? NOT_SUPPORTED : error;
}

/* Each GPU is asked for each event, and has only those that it answers. */
static void add_gpu(struct table *table, int device, char *model)
{
    const struct nvml *nvml = table->library;
    uint64_t value;

    for (char *blank = model; (blank = strchr(blank, ' '));)
        *blank = '_';
    for (int i = 0; i < EVENTS; i++) {
        const char *name = TEXT("%s:device_%d:%s", model, device, events[i].name);
        bool papi_misspells = strcmp(events[i].name, "l1_double_ecc_errors") == 0;

        if (nvml->getters[i].pointer && get(nvml, device, i, &value) == SUCCESS)
            table_add(table, (struct table_entry){
                                 .name = name,
                                 .alias = papi_misspells ? TEXT("%s:device_%d:1l_double_ecc_errors", model, device)
                                                         : TEXT("device_%d:%s", device, events[i].name),
                                 .description = events[i].description,
                                 .unit = events[i].unit,
                                 .kind = i == 0 ? PAPIX_KIND_TOTAL : PAPIX_KIND_LEVEL,
                                 .is_part = table_has(table, name),
                                 .is_limit = strcmp(events[i].name, "power_management_limit") == 0,
                                 .device = device,
                                 .field = i});
    }
}

static int discover(struct table *table)
{
    const char *path = setting_of_path("PAPI_NVML_MAIN");
    void *file = library_open((const char *[]){path ? path : "libnvidia-ml.so.1", NULL});
    int (*init)(void), (*shutdown)(void), (*get_count)(unsigned *), (*get_handle)(unsigned, void **);
    int (*get_name)(void *, char *, unsigned);
    unsigned count = 0;

    if (!file || !library_find(file, &init, "nvmlInit_v2") || !library_find(file, &shutdown, "nvmlShutdown") ||
        !library_find(file, &get_count, "nvmlDeviceGetCount_v2") ||
        !library_find(file, &get_name, "nvmlDeviceGetName") ||
        !library_find(file, &get_handle, "nvmlDeviceGetHandleByIndex_v2"))
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            "cannot load NVIDIA's library (%s); install the driver, or set PAPI_NVML_MAIN to its path",
                            dlerror());
    struct nvml *nvml = table->library = calloc(1, sizeof *nvml);
    if (!nvml)
        return fail_no_memory();
    int error = init();
    if (error)
        return fail_because(error == NO_PERMISSION ? PAPIX_CAUSE_FORBIDDEN : PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            "NVIDIA's library does not start (error %d); see whether nvidia-smi works for this user",
                            error);
    nvml->shutdown = shutdown;
    for (int i = 0; i < EVENTS; i++)
        library_find(file, &nvml->getters[i], TEXT("nvmlDeviceGet%s", events[i].getter));
    get_count(&count);
    for (unsigned device = 0; device < count && device < MAX_GPUS; device++) {
        char model[PAPI_MAX_STR_LEN];

        if ((error = get_handle(device, &nvml->gpus[device])) ||
            (error = get_name(nvml->gpus[device], model, sizeof model)))
            snprintf(table->lacking, sizeof table->lacking,
                     "NVIDIA's library refuses GPU %u (error %d); ask the scheduler for it, or see nvidia-smi", device,
                     error);
        else
            add_gpu(table, (int)device, model);
    }
    if (table->count == 0)
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP, "%s",
                            table->lacking[0] ? table->lacking
                                              : "NVIDIA's library finds no GPU; ask the scheduler for one");
    return PAPI_OK;
}

static void forget(struct table *table)
{
    const struct nvml *nvml = table->library;

    if (nvml && nvml->shutdown)
        nvml->shutdown();
}

static int sample(struct table_set *set)
{
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++) {
        int error = get(set->table->library, cell->entry->device, cell->entry->field, &cell->raw);

        if (error)
            cell->status = fail_because(error == GPU_IS_LOST ? PAPIX_CAUSE_TARGET_GONE : PAPIX_CAUSE_OTHER,
                                        error == GPU_IS_LOST ? PAPI_ECLOST : PAPI_ECMP,
                                        "NVIDIA's library no longer gives %s (error %d); see what nvidia-smi says",
                                        cell->entry->name, error);
    }
    return PAPI_OK;
}

static bool claims(const char *name)
{
    return strstr(name, ":device_");
}

static const struct table_driver driver = {
    .component = "nvml", .scope = PAPIX_SCOPE_DEVICE, .discover = discover, .forget = forget, .sample = sample};

const struct component nvml_component = {
    .name = "nvml",
    .description = "The energy, power, use, memory, clocks and temperature of NVIDIA GPUs",
    .calls = &table_calls,
    .definition = &driver,
    .claims = claims,
    .on_demand = true,
};
