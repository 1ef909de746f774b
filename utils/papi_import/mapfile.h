/* Intel's mapfile.csv, which says what CPUs and what kind of core each of its files is for. */
#ifndef PAPI_IMPORT_MAPFILE_H
#define PAPI_IMPORT_MAPFILE_H

#include "utils/papi_import/import.h"

/* The text must have been tidied. */
bool is_mapfile(const char *contents);

/* Of the rows whose file has the same last name as the path. Both are "" if there are none. */
struct audience mapfile_audience(const char *contents, const char *path);

#endif
