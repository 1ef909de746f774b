#include "utils/papi_validate/user_rows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "definitions/cores.h"
#include "definitions/definitions.h"
#include "os/error.h"
#include "papi_ext.h"
#include "utils/common/command.h"

/* A file that is no event file at all has a fault in each line. */
enum { MOST_RESULTS = 200 };

struct file {
    const char *path;
    bool replaces_table;
    struct core_identity cores[MAX_CORE_KINDS];
    int core_count;
    struct definitions rows;     /* all of them, with the cores here that each is for */
    struct definitions built_in; /* for a replacement, the table's rows for this machine */
};

static struct result *add_result(struct validation *validation, const struct definition *row)
{
    struct result *result = NULL;

    /* It takes the place of the mere note that the preset is not available. */
    for (int i = 0; i < validation->count; i++)
        if (!validation->results[i].check && validation->results[i].verdict != FAILED && row->cores &&
            strcasecmp(validation->results[i].name, row->name) == 0)
            result = &validation->results[i];
    if (!result) {
        validation->results = allocated(realloc(validation->results, ((size_t)validation->count + 1) * sizeof *result));
        result = &validation->results[validation->count++];
    }
    *result = (struct result){0};
    snprintf(result->name, sizeof result->name, "%s", row->name[0] ? row->name : "-");
    return result;
}

/* The first row of that name that is for this machine, or NULL. */
static const struct definition *row_here(const struct definitions *rows, const char *name)
{
    for (int i = 0; i < rows->count; i++)
        if (rows->rows[i]->cores && strcasecmp(rows->rows[i]->name, name) == 0)
            return rows->rows[i];
    return NULL;
}

/* A copy of the table has rows that only some machines can count. */
static bool is_built_in(const struct file *file, const struct definition *row)
{
    for (int i = 0; i < file->built_in.count; i++) {
        const struct definition *other = file->built_in.rows[i];
        bool same = other->preset == row->preset && other->term_count == row->term_count;

        for (int k = 0; same && k < row->term_count; k++)
            same = strcasecmp(other->terms[k], row->terms[k]) == 0;
        if (same)
            return true;
    }
    return false;
}

static bool names_this_machine(const struct file *file)
{
    for (int i = 0; i < file->rows.count; i++)
        if (file->rows.rows[i]->cores && strcasecmp(file->rows.rows[i]->cpu, "any") != 0)
            return true;
    return false;
}

/* A file may serve several machines, with a section for each. Another's section is told from a mistyped CPU line by
 * the name of a known CPU, or by rows that this machine has its own version of. */
static bool is_for_another_machine(const struct file *file, const struct definition *row)
{
    struct core_identity example;

    return (file->replaces_table || names_this_machine(file)) &&
           (definitions_table_cpu(row->cpu, &example) || row_here(&file->rows, row->name));
}

static void report_cpu_line(struct validation *validation, const struct file *file, const struct definition *row)
{
    const struct cpu_model *cpu = &file->cores[0].cpu;

    conclude(add_result(validation, row), is_for_another_machine(file, row) ? NOT_CHECKED : FAILED,
             "%s:%d: the line CPU,%s above this row does not match this machine, which is %s,0x%x,0x%x", file->path,
             row->line, row->cpu, cpu->vendor, (unsigned)cpu->family, (unsigned)cpu->model);
}

/* An event that never moves is not put down to a hypervisor, as the table's are: its code may be wrong. */
static void check_counts(struct validation *validation, const struct definition *row)
{
    if (PAPI_query_named_event(row->name) != PAPI_OK)
        conclude(add_result(validation, row), FAILED, "%s", PAPIX_last_error());
    for (int i = 0; i < validation->count; i++)
        if (validation->results[i].verdict == WITHHELD && strcasecmp(validation->results[i].name, row->name) == 0)
            validation->results[i].verdict = FAILED;
}

static void check_rows(struct validation *validation, const struct file *file, bool all_rows)
{
    const char *reported_cpu = "";
    int limit = validation->count + MOST_RESULTS;

    for (int i = 0; i < file->rows.count && validation->count < limit; i++) {
        const struct definition *row = file->rows.rows[i];

        if (!all_rows && row->name[0] && (row->preset < 0 || !validation->wanted[row->preset]))
            continue;
        if (row->fault && row->line == 0) {
            conclude(add_result(validation, row), FAILED, "%s: %s", file->path, row->fault);
        } else if (row->fault) {
            conclude(add_result(validation, row), FAILED, "%s:%d: %s", file->path, row->line, row->fault);
        } else if (!row->cores) {
            if (strcmp(row->cpu, reported_cpu) != 0 && !(file->replaces_table && is_for_another_machine(file, row)))
                report_cpu_line(validation, file, row);
            reported_cpu = row->cpu;
        } else if (row_here(&file->rows, row->name) == row && !is_built_in(file, row)) {
            check_counts(validation, row);
        }
    }
}

static void check_file(struct validation *validation, const char *path, bool replaces_table, bool all_rows)
{
    struct file file = {.path = path, .replaces_table = replaces_table};

    if (!path || !*path)
        return;
    file.core_count = machine_cores(file.cores);
    if (definitions_load_file(&file.rows, path, file.cores, file.core_count) != PAPI_OK ||
        (replaces_table && definitions_load_table(&file.built_in, file.cores, file.core_count) != PAPI_OK))
        die("%s", error_text());
    check_rows(validation, &file, all_rows);
    definitions_free(&file.rows);
    definitions_free(&file.built_in);
}

void check_user_rows(struct validation *validation, bool all_rows)
{
    check_file(validation, secure_getenv("PAPI_CSV_EVENT_FILE"), true, all_rows);
    check_file(validation, secure_getenv("PAPI_USER_EVENTS_FILE"), false, all_rows);
}
