/* The Fortran calls. These definitions are the one list: calls.awk derives from them the other spellings of each name
 * and the module's interfaces. const means intent(in), [] an array, and an int by value a string's hidden length. */
#include <stdatomic.h>
#include <string.h>

#include "api/guard.h"
#include "api/implicit.h"
#include "fortran/text.h"

/* ---- Life cycle and errors ---- */

void papif_library_init(int *version)
{
    *version = PAPI_library_init(*version);
}

void papif_is_initialized(int *level)
{
    *level = PAPI_is_initialized();
}

void papif_shutdown(void)
{
    PAPI_shutdown();
}

void papif_set_debug(const int *level, int *check)
{
    *check = PAPI_set_debug(*level);
}

void papif_perror(const char *prefix, int prefix_length)
{
    char copy[room_for(prefix, prefix_length)];

    PAPI_perror(from_fortran(copy, sizeof copy, prefix));
}

/* ---- Regions ---- */

void papif_hl_region_begin(const char *region, int *check, int region_length)
{
    char copy[room_for(region, region_length)];

    *check = PAPI_hl_region_begin(from_fortran(copy, sizeof copy, region));
}

void papif_hl_read(const char *region, int *check, int region_length)
{
    char copy[room_for(region, region_length)];

    *check = PAPI_hl_read(from_fortran(copy, sizeof copy, region));
}

void papif_hl_region_end(const char *region, int *check, int region_length)
{
    char copy[room_for(region, region_length)];

    *check = PAPI_hl_region_end(from_fortran(copy, sizeof copy, region));
}

void papif_hl_stop(int *check)
{
    *check = PAPI_hl_stop();
}

/* ---- Event sets ---- */

void papif_create_eventset(int *set, int *check)
{
    *check = PAPI_create_eventset(set);
}

void papif_cleanup_eventset(const int *set, int *check)
{
    *check = PAPI_cleanup_eventset(*set);
}

void papif_destroy_eventset(int *set, int *check)
{
    *check = PAPI_destroy_eventset(set);
}

void papif_add_event(const int *set, const int *code, int *check)
{
    *check = PAPI_add_event(*set, *code);
}

void papif_add_events(const int *set, const int codes[], const int *count, int *check)
{
    *check = PAPI_add_events(*set, (int *)codes, *count);
}

void papif_add_named_event(const int *set, const char *name, int *check, int name_length)
{
    char copy[room_for(name, name_length)];

    *check = PAPI_add_named_event(*set, from_fortran(copy, sizeof copy, name));
}

void papif_remove_event(const int *set, const int *code, int *check)
{
    *check = PAPI_remove_event(*set, *code);
}

void papif_remove_events(const int *set, const int codes[], const int *count, int *check)
{
    *check = PAPI_remove_events(*set, (int *)codes, *count);
}

void papif_remove_named_event(const int *set, const char *name, int *check, int name_length)
{
    char copy[room_for(name, name_length)];

    *check = PAPI_remove_named_event(*set, from_fortran(copy, sizeof copy, name));
}

void papif_list_events(const int *set, int codes[], int *count, int *check)
{
    *check = PAPI_list_events(*set, codes, count);
}

void papif_num_events(const int *set, int *count)
{
    *count = PAPI_num_events(*set);
}

void papif_state(const int *set, int *state, int *check)
{
    *check = PAPI_state(*set, state);
}

void papif_assign_eventset_component(const int *set, const int *component, int *check)
{
    *check = PAPI_assign_eventset_component(*set, *component);
}

/* ---- Counting ---- */

void papif_start(const int *set, int *check)
{
    *check = PAPI_start(*set);
}

void papif_stop(const int *set, long long values[], int *check)
{
    *check = PAPI_stop(*set, values);
}

void papif_read(const int *set, long long values[], int *check)
{
    *check = PAPI_read(*set, values);
}

void papif_read_ts(const int *set, long long values[], long long *cycles, int *check)
{
    *check = PAPI_read_ts(*set, values, cycles);
}

