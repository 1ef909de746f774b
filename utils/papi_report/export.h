/* A run or a comparison for other programs, with every digit. docs/papi-report.md describes the keys and columns. */
#ifndef PAPI_REPORT_EXPORT_H
#define PAPI_REPORT_EXPORT_H

#include "utils/papi_report/diff.h"

void run_write_json(FILE *stream, const struct run *run);
void run_write_csv(FILE *stream, const struct run *run);
void runs_write_raw_csv(FILE *stream, const struct run *runs, struct choice choice);
void diff_write_json(FILE *stream, const struct diff *diff);
void diff_write_csv(FILE *stream, const struct diff *diff);

/* In Chrome's trace format. */
bool run_has_trace(const struct run *run);
void run_write_trace(FILE *stream, const struct run *run);

#endif
