/* What a vendor's formula means by an event, in each dialect. Each gives the text that stands for it in our formula,
 * and adds the line that defines it to the metric's uses; or gives NULL, having set the metric's refusal. */
#ifndef PAPI_IMPORT_REFERENCES_H
#define PAPI_IMPORT_REFERENCES_H

#include "utils/papi_import/import.h"

const char *perf_reference(struct vendor_metric *metric, const char *word);      /* cpu@NAME,cmask=1@k or NAME:k */
const char *intel_reference(struct vendor_metric *metric, const char *word);     /* NAME:c1:e1:SUP */
const char *likwid_reference(struct vendor_metric *metric, const char *meaning); /* PMC0:EDGEDETECT NAME */

/* Always NULL. The first refusal stays. */
const char *refuse(struct vendor_metric *metric, const char *refusal);

/* In braces where a formula needs them. */
const char *as_term(const char *name);

#endif
