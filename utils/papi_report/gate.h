/* --fail-above: whether the second run of a comparison is worse than the first. docs/papi-report.md has the method. */
#ifndef PAPI_REPORT_GATE_H
#define PAPI_REPORT_GATE_H

#include "utils/papi_report/diff.h"

/* A later one overrules an earlier. */
enum verdict { WITHIN_LIMIT, ABOVE_LIMIT, NOT_JUDGED };

struct gate {
    double limit_percent;
    double least_percent; /* of the run; smaller regions are left out */
    bool time_only;       /* judge only the first quantity */
};

/* Gives its reasons through notice(). */
enum verdict gate_judge(const struct diff *diff, struct gate gate);

#endif
