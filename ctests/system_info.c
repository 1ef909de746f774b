/* The machine, the program and the devices, checked against what libc says. ctests/sim/topology.c has exact values. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/fixtures.h"

static int initialised = 1, zeroed;

static void need_init_except_for_memory(void)
{
    PAPI_dmem_info_t memory;
    void *handle;

    for (int round = 0; round < 2; round++) {
        CHECK(!PAPI_get_hardware_info() && !PAPI_get_executable_info() && !PAPI_get_shared_lib_info());
        CHECK_OK(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &handle));
        CHECK_EQ(PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__INT_COUNT, &(int){0}), PAPI_ENOINIT);
        CHECK_OK(PAPI_get_dmem_info(&memory));
        init_library();
        CHECK(PAPI_get_hardware_info() && PAPI_get_executable_info() && PAPI_get_shared_lib_info());
        PAPI_shutdown();
    }
    CHECK_EQ(PAPI_get_dmem_info(NULL), PAPI_EINVAL);
}

static void hardware_adds_up(void)
{
    init_library();
    const PAPI_hw_info_t *info = PAPI_get_hardware_info();

    CHECK_EQ(info->totalcpus, sysconf(_SC_NPROCESSORS_ONLN));
    CHECK_RANGE(info->sockets * info->cores * info->threads, info->totalcpus, 2 * info->totalcpus * info->sockets);
    CHECK(info->ncpu * info->nnodes >= info->totalcpus);
    CHECK_RANGE(info->cpu_min_mhz, 1, info->cpu_max_mhz);
    CHECK(*info->vendor_string && *info->model_string);
    CHECK(PAPI_get_hardware_info() == info);
}

static bool within(uintptr_t address, vptr_t start, vptr_t end)
{
    return address >= (uintptr_t)start && address < (uintptr_t)end;
}

static void executable_holds_its_code_and_data(void)
{
    char *path = realpath("/proc/self/exe", NULL);

    init_library();
    const PAPI_exe_info_t *info = PAPI_get_executable_info();
    const PAPI_address_map_t *map = &info->address_info;
    CHECK(path && strcmp(info->fullname, path) == 0);
    CHECK(strcmp(map->name, "system_info") == 0);
    CHECK(within((uintptr_t)within, map->text_start, map->text_end));
    CHECK(within((uintptr_t)&initialised, map->data_start, map->data_end));
    CHECK(within((uintptr_t)&zeroed, map->bss_start, map->bss_end));
    free(path);
}

static const PAPI_address_map_t *library_called(const PAPI_shlib_info_t *libraries, const char *part)
{
    for (int i = 0; i < libraries->count; i++)
        if (strstr(libraries->map[i].name, part))
            return &libraries->map[i];
    return NULL;
}

static void libraries_follow_dlopen_and_old_lists_stay_valid(void)
{
    init_library();
    const PAPI_shlib_info_t *before = PAPI_get_shared_lib_info();
    CHECK(PAPI_get_shared_lib_info() == before);
    CHECK(!library_called(before, "vdso") && !library_called(before, "system_info"));

    void *library = library_called(before, "libresolv") ? NULL : dlopen("libresolv.so.2", RTLD_NOW);
    if (!library)
        skip("cannot newly load libresolv.so.2, which stands for any library");
    const PAPI_address_map_t *map = library_called(PAPI_get_shared_lib_info(), "/libresolv");
    CHECK(map && within((uintptr_t)dlsym(library, "inet_net_pton"), map->text_start, map->text_end));
    CHECK(!library_called(before, "libresolv"));
}

static void memory_grows_by_what_is_mapped_and_touched(void)
{
    enum { KIB = 16384 };
    PAPI_dmem_info_t before, after, freed;

    CHECK_OK(PAPI_get_dmem_info(&before));
    char *block = mmap(NULL, KIB * 1024, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    CHECK(block != MAP_FAILED);
    CHECK_OK(PAPI_get_dmem_info(&after));
    munmap(block, KIB * 1024);
    CHECK_OK(PAPI_get_dmem_info(&freed));

    CHECK_RANGE(after.size - before.size, KIB, KIB + 1024);
    CHECK_RANGE(after.heap - before.heap, KIB, KIB + 1024);
    CHECK(after.resident - before.resident > KIB / 2 && freed.high_water_mark - freed.resident > KIB / 2);
    CHECK(freed.peak >= after.size && freed.size < after.size);
    CHECK(after.text > 0 && after.stack > 0 && after.pte > 0);
    CHECK_RANGE(after.shared, 0, after.resident - KIB / 2);
    CHECK_EQ(after.pagesize, getpagesize());
}

static int type_number(void *handle, PAPI_dev_type_attr_e attribute)
{
    int value = -1;

    CHECK_OK(PAPI_get_dev_type_attr(handle, attribute, &value));
    return value;
}

static void types_of_device_are_listed_again_and_again(void)
{
    void *handle;

    init_library();
    CHECK_OK(PAPI_set_debug(PAPI_VERB_ESTOP));
    for (int round = 0; round < 2; round++) {
        for (int id = 0; id < PAPI_DEV_TYPE_ID__MAX_NUM; id++) {
            CHECK_OK(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &handle));
            CHECK_EQ(type_number(handle, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID), id);
            CHECK_EQ(type_number(handle, PAPI_DEV_TYPE_ATTR__INT_COUNT), id == PAPI_DEV_TYPE_ID__CPU);
        }
        CHECK_EQ(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &handle), PAPI_EINVAL);
    }
    CHECK_OK(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ROCM, &handle));
    CHECK_EQ(type_number(handle, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID), PAPI_DEV_TYPE_ID__ROCM);
    CHECK_OK(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__FIRST, &handle));
    CHECK_EQ(type_number(handle, PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID), PAPI_get_hardware_info()->vendor);
}

static void device_calls_refuse_bad_use(void)
{
    void *cpu, *gpu;
    int value = 7;

    init_library();
    CHECK_EQ(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__CPU, NULL), PAPI_EINVAL);
    CHECK_OK(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &cpu));
    CHECK_OK(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &gpu));
    CHECK_EQ(PAPI_get_dev_type_attr(&value, PAPI_DEV_TYPE_ATTR__INT_COUNT, &value), PAPI_EINVAL);
    CHECK_EQ(PAPI_get_dev_type_attr(cpu, PAPI_DEV_TYPE_ATTR__INT_COUNT, NULL), PAPI_EINVAL);
    CHECK_EQ(PAPI_get_dev_type_attr(cpu, (PAPI_dev_type_attr_e)99, &value), PAPI_ENOSUPP);
    CHECK_EQ(PAPI_get_dev_attr(NULL, 0, PAPI_DEV_ATTR__CPU_UINT_MODEL, &value), PAPI_EINVAL);
    CHECK_EQ(PAPI_get_dev_attr(cpu, 0, PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE, &value), PAPI_ENOSUPP);
    CHECK_EQ(PAPI_get_dev_attr(gpu, 0, PAPI_DEV_ATTR__CUDA_UINT_WARP_SIZE, &value), PAPI_ENOSUPP);
    CHECK_EQ(PAPI_get_dev_attr(cpu, -1, PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY, &value), PAPI_EINVAL);
    CHECK_EQ(PAPI_get_dev_attr(cpu, INT_MAX, PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE, &value), PAPI_EINVAL);
    CHECK_EQ(value, 7);
}

TEST_MAIN(CASE(need_init_except_for_memory), CASE(hardware_adds_up), CASE(executable_holds_its_code_and_data),
          CASE(libraries_follow_dlopen_and_old_lists_stay_valid), CASE(memory_grows_by_what_is_mapped_and_touched),
          CASE(types_of_device_are_listed_again_and_again), CASE(device_calls_refuse_bad_use))
