/* The device calls. All the CPUs are one device; the two kinds of GPU are listed, as programs expect, but empty. */
#include "api/debug.h"
#include "api/guard.h"
#include "os/topology.h"

/* A handle is the address of one of these, and its index is the type's id. */
static const char type_names[PAPI_DEV_TYPE_ID__MAX_NUM][8] = {"CPU", "NVIDIA", "AMD/ATI"};

/* PAPI_enum_dev_type has no argument that holds its place. */
static _Thread_local int next_type;

static int enumerate(int modifier, void **handle)
{
    if (modifier == PAPI_DEV_TYPE_ENUM__FIRST) {
        next_type = 0;
        *handle = (void *)type_names[PAPI_DEV_TYPE_ID__CPU];
        return PAPI_OK;
    }
    while (next_type < PAPI_DEV_TYPE_ID__MAX_NUM) {
        int type = next_type++;

        if (modifier & 1 << type) {
            *handle = (void *)type_names[type];
            return PAPI_OK;
        }
    }
    next_type = 0;
    return fail(PAPI_EINVAL, "there are no more types of device; the next call starts again");
}

int PAPI_enum_dev_type(int modifier, void **handle)
{
    /* The end of the list is an answer, which the debug level does not make an error of. */
    return handle ? debug_note(enumerate(modifier, handle)) : api_result(fail_null("handle"));
}

/* The type's id, or an error. */
static int check_arguments(const void *handle, const void *value)
{
    if (!value)
        return fail_null("value");
    for (int type = 0; type < PAPI_DEV_TYPE_ID__MAX_NUM; type++)
        if (handle == type_names[type])
            return type;
    return fail(PAPI_EINVAL, "the handle names no type of device; get one from PAPI_enum_dev_type");
}

static int give_int(void *value, int number)
{
    *(int *)value = number;
    return PAPI_OK;
}

static int give_text(void *value, const char *text)
{
    *(const char **)value = text;
    return PAPI_OK;
}

static int type_attribute(const void *handle, PAPI_dev_type_attr_e attribute, void *value)
{
    int type = check_arguments(handle, value);

    if (type < 0)
        return type;
    bool cpu = type == PAPI_DEV_TYPE_ID__CPU;
    switch (attribute) {
    case PAPI_DEV_TYPE_ATTR__INT_PAPI_ID:
        return give_int(value, type);
    case PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID:
        return give_int(value, cpu ? PAPI_get_hardware_info()->vendor : PAPI_VENDOR_UNKNOWN);
    case PAPI_DEV_TYPE_ATTR__CHAR_NAME:
        return give_text(value, cpu ? PAPI_get_hardware_info()->vendor_string : type_names[type]);
    case PAPI_DEV_TYPE_ATTR__INT_COUNT:
        return give_int(value, cpu);
    case PAPI_DEV_TYPE_ATTR__CHAR_STATUS:
        return give_text(value, cpu ? "Device Initialized"
                                    : "Not looked for; papi_native_avail lists the GPUs that can be measured");
    }
    return fail(PAPI_ENOSUPP, "%d is no attribute of a type of device; use a PAPI_DEV_TYPE_ATTR value", attribute);
}

int PAPI_get_dev_type_attr(void *handle, PAPI_dev_type_attr_e attribute, void *value)
{
    int status = api_enter();

    return api_leave(status == PAPI_OK ? type_attribute(handle, attribute, value) : status);
}

/* The attributes give the size of these four caches, then their line sizes, lines and ways. A missing one gives 0. */
static int cache_attribute(const PAPI_mh_info_t *hierarchy, int offset)
{
    static const struct {
        int level;
        int holds;
    } caches[] = {{0, PAPI_MH_TYPE_INST}, {0, PAPI_MH_TYPE_DATA}, {1, PAPI_MH_TYPE_DATA}, {2, PAPI_MH_TYPE_DATA}};
    const PAPI_mh_cache_info_t *cache = hierarchy->level[caches[offset % 4].level].cache;

    for (int slot = 0; slot < PAPI_MH_MAX_LEVELS; slot++, cache++)
        if (cache->type & caches[offset % 4].holds)
            return (int[]){cache->size, cache->line_size, cache->num_lines, cache->associativity}[offset / 4];
    return 0;
}

static int numa_attribute(int (*find)(int), int id, int limit, void *value)
{
    if (id < 0 || id >= limit)
        return fail(PAPI_EINVAL, "the id %d is out of range; give one from 0 to %d", id, limit - 1);
    int number = find(id);
    return number < 0 ? fail(PAPI_ENOSUPP, "the kernel does not describe its NUMA nodes; check that /sys is mounted")
                      : give_int(value, number);
}

static int device_attribute(const void *handle, int id, PAPI_dev_attr_e attribute, void *value)
{
    int type = check_arguments(handle, value);

    if (type < 0)
        return type;
    if (type != PAPI_DEV_TYPE_ID__CPU)
        return fail(PAPI_ENOSUPP, "Tally does not look for GPUs; ask the vendor's own library");
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();
    if (attribute >= PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE && attribute <= PAPI_DEV_ATTR__CPU_UINT_L3U_CACHE_ASSOC)
        return give_int(
            value, cache_attribute(&hardware->mem_hierarchy, (int)attribute - PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE));
    switch (attribute) {
    case PAPI_DEV_ATTR__CPU_CHAR_NAME:
        return give_text(value, hardware->model_string);
    case PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT:
        return give_int(value, hardware->sockets);
    case PAPI_DEV_ATTR__CPU_UINT_NUMA_COUNT:
        return give_int(value, hardware->nnodes);
    case PAPI_DEV_ATTR__CPU_UINT_CORE_COUNT:
        return give_int(value, hardware->cores);
    case PAPI_DEV_ATTR__CPU_UINT_THREAD_COUNT:
        return give_int(value, hardware->totalcpus);
    case PAPI_DEV_ATTR__CPU_UINT_FAMILY:
        return give_int(value, hardware->cpuid_family);
    case PAPI_DEV_ATTR__CPU_UINT_MODEL:
        return give_int(value, hardware->cpuid_model);
    case PAPI_DEV_ATTR__CPU_UINT_STEPPING:
        return give_int(value, hardware->cpuid_stepping);
    case PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE:
        return numa_attribute(topology_node_megabytes, id, hardware->nnodes, value);
    case PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY:
        return numa_attribute(topology_node_of, id, hardware->totalcpus, value);
    case PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA:
        return numa_attribute(topology_node_cpus, id, hardware->nnodes, value);
    default:
        return fail(PAPI_ENOSUPP, "%d is no attribute of a CPU; use a PAPI_DEV_ATTR__CPU value", attribute);
    }
}

int PAPI_get_dev_attr(void *handle, int id, PAPI_dev_attr_e attribute, void *value)
{
    int status = api_enter();

    return api_leave(status == PAPI_OK ? device_attribute(handle, id, attribute, value) : status);
}
