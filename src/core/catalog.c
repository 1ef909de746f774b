#include "core/catalog.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/index.h"
#include "core/natives.h"
#include "core/registry.h"
#include "os/array.h"
#include "os/ascii.h"
#include "os/settings.h"

#ifndef SITE_EVENTS_FOLDER
#define SITE_EVENTS_FOLDER "/etc/tally/events.d"
#endif

enum origin { BUILT_IN, REPLACEMENT, SITE, ADDITIONS };

struct file {
    struct file *next;
    struct definitions definitions;
    struct row *rows;
    int checked; /* so many of its rows have been looked at for faults */
};

struct chain {
    struct row *first, *last;
    struct row *last_of_user; /* the site's rows follow it */
    int serial;               /* of the row that came first */
};

static struct {
    struct core_identity cores[MAX_CORE_KINDS];
    int core_count;
    struct file *files;
    int row_count;
    int edition;
    bool has_table;
    struct chain table[PRESET_COUNT], overrides[PRESET_COUNT];
    struct chain *user_events;
    int user_event_count;
    struct index user_names;
    char faults[ERROR_SIZE];
    int unlisted_faults;
} catalog;

static void append(struct chain *chain, struct row *row)
{
    struct row *before = row->of_site ? chain->last : chain->last_of_user;
    struct row **link = before ? &before->next : &chain->first;

    if (!chain->first)
        chain->serial = row->serial;
    row->next = *link;
    *link = row;
    if (!row->next)
        chain->last = row;
    if (!row->of_site)
        chain->last_of_user = row;
}

static int add_user_event(struct row *row)
{
    int known = index_find(&catalog.user_names, row->definition->name);

    if (known < 0) {
        struct chain *larger = array_with_room(catalog.user_events, catalog.user_event_count, sizeof *larger);

        if (!larger)
            return fail_no_memory();
        catalog.user_events = larger;
        if (index_add(&catalog.user_names, row->definition->name, catalog.user_event_count) != PAPI_OK)
            return PAPI_ENOMEM;
        larger[known = catalog.user_event_count++] = (struct chain){0};
    }
    append(&catalog.user_events[known], row);
    return PAPI_OK;
}

/* Takes over the definitions, also on failure. A bad row is kept under its name, so that using it gives the fault. */
static int add_rows(struct definitions *definitions, enum origin origin)
{
    bool overrides = origin == SITE || origin == ADDITIONS;
    struct file *file = malloc(sizeof *file);
    struct row *rows = calloc((size_t)definitions->count + 1, sizeof *rows);
    int status = PAPI_OK;

    if (!file || !rows) {
        free(file);
        free(rows);
        definitions_free(definitions);
        return fail_no_memory();
    }
    struct file **end = &catalog.files;
    while (*end)
        end = &(*end)->next;
    *file = (struct file){NULL, *definitions, rows, origin == BUILT_IN ? definitions->count : 0};
    *end = file;
    for (int i = 0; i < definitions->count && status == PAPI_OK; i++) {
        const struct definition *definition = definitions->rows[i];

        rows[i] = (struct row){.definition = definition,
                               .serial = origin == BUILT_IN ? 0 : ++catalog.row_count,
                               .overrides = overrides,
                               .of_site = origin == SITE};
        if (!definition->cores || !definition->name[0])
            continue;
        if (definition->preset >= 0)
            append(&(overrides ? catalog.overrides : catalog.table)[definition->preset], &rows[i]);
        else
            status = add_user_event(&rows[i]);
    }
    return status;
}

static bool has_room_for_faults(void)
{
    return strlen(catalog.faults) < sizeof catalog.faults * 2 / 3;
}

static void note_fault(const struct definition *definition, const char *cause)
{
    size_t used = strlen(catalog.faults);

    if (definition->line)
        error_set("%s:%d: %s", definition->source, definition->line, cause);
    else
        error_set("%s: %s", definition->source, cause);
    if (verbose())
        error_print("%s", error_text());
    if (has_room_for_faults())
        snprintf(catalog.faults + used, sizeof catalog.faults - used - PAPI_MIN_STR_LEN, "%s%s", used ? "\n" : "",
                 error_text());
    else
        catalog.unlisted_faults++;
}

static int check_row(const struct row *row)
{
    const struct definition *definition = row->definition;
    const struct row *first = definition->preset >= 0
                                  ? catalog.overrides[definition->preset].first
                                  : catalog.user_events[index_find(&catalog.user_names, definition->name)].first;
    int code;

    /* Finding the nearest names is slow, so a file full of bad terms is not checked to its end. */
    for (int i = 0; i < definition->term_count && has_room_for_faults() && !component_info(PRESET_COMPONENT)->disabled;
         i++) {
        int status = catalog_term(row, definition->terms[i], &code);

        /* A component that is named outright is not started just to check a file. */
        if (status == PAPI_EDELAY_INIT && !strstr(definition->terms[i], ":::"))
            return status;
        if (status != PAPI_OK && status != PAPI_EDELAY_INIT) {
            note_fault(definition, error_text());
            break;
        }
    }
    if (first && first != row && row->overrides && first->of_site == row->of_site &&
        first->definition->cores == definition->cores && strcmp(first->definition->cpu, definition->cpu) == 0) {
        error_set("%s is already defined in %s:%d, which is tried first", definition->name, first->definition->source,
                  first->definition->line);
        note_fault(definition, error_text());
    }
    return PAPI_OK;
}

