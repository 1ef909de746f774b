#include <stdlib.h>
#include <string.h>

#include "utils/common/json.h"
#include "utils/common/output.h"
#include "utils/papi_doctor/checkup.h"

enum { OWN_FAILURE = NOTHING_COUNTS + 1 };

static bool json;
static const char *bundle_path;

static const struct flag flags[] = {
    JSON_FLAG(&json),
    {0, "bundle", "FILE", "also write the machine's description to FILE, for a bug report", .text = &bundle_path},
    {0},
};

static const struct command command = {
    .name = "papi_doctor",
    .summary = "Finds out what can be counted here, and gives the command that mends each problem. It changes nothing.",
    .details = "The status is 0 when hardware events count, 1 when only software events do, and 2 when nothing does.",
    .flags = flags,
    .usage_status = OWN_FAILURE,
    .failure_status = OWN_FAILURE,
};

/* A bundle is about the machine, so the user's own events, and the names of their files, stay out of it. */
static bool prepare_bundle(void)
{
    unsetenv("PAPI_USER_EVENTS_FILE");
    unsetenv("PAPI_CSV_EVENT_FILE");
    return output_check(bundle_path);
}

static bool save_bundle(const struct checkup *checkup)
{
    struct output output;

    if (!output_open(&output, bundle_path))
        return false;
    write_bundle(output.stream, checkup);
    return output_close(&output);
}

int main(int argc, char **argv)
{
    static struct checkup checkup;

    command_parse(&command, argc, argv);
    if (bundle_path && !prepare_bundle())
        return OWN_FAILURE;
    look_around(&checkup.machine);
    run_trials(&checkup.tried, &checkup.machine);
    diagnose(&checkup);
    if (bundle_path && !save_bundle(&checkup))
        return OWN_FAILURE;
    if (bundle_path && strcmp(bundle_path, "-") == 0)
        return command_finish((int)checkup.verdict);
    if (json)
        WITH_JSON(print_checkup_json(&checkup));
    else
        print_checkup(&checkup);
    return command_finish((int)checkup.verdict);
}
