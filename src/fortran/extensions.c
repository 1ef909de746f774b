/* The Fortran twins of the calls in papi_ext.h, written as calls.c says. A structure's fields are arguments. */
#include <stdlib.h>
#include <string.h>

#include "api/guard.h"
#include "fortran/text.h"

void papif_last_error(char *text, int text_length)
{
    to_fortran(text, text_length, PAPIX_last_error());
}

void papif_last_cause(int *cause)
{
    *cause = (int)PAPIX_last_cause();
}

void papif_describe_event(const int *code, int *kind, int *scope, int *number, char *unit, int *component, int *cpu,
                          int *is_tied, long long *read_every_ns, int codes[], int *count, char *formula, int *check,
                          int unit_length, int formula_length)
{
    PAPIX_description_t event = {.size = sizeof event};

    *check = PAPIX_describe_event(*code, &event);
    if (*check != PAPI_OK)
        return;
    *kind = (int)event.kind;
    *scope = (int)event.scope;
    *number = event.number;
    to_fortran(unit, unit_length, event.unit);
    *component = event.component;
    *cpu = event.cpu;
    *is_tied = event.is_tied;
    *read_every_ns = event.read_every_ns;
    for (int i = 0; codes && i < *count && i < event.term_count; i++)
        codes[i] = event.terms[i];
    *count = event.term_count;
    to_fortran(formula, formula_length, event.formula);
}

void papif_describe_core(const int *kind, char *vendor_string, int *family, int *model, int *stepping, char *name,
                         char *kernel_pmu, char *libpfm_pmu, int *check, int vendor_string_length, int name_length,
                         int kernel_pmu_length, int libpfm_pmu_length)
{
    PAPIX_core_t core = {.size = sizeof core};

    *check = PAPIX_describe_core(*kind, &core);
    if (*check != PAPI_OK)
        return;
    to_fortran(vendor_string, vendor_string_length, core.vendor);
    *family = core.family;
    *model = core.model;
    *stepping = core.stepping;
    to_fortran(name, name_length, core.name);
    to_fortran(kernel_pmu, kernel_pmu_length, core.kernel_pmu);
    to_fortran(libpfm_pmu, libpfm_pmu_length, core.libpfm4_pmu);
}

void papif_encode_event(const int *code, const int *domain, const int *term, long long attr[], char *cpus, int *count,
                        int *check, int cpus_length)
{
    int total = PAPIX_encode_event(*code, *domain, &(PAPIX_encoding_t){.size = sizeof(PAPIX_encoding_t)}, 1);

    if (total >= 0 && (*term < 0 || *term >= total))
        total = api_result(fail(PAPI_EINVAL, "the event has no term %d; give one from 0 to %d", *term, total - 1));
    PAPIX_encoding_t *encodings = total < 0 ? NULL : calloc((size_t)total, sizeof *encodings);
    if (encodings) {
        encodings->size = sizeof *encodings;
        total = PAPIX_encode_event(*code, *domain, encodings, total);
    }
    *check = total < 0 ? total : encodings ? PAPI_OK : api_result(fail_no_memory());
    if (encodings && total >= 0) {
        memcpy(attr, encodings[*term].attr, sizeof encodings->attr);
        to_fortran(cpus, cpus_length, encodings[*term].cpus);
        *count = total;
    }
    free(encodings);
}

void papif_read_raw(const int *set, long long values[], long long wanted_ns[], long long running_ns[],
                    long long marks[], int *check)
{
    int count = PAPI_num_events(*set);
    PAPIX_reading_t *readings = count < 0 ? NULL : calloc((size_t)count + 1, sizeof *readings);

    if (!readings) {
        *check = count < 0 ? count : api_result(fail_no_memory());
        return;
    }
    readings->size = sizeof *readings;
    *check = PAPIX_read_raw(*set, readings);
    for (int i = 0; *check == PAPI_OK && i < count; i++) {
        values[i] = readings[i].count;
        wanted_ns[i] = readings[i].wanted_ns;
        running_ns[i] = readings[i].running_ns;
        marks[i] = readings[i].flags;
    }
    free(readings);
}

void papif_read_coverage(const int *set, double coverage[], int *check)
{
    *check = PAPIX_read_coverage(*set, coverage);
}

void papif_attach_cgroup(const int *set, const int *folder, int *check)
{
    *check = PAPIX_attach_cgroup(*set, *folder);
}

/* PAPI has no Fortran call that attaches, and a start on exec needs one. */
void papif_attach(const int *set, const int *process, int *check)
{
    *check = PAPI_attach(*set, (unsigned long)*process);
}

void papif_start_on_exec(const int *set, int *check)
{
    *check = PAPIX_start_on_exec(*set);
}

void papif_hl_checkpoint(int *check)
{
    *check = PAPIX_hl_checkpoint();
}

void papif_hl_finish(const int *exit_status, int *check)
{
    *check = PAPIX_hl_finish(*exit_status);
}

void papif_hl_join_run(const int *process, const long long *started_ns, int *check)
{
    *check = PAPIX_hl_join_run(*process, *started_ns);
}