static void identify_cores(bool for_users_file)
{
    bool known = component_info(PRESET_COMPONENT)->initialized;

    catalog.core_count = known ? component_at(PRESET_COMPONENT)->cores->identify(catalog.cores, for_users_file) : 1;
}

static int add_file(const char *path, enum origin origin)
{
    struct definitions definitions = {0};

    identify_cores(true);
    int status = definitions_load_file(&definitions, path, catalog.cores, catalog.core_count);

    if (status != PAPI_OK) {
        definitions_free(&definitions);
        return status;
    }
    status = add_rows(&definitions, origin);
    /* A file that cannot be read does not take the table's place. */
    if (status == PAPI_OK && origin == REPLACEMENT)
        catalog.has_table = definitions.count == 0 || definitions.rows[0]->line > 0;
    catalog.edition++;
    return status;
}

int catalog_check_files(void)
{
    for (struct file *file = catalog.files; file; file = file->next) {
        for (; file->checked < file->definitions.count; file->checked++) {
            const struct row *row = &file->rows[file->checked];

            /* Memory ran out while the file was added. */
            if (!row->definition)
                break;
            if (row->definition->fault)
                note_fault(row->definition, row->definition->fault);
            else if (row->definition->cores && check_row(row) != PAPI_OK)
                return PAPI_EDELAY_INIT;
        }
    }
    error_set_because(PAPIX_CAUSE_BAD_FILE, "%s", catalog.faults);
    if (catalog.unlisted_faults)
        error_append("\nand %d more; PAPI_VERBOSE=1 prints them", catalog.unlisted_faults);
    return catalog.faults[0] ? PAPI_EINVAL : PAPI_OK;
}

static int add_site_files(void)
{
    glob_t found = {0};

    /* Most sites have none, and asking costs a fraction of a search. */
    if (access(SITE_EVENTS_FOLDER, F_OK) != 0)
        return PAPI_OK;
    int result = glob(SITE_EVENTS_FOLDER "/*.csv", 0, NULL, &found);
    int status = result == GLOB_NOSPACE ? fail_no_memory() : PAPI_OK;

    for (size_t i = 0; result == 0 && i < found.gl_pathc && status == PAPI_OK; i++)
        status = add_file(found.gl_pathv[i], SITE);
    globfree(&found);
    return status;
}

/* Paths are parted by colons, unless the whole is the name of a file. */
static int add_listed_files(const char *list)
{
    int status = PAPI_OK;

    if (access(list, F_OK) == 0)
        return add_file(list, ADDITIONS);
    for (size_t length; status == PAPI_OK && (length = strcspn(list += strspn(list, ":"), ":")); list += length) {
        char *path = strndup(list, length);

        status = path ? add_file(path, ADDITIONS) : fail_no_memory();
        free(path);
    }
    return status;
}

int catalog_load(void)
{
    const char *table = setting_of_path("PAPI_CSV_EVENT_FILE"), *additions = setting_of_path("PAPI_USER_EVENTS_FILE");
    int status = PAPI_OK;

    catalog.user_names.ignores_case = true;
    identify_cores(false);
    if (table)
        status = add_file(table, REPLACEMENT);
    if (status == PAPI_OK)
        status = add_site_files();
    return status == PAPI_OK && additions ? add_listed_files(additions) : status;
}

int catalog_add_file(const char *path)
{
    catalog.faults[0] = '\0';
    catalog.unlisted_faults = 0;
    return add_file(path, ADDITIONS);
}

void catalog_release(void)
{
    for (struct file *file; (file = catalog.files);) {
        catalog.files = file->next;
        definitions_free(&file->definitions);
        free(file->rows);
        free(file);
    }
    free(catalog.user_events);
    index_clear(&catalog.user_names);
    memset(&catalog, 0, sizeof catalog);
}

int catalog_core_count(void)
{
    return catalog.core_count;
}

const struct core_identity *catalog_core(int kind)
{
    return &catalog.cores[kind];
}

int catalog_edition(void)
{
    return catalog.edition;
}

int catalog_user_event_count(void)
{
    return catalog.user_event_count;
}

/* A program that names only native events never pays for the table. */
static int load_table(void)
{
    struct definitions definitions = {0};
    int status = definitions_load_table(&definitions, catalog.cores, catalog.core_count);

    if (status == PAPI_OK)
        status = add_rows(&definitions, BUILT_IN);
    else
        definitions_free(&definitions);
    catalog.has_table = status == PAPI_OK;
    return status;
}