void papif_accum(const int *set, long long values[], int *check)
{
    *check = PAPI_accum(*set, values);
}

void papif_reset(const int *set, int *check)
{
    *check = PAPI_reset(*set);
}

void papif_write(const int *set, const long long values[], int *check)
{
    *check = PAPI_write(*set, (long long *)values);
}

/* ---- Events ---- */

void papif_enum_event(int *code, const int *modifier, int *check)
{
    *check = PAPI_enum_event(code, *modifier);
}

void papif_event_code_to_name(const int *code, char *name, int *check, int name_length)
{
    char text[PAPI_MAX_STR_LEN];

    *check = PAPI_event_code_to_name(*code, text);
    if (*check == PAPI_OK)
        to_fortran(name, name_length, text);
}

void papif_event_name_to_code(const char *name, int *code, int *check, int name_length)
{
    char copy[room_for(name, name_length)];

    *check = PAPI_event_name_to_code(from_fortran(copy, sizeof copy, name), code);
}

void papif_get_event_info(const int *code, char *symbol, char *long_descr, char *short_descr, int *count, char *note,
                          const int *flags, int *check, int symbol_length, int long_descr_length,
                          int short_descr_length, int note_length)
{
    PAPI_event_info_t info;

    (void)flags;
    *check = implicit_event_info(*code, &info);
    if (*check != PAPI_OK)
        return;
    to_fortran(symbol, symbol_length, info.symbol);
    to_fortran(long_descr, long_descr_length, info.long_descr);
    to_fortran(short_descr, short_descr_length, info.short_descr);
    to_fortran(note, note_length, info.note);
    *count = (int)info.count;
}

void papif_query_event(const int *code, int *check)
{
    *check = PAPI_query_event(*code);
}

void papif_query_named_event(const char *name, int *check, int name_length)
{
    char copy[room_for(name, name_length)];

    *check = PAPI_query_named_event(from_fortran(copy, sizeof copy, name));
}

/* ---- Components and options ---- */

void papif_get_component_index(const char *name, int *component, int name_length)
{
    char copy[room_for(name, name_length)];

    *component = PAPI_get_component_index(from_fortran(copy, sizeof copy, name));
}

void papif_num_hwctrs(int *count)
{
    *count = PAPI_num_hwctrs();
}

void papif_num_cmp_hwctrs(const int *component, int *count)
{
    *count = PAPI_num_cmp_hwctrs(*component);
}

void papif_set_domain(const int *domain, int *check)
{
    *check = PAPI_set_domain(*domain);
}

void papif_set_cmp_domain(const int *domain, const int *component, int *check)
{
    *check = PAPI_set_cmp_domain(*domain, *component);
}

void papif_set_granularity(const int *granularity, int *check)
{
    *check = PAPI_set_granularity(*granularity);
}

void papif_set_cmp_granularity(const int *granularity, const int *component, int *check)
{
    *check = PAPI_set_cmp_granularity(*granularity, *component);
}

void papif_set_event_domain(const int *set, const int *domain, int *check)
{
    *check = PAPI_set_opt(PAPI_DOMAIN, &(PAPI_option_t){.domain = {.eventset = *set, .domain = *domain}});
}

/* The call names no set. As in PAPI, it means the first. */
void papif_set_inherit(const int *inherit, int *check)
{
    *check = PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {.eventset = 0, .inherit = *inherit}});
}

static void give_result(int result, int *value, int *check)
{
    *check = result < 0 ? result : PAPI_OK;
    if (result >= 0)
        *value = result;
}

void papif_get_domain(const int *set, int *domain, const int *mode, int *check)
{
    PAPI_option_t option = {.domain.eventset = *set};

    if (*mode == PAPI_DEFDOM)
        give_result(PAPI_get_opt(PAPI_DEFDOM, NULL), domain, check);
    else if (*mode != PAPI_DOMAIN)
        *check = api_result(fail(PAPI_EINVAL, "the mode is %d; give PAPI_DOMAIN or PAPI_DEFDOM", *mode));
    else if ((*check = PAPI_get_opt(PAPI_DOMAIN, &option)) == PAPI_OK)
        *domain = option.domain.domain;
}

