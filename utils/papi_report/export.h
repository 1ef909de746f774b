/* A run or a comparison for other programs, with every digit. The manual page describes the keys and columns. */
#ifndef PAPI_REPORT_EXPORT_H
#define PAPI_REPORT_EXPORT_H

#include "utils/papi_report/diff.h"

void run_write_json(FILE *stream, const struct run *run);
void run_write_csv(FILE *stream, const struct run *run);
void diff_write_json(FILE *stream, const struct diff *diff);
void diff_write_csv(FILE *stream, const struct diff *diff);

#endif
