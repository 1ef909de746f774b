#include "utils/common/json.h"
#include "utils/papi_doctor/checkup.h"

enum { OWN_FAILURE = NOTHING_COUNTS + 1 };

static bool json;

static const struct flag flags[] = {JSON_FLAG(&json), {0}};

static const struct command command = {
    .name = "papi_doctor",
    .summary = "Finds out what can be counted here, and gives the command that mends each problem. It changes nothing.",
    .details = "The status is 0 when hardware events count, 1 when only software events do, and 2 when nothing does.",
    .flags = flags,
    .usage_status = OWN_FAILURE,
    .failure_status = OWN_FAILURE,
};

int main(int argc, char **argv)
{
    static struct checkup checkup;

    command_parse(&command, argc, argv);
    look_around(&checkup.machine);
    run_trials(&checkup.tried, &checkup.machine);
    diagnose(&checkup);
    if (json)
        WITH_JSON(print_checkup_json(&checkup));
    else
        print_checkup(&checkup);
    return command_finish((int)checkup.verdict);
}
