#include "table/faults.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <linux/perf_event.h>

#include <perfmon/pfmlib_perf_event.h>

#include "support/check.h"

enum { NAME_SIZE = 512 };

/* The bits of a raw config that select what is counted. */
#define INTEL_FIELDS UINT64_C(0xff00ff84ffff) /* second unit mask, threshold, invert, edge, unit mask, event */
#define AMD_FIELDS UINT64_C(0xfff84ffff)      /* the event's high bits, then as Intel's */
#define ARM_FIELDS UINT64_C(0xffff)
#define POWER_FIELDS UINT64_C(0xfffe000000fffff) /* data source, counter, unit, event */

/* AMD counts operations on two counters merged into one. */
#define AMD_EVENT UINT64_C(0xf000000ff)
#define AMD_MERGED_EVENT 0x03

static char found[1 << 16];

const char *faults_found(void)
{
    return found;
}

__attribute__((format(printf, 3, 4))) static void report(const struct cpu_rows *rows, const struct definition *row,
                                                         const char *format, ...)
{
    size_t used = strlen(found);
    char cause[2 * NAME_SIZE];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(found + used, sizeof found - used, "%s:%d: %s on %s: %s\n", row->source, row->line, row->name, rows->cpu,
             cause);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The table spells libpfm4's names in capitals. */
static bool is_raw(const char *term)
{
    return term[0] == 'r';
}

static uint64_t raw_code(const char *term)
{
    return strtoull(term + 1, NULL, 16);
}

static bool raw_is_well_formed(const char *cpu, const char *term)
{
    uint64_t fields = starts_with(cpu, "arm")     ? ARM_FIELDS
                      : starts_with(cpu, "amd")   ? AMD_FIELDS
                      : starts_with(cpu, "power") ? POWER_FIELDS
                                                  : INTEL_FIELDS;
    char respelt[NAME_SIZE];

    snprintf(respelt, sizeof respelt, "r%" PRIx64, raw_code(term) & fields);
    return strcmp(term, respelt) == 0 && raw_code(term) != 0;
}

/* The distinct native events under one row. */
struct natives {
    const char *names[MAX_TERMS];
    int count;
    int counters;
};

static void add_native(struct natives *natives, const char *cpu, const char *term)
{
    for (int i = 0; i < natives->count; i++)
        if (strcmp(natives->names[i], term) == 0)
            return;
    if (natives->count < MAX_TERMS)
        natives->names[natives->count++] = term;
    natives->counters +=
        starts_with(cpu, "amd") && is_raw(term) && (raw_code(term) & AMD_EVENT) == AMD_MERGED_EVENT ? 2 : 1;
}

/* False if the row leads into a cycle: only then can a chain be longer than the list of presets. */
static bool gather_natives(struct natives *natives, const struct cpu_rows *rows, const struct definition *row,
                           int depth)
{
    if (depth > PRESET_COUNT)
        return false;
    for (int k = 0; k < row->term_count; k++) {
        int preset = preset_index(row->terms[k]);

        if (preset < 0)
            add_native(natives, rows->cpu, row->terms[k]);
        else if (rows->of_preset[preset] && !gather_natives(natives, rows, rows->of_preset[preset], depth + 1))
            return false;
    }
    return true;
}

/* On POWER, bits 16 to 19 of a code name the only counter that can count it, unless they are 0. */
static bool two_need_one_counter(const struct natives *natives)
{
    unsigned taken = 0;

    for (int i = 0; i < natives->count; i++) {
        unsigned counter = 1U << (raw_code(natives->names[i]) >> 16 & 0xf);

        if (taken & counter & ~1U)
            return true;
        taken |= counter;
    }
    return false;
}

static void check_terms(const struct cpu_rows *rows, const struct definition *row, int counters)
{
    struct natives natives = {0};

    for (int k = 0; k < row->term_count; k++) {
        const char *term = row->terms[k];
        int preset = preset_index(term);

        if (starts_with(term, "PAPI_") && (preset < 0 || !rows->of_preset[preset]))
            report(rows, row, "the term %s is not defined", term);
        if (is_raw(term) && !raw_is_well_formed(rows->cpu, term))
            report(rows, row, "the raw code %s is malformed", term);
        for (int earlier = 0; earlier < k; earlier++)
            if (strcmp(row->terms[earlier], term) == 0)
                report(rows, row, "the term %s stands twice", term);
    }
    if (!gather_natives(&natives, rows, row, 0))
        report(rows, row, "its terms form a cycle");
    else if (natives.counters > counters)
        report(rows, row, "it needs %d counters of %d", natives.counters, counters);
    else if (starts_with(rows->cpu, "power") && two_need_one_counter(&natives))
        report(rows, row, "two of its terms need the same counter");
}

void check_structure(const struct cpu_rows *rows, int counters)
{
    for (int i = 0; i < rows->loaded.count; i++) {
        const struct definition *row = rows->loaded.rows[i];

        if (row->fault)
            report(rows, row, "%s", row->fault);
        else if (!cpu_rows_owns(rows, row))
            continue;
        else if (row->preset < 0)
            report(rows, row, "it is not a preset");
        else if (rows->of_preset[row->preset] != row)
            report(rows, row, "it duplicates line %d", rows->of_preset[row->preset]->line);
        else
            check_terms(rows, row, counters);
    }
}

/* With LIBPFM_ENCODE_INACTIVE, libpfm4 encodes CPU::EVENT for any CPU of this architecture. */
static int encode(const char *cpu, const char *event, uint64_t *config)
{
    struct perf_event_attr attr = {.size = sizeof attr};
    pfm_perf_encode_arg_t argument = {.attr = &attr, .size = sizeof argument};
    char name[2 * NAME_SIZE];
    int status;

    setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
    unsetenv("LIBPFM_FORCE_PMU");
    pfm_initialize();
    if (strstr(event, "::"))
        snprintf(name, sizeof name, "%s", event);
    else
        snprintf(name, sizeof name, "%s::%s", cpu, event);
    status = pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &argument);
    *config = attr.config;
    return status;
}

