/* papi_report's way in to the reports on papi_record's profiles. */
#ifndef UTILS_PROFILE_REPORT_H
#define UTILS_PROFILE_REPORT_H

#include <stdbool.h>

/* Each is the flag of that name. At most one of json, csv and html is set; profile_report checks the rest. */
struct profile_options {
    bool json, csv, html, diff;
    bool lines, regions, folded, no_inline;
    const char *callers, *in_region, *source, *event;
};

/* Rows for a table of flags: those that only profiles take. */
/* clang-format off */
#define PROFILE_FLAGS(options) \
    {0, "lines", NULL, "profiles: show source lines", .given = &(options).lines}, \
    {0, "regions", NULL, "profiles: show regions, and the functions in each", .given = &(options).regions}, \
    {0, "callers", "FUNCTION", "profiles: show who calls that function", .text = &(options).callers}, \
    {0, "folded", NULL, "profiles: print folded stacks, for other viewers", .given = &(options).folded}, \
    {0, "in-region", "NAME", "profiles: keep only the samples inside that region", .text = &(options).in_region}, \
    {0, "no-inline", NULL, "profiles: count inlined functions as their callers", .given = &(options).no_inline}, \
    {0, "source", "FOLDER", "profiles: with --html, also look for source files there", .text = &(options).source}
/* clang-format on */

static inline bool profile_flags_given(const struct profile_options *options)
{
    return options->lines || options->regions || options->callers || options->folded || options->in_region ||
           options->no_inline || options->source;
}

/* Whether path is a profile, or a folder that holds profiles and no JSON report. It leaves a pipe unread. */
bool is_profile(const char *path);

/* Prints the report on standard output and gives the exit status. With no path it reads papi.prof. */
int profile_report(const struct profile_options *options, char *const *paths, int count);

#endif
