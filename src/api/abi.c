#include "api/abi.h"

#include <stddef.h>
#include <string.h>

#include "core/registry.h"
#include "definitions/presets.h"

enum {
    OLDEST = PAPI_VERSION_NUMBER(7, 0, 0, 0),
    PRESENT_LAYOUT = PAPI_VERSION_NUMBER(7, 2, 0, 0),
    NEWEST = PAPI_VERSION_NUMBER(7, 3, 0, 0),
};

/* Before 7.2 the event info ended before its qualifiers, and the component info lacked two fields in its middle. */
#define OLD_EVENT_INFO_SIZE offsetof(PAPI_event_info_t, num_quals)
#define GAP_START offsetof(PAPI_component_info_t, partially_disabled_reason)
#define NUMBERS_START offsetof(PAPI_component_info_t, initialized)
#define NUMBERS_END (offsetof(PAPI_component_info_t, component_type) + sizeof(int))
#define POINTERS_START offsetof(PAPI_component_info_t, pmu_names)

struct old_component_info {
    char head[GAP_START];
    int numbers[(NUMBERS_END - NUMBERS_START) / sizeof(int)];
    union {
        char *alignment;
        char bytes[sizeof(PAPI_component_info_t) - POINTERS_START];
    } tail;
};

/* The layouts that existing binaries were compiled with. */
_Static_assert(sizeof(PAPI_event_info_t) == 23068 && OLD_EVENT_INFO_SIZE == 6680, "PAPI_event_info_t");
_Static_assert(offsetof(PAPI_event_info_t, count) == 2208 && offsetof(PAPI_event_info_t, name) == 2584,
               "PAPI_event_info_t");
_Static_assert(offsetof(PAPI_component_info_t, disabled) == 1536 && offsetof(PAPI_component_info_t, num_cntrs) == 2576,
               "PAPI_component_info_t");
_Static_assert(offsetof(struct old_component_info, numbers[2]) == 1548, "num_cntrs before 7.2");
_Static_assert(sizeof(PAPI_hw_info_t) == 1480 && offsetof(PAPI_hw_info_t, cpu_max_mhz) == 304, "PAPI_hw_info_t");
_Static_assert(sizeof(PAPI_dmem_info_t) == 96 && sizeof(PAPI_preload_info_t) == 258,
               "PAPI_dmem_info_t, PAPI_preload_info_t");
_Static_assert(PAPI_END_idx == 108 && PAPI_TOT_INS_idx == 0x32 && PAPI_NTV_ENUM_GROUPS == 25, "numbering");
#ifdef __LP64__
_Static_assert(sizeof(PAPI_component_info_t) == 3296 && sizeof(struct old_component_info) == 2272,
               "PAPI_component_info_t");
_Static_assert(sizeof(PAPI_option_t) == 264 && sizeof(PAPI_sprofil_t) == 32, "PAPI_option_t, PAPI_sprofil_t");
_Static_assert(sizeof(PAPI_address_map_t) == 1072 && sizeof(PAPI_exe_info_t) == 2096, "PAPI_exe_info_t");
#endif

/* The oldest version asked for since the last shutdown, or 0. */
static int adopted;

static bool has_old_layout(int version)
{
    return version && version < PRESENT_LAYOUT;
}

int abi_check(int version)
{
    if (version < OLDEST || version > NEWEST || (version & 0xffff))
        return fail(PAPI_EINVAL,
                    "0x%08x is not the PAPI_VER_CURRENT of PAPI 7.0 to 7.3; pass that constant, and rebuild the "
                    "program if it was built against another version",
                    (unsigned)version);
    if (adopted && has_old_layout(version) != has_old_layout(adopted))
        return fail(PAPI_EINVAL,
                    "this process has initialised the library for PAPI 7.%d, whose structures differ from those of "
                    "7.%d; rebuild all its parts against one version",
                    PAPI_VERSION_MINOR(adopted), PAPI_VERSION_MINOR(version));
    return PAPI_OK;
}

void abi_adopt(int version)
{
    if (!adopted || version < adopted)
        adopted = version;
}

void abi_forget(void)
{
    adopted = 0;
}

int abi_version(void)
{
    return adopted ? adopted : PAPI_VERSION;
}

int abi_preset_count(void)
{
    return adopted == NEWEST ? PRESET_COUNT : PAPI_END_idx;
}

/* 7.2 put one modifier before the presets' and two more before the natives'. */
int abi_modifier(int modifier)
{
    if (!has_old_layout(adopted) || modifier <= PAPI_ENUM_FIRST || modifier > PAPI_NTV_ENUM_GROUPS)
        return modifier;
    return modifier < PAPI_PRESET_ENUM_FP ? modifier + 1 : modifier + 3;
}

void abi_store_event_info(const PAPI_event_info_t *info, PAPI_event_info_t *callers)
{
    unsigned old_categories = info->event_type >> 1;

    memcpy(callers, info, has_old_layout(adopted) ? OLD_EVENT_INFO_SIZE : sizeof *info);
    if (has_old_layout(adopted))
        memcpy((char *)callers + offsetof(PAPI_event_info_t, event_type), &old_categories, sizeof old_categories);
}

const PAPI_component_info_t *abi_component_info(const PAPI_component_info_t *info)
{
    static struct old_component_info copies[MAX_COMPONENTS];
    struct old_component_info *copy = &copies[info->CmpIdx], fresh = {0};

    if (!has_old_layout(adopted))
        return info;
    memcpy(fresh.head, info, sizeof fresh.head);
    memcpy(fresh.numbers, (const char *)info + NUMBERS_START, sizeof fresh.numbers);
    memcpy(fresh.tail.bytes, (const char *)info + POINTERS_START, sizeof fresh.tail.bytes);
    /* Other threads may be reading the copy. */
    if (memcmp((const char *)copy, (const char *)&fresh, sizeof fresh) != 0)
        *copy = fresh;
    return (const PAPI_component_info_t *)copy;
}
