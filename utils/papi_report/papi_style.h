/* The output of PAPI's papi_hl_output_writer.py. Unlike the other outputs it is made of single calls, so each file is
 * read a second time, and the memory follows its size. */
#ifndef PAPI_REPORT_PAPI_STYLE_H
#define PAPI_REPORT_PAPI_STYLE_H

#include "utils/papi_report/load.h"

/* form is summary-raw, summary-derived, detail-raw or detail-derived. It dies on a failure. */
void write_papi_style(FILE *stream, const char *form, char *const *paths, size_t count, struct loading *loading);

#endif