int catalog_rows(int code, int kind, bool with_overrides, struct row **first)
{
    int index = code & PAPI_UE_AND_MASK;

    *first = IS_PRESET(code) ? catalog.overrides[index].first : catalog.user_events[index].first;
    if (!IS_PRESET(code))
        return PAPI_OK;
    for (const struct row *row = *first; row && with_overrides; row = row->next)
        if (row->definition->cores >> kind & 1)
            return PAPI_OK;
    int status = catalog.has_table ? PAPI_OK : load_table();
    *first = catalog.table[index].first;
    return status;
}

bool catalog_has_users_row(int code)
{
    const struct row *in_table = catalog.table[code & PAPI_UE_AND_MASK].first;

    return catalog.overrides[code & PAPI_UE_AND_MASK].first || (in_table && in_table->serial > 0);
}

static const struct definition *row_for_other_cpu(const char *name)
{
    for (const struct file *file = catalog.files; file; file = file->next)
        for (int i = 0; i < file->definitions.count; i++)
            if (!file->definitions.rows[i]->cores && ascii_equal(file->definitions.rows[i]->name, name))
                return file->definitions.rows[i];
    return NULL;
}

static int explain_unknown(const char *name)
{
    const struct definition *foreign = *name ? row_for_other_cpu(name) : NULL;
    const char *forced = getenv("LIBPFM_FORCE_PMU");
    struct nearest nearest;

    if (foreign)
        return fail_because(
            PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
            "%s:%d defines %s only for the CPU '%s', and this one is %s (%s); change or remove that CPU line",
            foreign->source, foreign->line, name, foreign->cpu,
            catalog.cores[0].pfm_pmu[0] ? catalog.cores[0].pfm_pmu : "unknown to libpfm4", catalog.cores[0].cpu.name);
    natives_offer(name, &nearest);
    for (int i = 0; i < PAPI_END_idx; i++) {
        nearest_offer(&nearest, presets[i].name, presets[i].name);
        nearest_offer(&nearest, presets[i].name + strlen("PAPI_"), presets[i].name);
    }
    for (int i = 0; i < catalog.user_event_count; i++)
        nearest_offer(&nearest, catalog_name(PAPI_UE_MASK | i), catalog_name(PAPI_UE_MASK | i));
    error_set_because(PAPIX_CAUSE_UNKNOWN_NAME, "there is no event '%.200s'", name);
    if (forced)
        error_append(" (LIBPFM_FORCE_PMU=%.60s hides the events of every other PMU; unset it)", forced);
    if (!nearest_suggest(&nearest))
        error_append("; papi_avail and papi_native_avail list the names");
    return PAPI_ENOEVNT;
}

static int code_before(const char *name, int serial, int *code)
{
    int preset = preset_index(name), user_event = index_find(&catalog.user_names, name);
    struct native_event *native;

    if (preset >= 0 || (user_event >= 0 && catalog.user_events[user_event].serial < serial)) {
        *code = preset >= 0 ? PAPI_PRESET_MASK | preset : PAPI_UE_MASK | user_event;
        return PAPI_OK;
    }
    int status = native_named(name, &native);
    if (status == PAPI_OK)
        *code = native->code;
    else if (status == PAPI_ENOEVNT && user_event >= 0)
        return fail_because(PAPIX_CAUSE_BAD_FILE, status, "%s is used before it is defined; move its row up", name);
    return status == PAPI_ENOEVNT && !error_text()[0] ? explain_unknown(name) : status;
}

int catalog_term(const struct row *row, const char *term, int *code)
{
    return code_before(term, row->serial, code);
}

int catalog_code(const char *name, int *code)
{
    if (strnlen(name, NAME_SIZE) == NAME_SIZE)
        return fail(PAPI_ENOEVNT, "an event's name is at most %d bytes long", NAME_SIZE - 1);
    int status = code_before(name, catalog.row_count + 1, code);
    if (status == PAPI_ENOEVNT && catalog.faults[0])
        error_append(" (an event file has faults: %.*s)", (int)strcspn(catalog.faults, "\n"), catalog.faults);
    return status;
}

int catalog_check_code(int code)
{
    int index = code & PAPI_UE_AND_MASK;

    if (IS_PRESET(code) && index >= PRESET_COUNT)
        return fail(PAPI_ENOTPRESET, "0x%x is no preset's code; use a name from papiStdEventDefs.h", (unsigned)code);
    if (IS_PRESET(code) || native_with_code(code) || (IS_USER_DEFINED(code) && index < catalog.user_event_count))
        return PAPI_OK;
    return fail(PAPI_ENOEVNT,
                "0x%x is no event's code; get one from PAPI_event_name_to_code after the latest PAPI_library_init",
                (unsigned)code);
}

const char *catalog_name(int code)
{
    if (IS_NATIVE(code))
        return native_with_code(code)->spelling;
    return IS_PRESET(code) ? presets[code & PAPI_UE_AND_MASK].name
                           : catalog.user_events[code & PAPI_UE_AND_MASK].first->definition->name;
}
