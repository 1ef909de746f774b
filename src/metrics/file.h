/* Reading the text of a metric file into the catalog. papi_metric_files(5) has the format. */
#ifndef METRICS_FILE_H
#define METRICS_FILE_H

#include "metrics/catalog.h"

/* The faults of one file, of which the first few are kept as "FILE:LINE: why", one a line. */
struct faults {
    int count;
    char text[PAPI_HUGE_STR_LEN];
};

/* Adds the sentence in error_text(). Line 0 is the whole file. */
void faults_add(struct faults *faults, const char *path, int line);

/* PAPI_OK if there are none. */
int faults_status(const struct faults *faults);

/* The text is changed, and must last as long as the metrics. Only a lack of memory is a failure. */
int file_parse(struct metrics *metrics, char *text, size_t size, const char *path, int source, struct faults *faults);

extern const char *const attribute_words[ATTRIBUTES];

#endif
