/* The rows of the user's event files that come to nothing here, and would otherwise go unchecked in silence. */
#ifndef UTILS_PAPI_VALIDATE_USER_ROWS_H
#define UTILS_PAPI_VALIDATE_USER_ROWS_H

#include "validation_tests/validate.h"

/* Appends a result for each bad line, each event that cannot count, and each CPU line that is not for this machine.
 * Unless all_rows, it looks only at the rows of the wanted presets. */
void check_user_rows(struct validation *validation, bool all_rows);

#endif
