/* Functions' names: from an object's symbol table, and as people write them. */
#ifndef UTILS_PAPI_RECORD_SYMBOLS_H
#define UTILS_PAPI_RECORD_SYMBOLS_H

#include "utils/papi_record/objects.h"

/* The symbol that holds the location, or NULL. The object has a module. */
const char *symbol_at(struct object *object, uint64_t location);

/* To be freed. Decodes C++ and Fortran module names, and drops a symbol's version and the marks of a compiler's copies,
 * such as .constprop.0 and .cold. */
char *readable_name(const char *symbol);

#endif