uint64_t term_config(const char *cpu, const char *term)
{
    uint64_t config;

    if (is_raw(term))
        return raw_code(term);
    return encode(cpu, term, &config) == PFM_SUCCESS ? config : 0;
}

void need_libpfm4_for(const char *cpu)
{
    const char *cycles = starts_with(cpu, "arm")     ? "CPU_CYCLES"
                         : starts_with(cpu, "power") ? "PM_CYC"
                                                     : "UNHALTED_CORE_CYCLES";

    if (term_config(cpu, cycles) == 0)
        skip("libpfm4 has the events of its own architecture only, and here none for %s", cpu);
}

static bool is_matched_by_model(const char *cpu)
{
    struct core_identity core;

    return definitions_table_cpu(cpu, &core) && core.cpu.model >= 0;
}

void check_names(const struct cpu_rows *rows)
{
    bool by_model = is_matched_by_model(rows->cpu);

    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        const struct definition *row = rows->of_preset[preset];

        for (int k = 0; row && k < row->term_count; k++) {
            const char *term = row->terms[k];
            uint64_t config;

            if (is_raw(term) || preset_index(term) >= 0)
                continue;

            int status = encode(rows->cpu, term, &config);
            if (by_model)
                report(rows, row, "%s must be raw, since libpfm4 may not detect this CPU", term);
            else if (status != PFM_SUCCESS)
                report(rows, row, "libpfm4 cannot encode %s: %s", term, pfm_strerror(status));
        }
    }
}

/* Takes the next name of a note such as "EVENT.A|B, .C, OTHER. Some words", and spells it as libpfm4 does. A name that
 * starts with a dot takes its event from the previous one, which is still in `name`. */
static void take_name(const char **note, char name[NAME_SIZE])
{
    int length = (int)strcspn(*note, ", ");
    size_t kept = **note == '.' ? strcspn(name, ":") : 0;

    snprintf(name + kept, NAME_SIZE - kept, "%.*s", length - (length > 0 && (*note)[length - 1] == '.'), *note);
    for (char *mark = name; (mark = strpbrk(mark, ".|"));)
        *mark = ':';
    *note += length;
    *note += strspn(*note, ", ");
}

static bool libpfm4_code(const char *cpu, const char *name, uint64_t *config)
{
    /* libpfm 4.13 gives this event the code 0, where Intel's lists have 0xa4. */
    if (starts_with(name, "TOPDOWN:BACKEND_BOUND_SLOTS"))
        return false;
    /* For POWER9 it has the barriers' codes from before IBM corrected them in the kernel's list. */
    if (strcmp(name, "PM_HWSYNC") == 0 || strcmp(name, "PM_LWSYNC") == 0)
        return false;
    if (encode(cpu, name, config) == PFM_SUCCESS) {
        /* It ties these two to a counter, where the kernel's own codes take any. */
        if (strcmp(name, "PM_INST_CMPL") == 0 || strcmp(name, "PM_CYC") == 0)
            *config &= 0xffff;
        return true;
    }
    /* Arm's common events have one number on every core, but libpfm4 uses Arm's names only for the newer ones. */
    return starts_with(cpu, "arm") && encode("arm_n2", name, config) == PFM_SUCCESS;
}

int check_raw_codes(const struct cpu_rows *rows)
{
    int compared = 0;

    for (int preset = 0; preset < PRESET_COUNT; preset++) {
        const struct definition *row = rows->of_preset[preset];
        const char *note = row ? row->note : "";
        char name[NAME_SIZE] = "";
        uint64_t config;

        for (int k = 0; row && k < row->term_count; k++) {
            if (!is_raw(row->terms[k]))
                continue;
            take_name(&note, name);
            if (!libpfm4_code(rows->cpu, name, &config))
                continue;
            compared++;
            if (config != raw_code(row->terms[k]))
                report(rows, row, "libpfm4 encodes %s as r%" PRIx64 ", not %s", name, config, row->terms[k]);
        }
    }
    return compared;
}
