/* What all forms of the report say in the same way. */
#ifndef UTILS_PAPI_STAT_WORDS_H
#define UTILS_PAPI_STAT_WORDS_H

#include "utils/metrics/readable.h"
#include "utils/papi_stat/results.h"

/* "" for an exact count, else "estimate", "partial", "none seen" or "not counted". */
const char *verdict_on(const struct figure *figure);

/* Why a count is a lower bound, as reports spell it. */
const char *shortfall_word(unsigned flags);

const char *domain_word(int domain);
const char *split_word(enum split split);

/* For machines: digits and, if the type is floating, a fraction. */
struct readable plain_number(long double number, const struct event_type *type);

/* The nearest value that does not round to 0 or 1 in steps of that size, unless it is exactly that. */
double coverage_for_print(double coverage, double step);

/* The sentence under a top-down table, or NULL. It holds until the next call. */
const char *topdown_sentence(const struct results *results, enum period period);

/* Makes a note for each reason that a count of the summary is not exact, or that a metric has no value. */
void explain_figures(const struct results *results, bool has_command);

#endif
