/* What the machine and the program are like. Each answer is worked out when it is first asked for. */
#include <stdlib.h>
#include <string.h>

#include "api/guard.h"
#include "api/implicit.h"
#include "os/caches.h"
#include "os/clock.h"
#include "os/cpuinfo.h"
#include "os/machine.h"
#include "os/program.h"
#include "os/topology.h"

/* Another thread may still be reading an earlier list of libraries, so each lasts as long as the library does. */
struct library_list {
    PAPI_shlib_info_t libraries;
    struct library_list *older;
};

static struct {
    unsigned generation;
    bool have_hardware;
    bool have_executable;
    PAPI_hw_info_t hardware;
    PAPI_exe_info_t executable;
    struct library_list *lists;
} known;

/* api_enter, after which `known` holds nothing from before the last shutdown or fork. */
static int enter_afresh(void)
{
    int status = api_enter();

    if (status != PAPI_OK || known.generation == implicit_generation())
        return status;
    known.generation = implicit_generation();
    known.have_hardware = known.have_executable = false;
    while (known.lists) {
        struct library_list *list = known.lists;

        known.lists = list->older;
        free(list->libraries.map);
        free(list);
    }
    return PAPI_OK;
}

/* False if some of it is a guess. Few programs test for NULL, so they get the guess and a warning. */
static bool describe_hardware(PAPI_hw_info_t *info)
{
    static atomic_bool warned;
    unsigned mark = files_mark();

    memset(info, 0, sizeof *info);
    cpuinfo_identify(info);
    topology_count(info);
    caches_describe(&info->mem_hierarchy);
    tlbs_describe(&info->mem_hierarchy, info->vendor);
    info->cpu_max_mhz = info->clock_mhz = machine_max_mhz();
    info->mhz = (float)info->cpu_max_mhz;
    info->cpu_min_mhz = clock_min_mhz();
    info->virtualized = machine_hypervisor(info->virtual_vendor_string) != HYPERVISOR_NONE;
    if (files_confirm(mark, PAPI_OK) == PAPI_OK)
        return true;
    warn_once(&warned, "PAPI_get_hardware_info gives an incomplete answer: %s", error_text());
    return false;
}

const PAPI_hw_info_t *PAPI_get_hardware_info(void)
{
    int status = enter_afresh();

    if (status == PAPI_OK && !known.have_hardware)
        known.have_hardware = describe_hardware(&known.hardware);
    return api_leave(status) == PAPI_OK ? &known.hardware : NULL;
}

const PAPI_exe_info_t *PAPI_get_executable_info(void)
{
    int status = enter_afresh();

    if (status == PAPI_OK && !known.have_executable) {
        program_executable(&known.executable);
        known.have_executable = true;
    }
    return api_leave(status) == PAPI_OK ? &known.executable : NULL;
}

static bool same_libraries(const PAPI_shlib_info_t *one, const PAPI_shlib_info_t *other)
{
    return one->count == other->count &&
           (one->count == 0 || memcmp(one->map, other->map, (size_t)one->count * sizeof *one->map) == 0);
}

static int current_libraries(const PAPI_shlib_info_t **libraries)
{
    PAPI_shlib_info_t now;
    int status = program_libraries(&now);

    if (status != PAPI_OK)
        return status;
    struct library_list *list = known.lists;
    while (list && !same_libraries(&list->libraries, &now))
        list = list->older;
    if (!list && (list = malloc(sizeof *list))) {
        *list = (struct library_list){now, known.lists};
        known.lists = list;
    } else {
        free(now.map);
    }
    if (!list)
        return fail_no_memory();
    *libraries = &list->libraries;
    return PAPI_OK;
}

const PAPI_shlib_info_t *PAPI_get_shared_lib_info(void)
{
    const PAPI_shlib_info_t *libraries = NULL;
    int status = enter_afresh();

    api_leave(status == PAPI_OK ? current_libraries(&libraries) : status);
    return libraries;
}

int PAPI_get_dmem_info(PAPI_dmem_info_t *info)
{
    return api_result(info ? program_memory(info) : fail_null("info"));
}
