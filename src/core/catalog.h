/* The events that rows define, presets and the user's own, and the way from any name to its code. */
#ifndef CORE_CATALOG_H
#define CORE_CATALOG_H

#include "definitions/definitions.h"
#include "definitions/presets.h"

/* A definition, among those of one name in the order in which they are tried. */
struct row {
    const struct definition *definition;
    struct row *next;
    int serial;     /* rises from row to row and from file to file; 0 in the built-in table, which comes before all */
    bool overrides; /* it is not from the table, nor from the file that replaces it */
    bool of_site;   /* so that a user's row of the same name goes first */

    /* For recipes.c: for all kinds of core at once, and then for each. */
    const struct recipe *recipes[1 + MAX_CORE_KINDS];
    bool expanding;
};

/* Reads the site's files, and those that the environment names. */
int catalog_load(void);
int catalog_add_file(const char *path);

/* PAPI_EINVAL, with a line for each fault, if the files that were just added have any. Their other rows work. */
int catalog_check_files(void);
void catalog_release(void);

int catalog_core_count(void);
const struct core_identity *catalog_core(int kind);

/* The rows of a preset or a user's event that apply to a kind of core, perhaps among others that do not. */
int catalog_rows(int code, int kind, bool with_overrides, struct row **first);

/* Whether a file of the user's has a row for the preset. */
bool catalog_has_users_row(int code);

/* What a row's term stands for: a preset, an earlier event of the user's, or a native event. */
int catalog_term(const struct row *row, const char *term, int *code);

int catalog_code(const char *name, int *code);

/* For a code that passes catalog_check_code. */
const char *catalog_name(int code);
int catalog_check_code(int code);

int catalog_user_event_count(void);

/* Rises whenever a file is added. */
int catalog_edition(void);

#endif