void papif_get_granularity(const int *set, int *granularity, const int *mode, int *check)
{
    PAPI_option_t option = {.granularity.eventset = *set};

    if (*mode == PAPI_DEFGRN)
        give_result(PAPI_get_opt(PAPI_DEFGRN, NULL), granularity, check);
    else if (*mode != PAPI_GRANUL)
        *check = api_result(fail(PAPI_EINVAL, "the mode is %d; give PAPI_GRANUL or PAPI_DEFGRN", *mode));
    else if ((*check = PAPI_get_opt(PAPI_GRANUL, &option)) == PAPI_OK)
        *granularity = option.granularity.granularity;
}

void papif_get_clockrate(int *mhz)
{
    *mhz = PAPI_get_opt(PAPI_CLOCKRATE, NULL);
}

void papif_get_preload(char *variable, int *check, int variable_length)
{
    PAPI_option_t option;

    *check = PAPI_get_opt(PAPI_PRELOAD, &option);
    if (*check == PAPI_OK)
        to_fortran(variable, variable_length, option.preload.lib_preload_env);
}

void papif_multiplex_init(int *check)
{
    *check = PAPI_multiplex_init();
}

void papif_set_multiplex(const int *set, int *check)
{
    *check = PAPI_set_multiplex(*set);
}

void papif_get_multiplex(const int *set, int *answer)
{
    *answer = PAPI_get_multiplex(*set);
}

/* ---- Threads ---- */

typedef unsigned long id_function(void);

void papif_thread_init(id_function *thread_id, int *check)
{
    *check = PAPI_thread_init(thread_id);
}

void papif_thread_id(unsigned long *id)
{
    *id = PAPI_thread_id();
}

void papif_register_thread(int *check)
{
    *check = PAPI_register_thread();
}

void papif_unregister_thread(int *check)
{
    *check = PAPI_unregister_thread();
}

/* PAPI's own misspelling, which programs link against. */
void papif_unregster_thread(int *check)
{
    *check = PAPI_unregister_thread();
}

void papif_lock(const int *lock, int *check)
{
    *check = PAPI_lock(*lock);
}

void papif_unlock(const int *lock, int *check)
{
    *check = PAPI_unlock(*lock);
}

/* ---- Timers and rates ---- */

void papif_get_real_cyc(long long *cycles)
{
    *cycles = PAPI_get_real_cyc();
}

void papif_get_real_nsec(long long *time)
{
    *time = PAPI_get_real_nsec();
}

void papif_get_real_usec(long long *time)
{
    *time = PAPI_get_real_usec();
}

void papif_get_virt_cyc(long long *cycles)
{
    *cycles = PAPI_get_virt_cyc();
}

void papif_get_virt_usec(long long *time)
{
    *time = PAPI_get_virt_usec();
}

void papif_flips_rate(const int *code, float *real_time, float *process_time, long long *instructions, float *mflips,
                      int *check)
{
    *check = PAPI_flips_rate(*code, real_time, process_time, instructions, mflips);
}

void papif_flops_rate(const int *code, float *real_time, float *process_time, long long *operations, float *mflops,
                      int *check)
{
    *check = PAPI_flops_rate(*code, real_time, process_time, operations, mflops);
}

void papif_ipc(float *real_time, float *process_time, long long *instructions, float *ipc, int *check)
{
    *check = PAPI_ipc(real_time, process_time, instructions, ipc);
}

void papif_epc(const int *code, float *real_time, float *process_time, long long *reference_cycles,
               long long *core_cycles, long long *events, float *epc, int *check)
{
    *check = PAPI_epc(*code, real_time, process_time, reference_cycles, core_cycles, events, epc);
}

void papif_rate_stop(int *check)
{
    *check = PAPI_rate_stop();
}

