/* papi_validate: do the presets count what they should on this machine? */
#include <stdio.h>
#include <stdlib.h>

#include "utils/common/banner.h"
#include "utils/common/command.h"
#include "utils/common/json.h"
#include "validation_tests/validate.h"

enum { VERDICTS = NOT_CHECKED + 1 };

static const char *const verdict_names[VERDICTS] = {"passed", "failed", "not checked"};

static const char *name_of(const struct result *result)
{
    static char name[PAPI_MAX_STR_LEN];

    library_check(PAPI_event_code_to_name(result->preset, name), "cannot name a preset");
    return name;
}

static bool has_error(const struct result *result)
{
    return result->counted && result->bounds.expected != 0;
}

static double error_percent(const struct result *result)
{
    return 100 * ((double)result->measured / (double)result->bounds.expected - 1);
}

static void print_result(const struct result *result)
{
    char error[32] = "-";

    printf("%-12s  %-16s", name_of(result), result->workload ? result->workload : "-");
    if (has_error(result))
        snprintf(error, sizeof error, "%+.2f%%", error_percent(result));
    if (result->counted)
        printf(" %11lld %11lld", result->bounds.expected, result->measured);
    else
        printf(" %11s %11s", "-", "-");
    printf(" %9s  %s\n", error, verdict_names[result->verdict]);
    if (result->reason[0] != '\0')
        print_wrapped("    ", result->reason, LINE_WIDTH - 4, "");
}

static void print_table(const struct validation *validation, const int totals[VERDICTS])
{
    print_banner("Presets measured against workloads whose counts are known.");
    print_hardware_obstacle();
    printf("%-12s  %-16s %11s %11s %9s  %s\n", "Preset", "Workload", "Expected", "Measured", "Error", "Verdict");
    for (int i = 0; i < validation->count; i++)
        print_result(&validation->results[i]);
    print_rule('-', LINE_WIDTH);
    printf("%d passed, %d failed, %d not checked\n", totals[PASSED], totals[FAILED], totals[NOT_CHECKED]);
}

#ifdef HAVE_JANSSON
static json_t *count_json(const struct result *result, long long count)
{
    return result->counted ? json_integer(count) : json_null();
}

static json_t *result_json(const struct result *result)
{
    json_t *check = json_pack("{s:s, s:o}", "preset", name_of(result), "workload", json_text(result->workload));

    json_put(check, "expected", count_json(result, result->bounds.expected));
    json_put(check, "lowest", count_json(result, result->bounds.lowest));
    json_put(check, "highest", count_json(result, result->bounds.highest));
    json_put(check, "measured", count_json(result, result->measured));
    json_put(check, "error_percent", has_error(result) ? json_real(error_percent(result)) : json_null());
    json_put(check, "verdict", json_text(verdict_names[result->verdict]));
    json_put(check, "reason", json_text(result->verdict == PASSED ? NULL : result->reason));
    return check;
}

static void print_json(const struct validation *validation, const int totals[VERDICTS])
{
    json_t *document = banner_json(), *checks = json_array();

    for (int i = 0; i < validation->count; i++)
        json_array_append_new(checks, result_json(&validation->results[i]));
    json_put(document, "checks", checks);
    json_put(document, "passed", json_integer(totals[PASSED]));
    json_put(document, "failed", json_integer(totals[FAILED]));
    json_put(document, "not_checked", json_integer(totals[NOT_CHECKED]));
    json_print(stdout, document);
}
#endif

static void want_named_preset(struct validation *validation, const char *name)
{
    int code;

    if (PAPI_event_name_to_code(name, &code) != PAPI_OK || !IS_PRESET(code))
        usage_error("%s is not a preset; papi_avail lists them", name);
    validation->wanted[code & PAPI_PRESET_AND_MASK] = true;
}

static void show_progress(const char *workload, int done, int total)
{
    progress("workload %d of %d: %s", done + 1, total, workload);
}

int main(int argc, char **argv)
{
    static bool as_json;
    static const struct flag flags[] = {JSON_FLAG(&as_json), {0}};
    static const struct command command = {
        .name = "papi_validate",
        .operands = "[EVENT...]",
        .summary = "Measure the available presets, or those named, against workloads whose counts are known.",
        .details = "The exit status is 1 if a check failed or none could be made.",
        .flags = flags};
    struct validation validation = {0};
    int first = command_parse(&command, argc, argv), totals[VERDICTS] = {0};

    library_start();
    if (first == argc)
        want_available_presets(&validation);
    for (int i = first; i < argc; i++)
        want_named_preset(&validation, argv[i]);
    if (!validate(&validation, show_progress))
        die("out of memory");
    progress_clear();

    for (int i = 0; i < validation.count; i++)
        totals[validation.results[i].verdict]++;
    if (as_json)
        WITH_JSON(print_json(&validation, totals));
    else
        print_table(&validation, totals);
    free(validation.results);
    if (totals[PASSED] + totals[FAILED] == 0)
        notice("nothing could be checked: %s", hardware_obstacle() ? hardware_obstacle() : "see the reasons given");
    return command_finish(totals[FAILED] > 0 || totals[PASSED] == 0 ? EXIT_FAILURE : EXIT_SUCCESS);
}
