/* What an object's debug information says of a location: its line, and the functions that are inlined there. */
#ifndef UTILS_PAPI_RECORD_SCOPES_H
#define UTILS_PAPI_RECORD_SCOPES_H

#include "utils/papi_record/objects.h"

enum { MAX_SCOPES = 64 };

/* Any text may be NULL. */
struct scope {
    const char *name, *linkage_name, *declared_in;
    const char *file; /* where it is executing, or where it calls the scope before it */
    int line;
};

struct scopes {
    struct scope list[MAX_SCOPES]; /* the innermost first; all but the last are inlined */
    int count;                     /* at least 1 */
    const char *folder;            /* in which a relative file lies */
    bool is_fortran;
};

/* The object has a module. */
void scopes_at(struct object *object, uint64_t location, struct scopes *scopes);

#endif
