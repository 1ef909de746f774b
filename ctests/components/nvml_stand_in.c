/* Stands in for NVIDIA's library: GPU 0 has everything, 1 is an old one and 2 is refused. With VENDOR_HEADER it is
 * built against nvml.h, which then checks each function's type and gives each layout and number. */
#include <stdio.h>

#ifdef VENDOR_HEADER
#include <nvml.h>
#else
typedef int nvmlReturn_t, nvmlClockType_t, nvmlTemperatureSensors_t, nvmlPstates_t, nvmlMemoryErrorType_t,
    nvmlEccCounterType_t;
typedef void *nvmlDevice_t;
typedef struct {
    unsigned long long total, free, used;
} nvmlMemory_t;
typedef struct {
    unsigned gpu, memory;
} nvmlUtilization_t;
typedef struct {
    unsigned long long l1Cache, l2Cache, deviceMemory, registerFile;
} nvmlEccErrorCounts_t;
typedef struct {
    unsigned fieldId, scopeId;
    long long timestamp, latencyUsec;
    int valueType, nvmlReturn;
    union {
        unsigned uiVal;
        unsigned long long ullVal;
    } value;
} nvmlFieldValue_t;
enum { NVML_SUCCESS, NVML_ERROR_NOT_SUPPORTED = 3, NVML_ERROR_NO_PERMISSION, NVML_ERROR_GPU_IS_LOST = 15 };
enum { NVML_CLOCK_GRAPHICS, NVML_CLOCK_SM, NVML_TEMPERATURE_GPU = 0, NVML_PSTATE_2 = 2, NVML_PSTATE_UNKNOWN = 32 };
enum { NVML_MEMORY_ERROR_TYPE_CORRECTED, NVML_VOLATILE_ECC = 0, NVML_VALUE_TYPE_UNSIGNED_INT = 1 };
enum { NVML_FI_DEV_POWER_AVERAGE = 185, NVML_FI_DEV_POWER_INSTANT, NVML_POWER_SCOPE_MEMORY = 2 };
#endif

int users, init_error, gpus_are_lost;
unsigned long long energy = 1000000;
static char gpus[2];

static nvmlReturn_t answer(nvmlDevice_t gpu, int only_new)
{
    if (gpus_are_lost)
        return NVML_ERROR_GPU_IS_LOST;
    return only_new && (char *)gpu != gpus ? NVML_ERROR_NOT_SUPPORTED : NVML_SUCCESS;
}

nvmlReturn_t nvmlInit_v2(void)
{
    users += !init_error;
    return (nvmlReturn_t)init_error;
}

nvmlReturn_t nvmlShutdown(void)
{
    users--;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = 3;
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *gpu)
{
    *gpu = (nvmlDevice_t)&gpus[index % 2];
    return index < 2 ? NVML_SUCCESS : NVML_ERROR_NO_PERMISSION;
}

#define GETTER(name, only_new, body, ...)                                                                              \
    nvmlReturn_t nvmlDeviceGet##name(nvmlDevice_t gpu, __VA_ARGS__)                                                    \
    {                                                                                                                  \
        body;                                                                                                          \
        return answer(gpu, only_new);                                                                                  \
    }

#define CLOCK(type) ((type) == NVML_CLOCK_GRAPHICS ? 1100 : (type) == NVML_CLOCK_SM ? 1200 : 1300)
#define ERRORS(type, counter)                                                                                          \
    ((counter) != NVML_VOLATILE_ECC ? 999 : (type) == NVML_MEMORY_ERROR_TYPE_CORRECTED ? 10 : 20)

static void fill_field(nvmlFieldValue_t *field)
{
    field->valueType = NVML_VALUE_TYPE_UNSIGNED_INT;
    field->nvmlReturn = NVML_SUCCESS;
    field->value.ullVal = ~0ULL;
    field->value.uiVal = field->fieldId == NVML_FI_DEV_POWER_INSTANT ? 71000
                         : field->fieldId == NVML_FI_DEV_POWER_AVERAGE && field->scopeId == NVML_POWER_SCOPE_MEMORY
                             ? 9000
                             : 0;
}

GETTER(Name, 0, snprintf(name, size, "%s", (char *)gpu == gpus ? "NVIDIA H100 80GB HBM3" : "Tesla K80"), char *name,
       unsigned size)
GETTER(TotalEnergyConsumption, 1, *value = energy, unsigned long long *value)
GETTER(PowerUsage, 0, *value = 70000, unsigned *value)
GETTER(FieldValues, 1, fill_field(&fields[count - 1]), int count, nvmlFieldValue_t *fields)
GETTER(PowerManagementLimit, 0, *value = 700000, unsigned *value)
GETTER(PowerManagementLimitConstraints, 0, (*least = 200000, *most = 800000), unsigned *least, unsigned *most)
GETTER(ClockInfo, 0, *value = CLOCK(type), nvmlClockType_t type, unsigned *value)
GETTER(MaxClockInfo, 0, *value = 2 * CLOCK(type), nvmlClockType_t type, unsigned *value)
GETTER(MemoryInfo, 0, (memory->total = 80ULL << 30, memory->free = 50ULL << 30, memory->used = 30ULL << 30),
       nvmlMemory_t *memory)
GETTER(UtilizationRates, 0, (rates->gpu = 93, rates->memory = 41), nvmlUtilization_t *rates)
GETTER(Temperature, 0, *value = sensor == NVML_TEMPERATURE_GPU ? 55 : 0, nvmlTemperatureSensors_t sensor,
       unsigned *value)
GETTER(PerformanceState, 0, *state = (char *)gpu == gpus ? NVML_PSTATE_2 : NVML_PSTATE_UNKNOWN, nvmlPstates_t *state)
GETTER(TotalEccErrors, 1, *value = ERRORS(type, counter), nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter,
       unsigned long long *value)
GETTER(DetailedEccErrors, 1,
       (counts->l1Cache = ERRORS(type, counter), counts->l2Cache = 1, counts->deviceMemory = 2,
        counts->registerFile = 3),
       nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter, nvmlEccErrorCounts_t *counts)
