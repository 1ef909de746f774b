/* The figures and notes of a run whose reports have all been added. */
#ifndef PAPI_REPORT_SUMMARY_H
#define PAPI_REPORT_SUMMARY_H

#include "utils/papi_report/run.h"

void run_summarise(struct run *run, bool per_rank);

#endif
