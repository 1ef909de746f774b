/* Stands in for ROCm's library, with two GPUs: as in ROCm 5, or with ROCM_6 as since. With VENDOR_HEADER it is built
 * against rocm_smi.h, which then checks each function's type and gives each layout and number. */
#include <stdbool.h>
#include <stdint.h>

#ifdef VENDOR_HEADER
#include <rocm_smi/rocm_smi.h>
#else
typedef int rsmi_status_t, rsmi_memory_type_t, rsmi_temperature_metric_t, rsmi_clk_type_t;
typedef struct {
#ifdef ROCM_6
    bool has_deep_sleep;
#endif
    uint32_t num_supported, current;
    uint64_t frequency[32];
} rsmi_frequencies_t;
enum { RSMI_STATUS_SUCCESS, RSMI_STATUS_INVALID_ARGS, RSMI_STATUS_NOT_SUPPORTED, RSMI_STATUS_FILE_ERROR };
enum { RSMI_MEM_TYPE_GTT = 2, RSMI_TEMP_CRITICAL = 5, RSMI_TEMP_TYPE_MEMORY = 2, RSMI_CLK_TYPE_MEM = 4 };
#endif

int users, gpus_are_lost, seconds_slept;
unsigned long long energy = 1000000;

rsmi_status_t rsmi_init(uint64_t flags)
{
    users += flags == 0;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_shut_down(void)
{
    users--;
    return RSMI_STATUS_SUCCESS;
}

rsmi_status_t rsmi_num_monitor_devices(uint32_t *count)
{
    *count = 2;
    return RSMI_STATUS_SUCCESS;
}

#define GETTER(name, supported, body, ...)                                                                             \
    rsmi_status_t rsmi_dev_##name##_get(uint32_t gpu, __VA_ARGS__)                                                     \
    {                                                                                                                  \
        if (gpu > 1 || !(supported))                                                                                   \
            return RSMI_STATUS_NOT_SUPPORTED;                                                                          \
        body;                                                                                                          \
        return gpus_are_lost ? RSMI_STATUS_FILE_ERROR : RSMI_STATUS_SUCCESS;                                           \
    }

static void fill_frequencies(rsmi_frequencies_t *list, uint64_t step)
{
    list->num_supported = 3;
    list->current = 1;
    for (unsigned i = 0; i < 3; i++)
        list->frequency[i] = (i + 1) * step;
}

rsmi_status_t rsmi_dev_pci_throughput_get(uint32_t gpu, uint64_t *sent, uint64_t *received, uint64_t *largest)
{
    if (gpu > 0 || !sent)
        return gpu > 0 ? RSMI_STATUS_NOT_SUPPORTED : RSMI_STATUS_INVALID_ARGS;
    seconds_slept++;
    *sent = 11, *received = 12, *largest = 13;
    return RSMI_STATUS_SUCCESS;
}

#ifdef ROCM_6
GETTER(current_socket_power, true, *value = 91000000, uint64_t *value)
#endif
GETTER(energy_count, true, (*ticks = energy, *resolution = 15.25F, *time = 1), uint64_t *ticks, float *resolution,
       uint64_t *time)
GETTER(power_ave, sensor == 0, *value = 90000000, uint32_t sensor, uint64_t *value)
GETTER(power_cap, sensor == 0, *value = 500000000, uint32_t sensor, uint64_t *value)
GETTER(power_cap_range, sensor == 0, (*most = 560000000, *least = 1), uint32_t sensor, uint64_t *most, uint64_t *least)
GETTER(busy_percent, true, *value = 88, uint32_t *value)
GETTER(memory_busy_percent, true, *value = 33, uint32_t *value)
GETTER(memory_usage, true, *value = type == RSMI_MEM_TYPE_GTT ? 5 : 6ULL << 32, rsmi_memory_type_t type,
       uint64_t *value)
GETTER(memory_total, true, *value = type == RSMI_MEM_TYPE_GTT ? 7 : 8ULL << 32, rsmi_memory_type_t type,
       uint64_t *value)
GETTER(temp_metric, sensor > 0,
       *value = metric == RSMI_TEMP_CRITICAL      ? 100000
                : sensor == RSMI_TEMP_TYPE_MEMORY ? 42000
                                                  : 41000,
       uint32_t sensor, rsmi_temperature_metric_t metric, int64_t *value)
GETTER(fan_rpms, gpu == 0 && sensor == 0, *value = 1500, uint32_t sensor, int64_t *value)
GETTER(fan_speed, gpu == 0 && sensor == 0, *value = 128, uint32_t sensor, int64_t *value)
GETTER(gpu_clk_freq, true, fill_frequencies(list, type == RSMI_CLK_TYPE_MEM ? 400000000 : 850000000),
       rsmi_clk_type_t type, rsmi_frequencies_t *list)