/* ---- The machine and the program ---- */

void papif_get_hardware_info(int *ncpu, int *nnodes, int *totalcpus, int *vendor, char *vendor_string, int *model,
                             char *model_string, float *revision, float *mhz, int vendor_string_length,
                             int model_string_length)
{
    const PAPI_hw_info_t *info = PAPI_get_hardware_info();
    const PAPI_hw_info_t unknown = {0};

    if (!info)
        info = &unknown;
    *ncpu = info->ncpu;
    *nnodes = info->nnodes;
    *totalcpus = info->totalcpus;
    *vendor = info->vendor;
    to_fortran(vendor_string, vendor_string_length, info->vendor_string);
    *model = info->model;
    to_fortran(model_string, model_string_length, info->model_string);
    *revision = info->revision;
    *mhz = info->mhz;
}

void papif_get_exe_info(char *fullname, char *name, long long *text_start, long long *text_end, long long *data_start,
                        long long *data_end, long long *bss_start, long long *bss_end, int *check, int fullname_length,
                        int name_length)
{
    const PAPI_exe_info_t *info = PAPI_get_executable_info();

    *check = info ? PAPI_OK : PAPI_ENOINIT;
    if (!info)
        return;
    to_fortran(fullname, fullname_length, info->fullname);
    to_fortran(name, name_length, info->address_info.name);
    *text_start = (long long)(uintptr_t)info->address_info.text_start;
    *text_end = (long long)(uintptr_t)info->address_info.text_end;
    *data_start = (long long)(uintptr_t)info->address_info.data_start;
    *data_end = (long long)(uintptr_t)info->address_info.data_end;
    *bss_start = (long long)(uintptr_t)info->address_info.bss_start;
    *bss_end = (long long)(uintptr_t)info->address_info.bss_end;
}

void papif_get_dmem_info(long long sizes[], int *check)
{
    PAPI_dmem_info_t info;

    _Static_assert(sizeof info == PAPIF_DMEM_MAXVAL * sizeof *sizes, "one element a field");
    *check = PAPI_get_dmem_info(&info);
    if (*check == PAPI_OK)
        memcpy(sizes, &info, sizeof info);
}

/* A pointer does not fit an INTEGER, so Fortran's handle of a type of device is the type's id. */
static _Atomic(void *) device_handles[PAPI_DEV_TYPE_ID__MAX_NUM];

static void *device_handle(int id)
{
    return id >= 0 && id < PAPI_DEV_TYPE_ID__MAX_NUM ? atomic_load(&device_handles[id]) : NULL;
}

void papif_enum_dev_type(const int *modifier, int *handle, int *check)
{
    void *type;

    *check = PAPI_enum_dev_type(*modifier, &type);
    if (*check == PAPI_OK &&
        (*check = PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID, handle)) == PAPI_OK)
        atomic_store(&device_handles[*handle], type);
}

void papif_get_dev_type_attr(const int *handle, const int *attribute, int *value, char *text, int *check,
                             int text_length)
{
    bool is_text = *attribute == PAPI_DEV_TYPE_ATTR__CHAR_NAME || *attribute == PAPI_DEV_TYPE_ATTR__CHAR_STATUS;
    const char *answer = NULL;

    *check = PAPI_get_dev_type_attr(device_handle(*handle), (PAPI_dev_type_attr_e)*attribute,
                                    is_text ? (void *)&answer : value);
    if (answer)
        to_fortran(text, text_length, answer);
}

void papif_get_dev_attr(const int *handle, const int *id, const int *attribute, int *value, char *text, int *check,
                        int text_length)
{
    bool is_text = *attribute == PAPI_DEV_ATTR__CPU_CHAR_NAME;
    const char *answer = NULL;

    *check =
        PAPI_get_dev_attr(device_handle(*handle), *id, (PAPI_dev_attr_e)*attribute, is_text ? (void *)&answer : value);
    if (answer)
        to_fortran(text, text_length, answer);
}
