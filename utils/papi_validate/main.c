/* papi_validate: do the presets count what they should on this machine? */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/banner.h"
#include "utils/common/command.h"
#include "utils/common/escape.h"
#include "utils/common/json.h"
#include "utils/papi_validate/user_rows.h"
#include "validation_tests/validate.h"

enum { NAME_WIDTH = 12 };

static const char *const verdict_names[VERDICTS] = {"passed", "doubtful", "failed", "withheld", "not checked"};

static const char *workload_of(const struct result *result)
{
    return result->check ? workloads[result->check->workload].name : NULL;
}

static bool has_margin(const struct result *result)
{
    return result->check && result->counted && result->check->accuracy != ROUGH;
}

static bool has_error(const struct result *result)
{
    return has_margin(result) && result->bounds.expected != 0;
}

static double error_percent(const struct result *result)
{
    return 100 * ((double)result->measured / (double)result->bounds.expected - 1);
}

static void print_result(const struct result *result)
{
    char expected[32] = "-", measured[32] = "-", error[32] = "-", workload[32];

    snprintf(workload, sizeof workload, "%s%s", result->check ? workload_of(result) : "-",
             result->check && result->check->is_control ? "*" : "");
    if (result->check && result->counted) {
        snprintf(measured, sizeof measured, "%lld", result->measured);
        snprintf(expected, sizeof expected, "%s", result->check->is_control ? "few" : "many");
    }
    if (has_margin(result))
        snprintf(expected, sizeof expected, "%lld", result->bounds.expected);
    if (has_error(result))
        snprintf(error, sizeof error, "%+.2f%%", error_percent(result));
    write_visible(stdout, result->name);
    printf("%*s  %-17s %11s %11s %9s  %s\n",
           strlen(result->name) < NAME_WIDTH ? NAME_WIDTH - (int)strlen(result->name) : 0, "", workload, expected,
           measured, error, verdict_names[result->verdict]);
    if (result->reason[0] != '\0') {
        char *reason = text_visible(result->reason);

        print_wrapped("    ", reason, LINE_WIDTH - 4, "");
        free(reason);
    }
}

static void print_table(const struct validation *validation, const int totals[VERDICTS])
{
    print_banner("Presets measured on workloads that must raise them, and on controls (*) that must not.");
    print_hardware_obstacle();
    printf("%-*s  %-17s %11s %11s %9s  %s\n", NAME_WIDTH, "Preset", "Workload", "Expected", "Measured", "Error",
           "Verdict");
    for (int i = 0; i < validation->count; i++)
        print_result(&validation->results[i]);
    print_rule('-', LINE_WIDTH);
    printf("%d passed, %d failed, %d not checked", totals[PASSED], totals[FAILED], totals[NOT_CHECKED]);
    if (totals[DOUBTFUL] > 0)
        printf(", %d doubtful", totals[DOUBTFUL]);
    if (totals[WITHHELD] > 0)
        printf(", %d withheld by the hypervisor", totals[WITHHELD]);
    putchar('\n');
}

#ifdef HAVE_JANSSON
static json_t *count_json(bool known, long long count)
{
    return known ? json_integer(count) : json_null();
}

static json_t *result_json(const struct result *result)
{
    json_t *check =
        json_pack("{s:o, s:o}", "preset", json_text(result->name), "workload", json_text(workload_of(result)));

    json_put(check, "control", result->check ? json_boolean(result->check->is_control) : json_null());
    json_put(check, "expected", count_json(has_margin(result), result->bounds.expected));
    json_put(check, "lowest", count_json(has_margin(result), result->bounds.lowest));
    json_put(check, "highest", count_json(has_margin(result), result->bounds.highest));
    json_put(check, "measured", count_json(result->counted, result->measured));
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
    json_put(document, "doubtful", json_integer(totals[DOUBTFUL]));
    json_put(document, "withheld", json_integer(totals[WITHHELD]));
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
        .details = "The exit status is 1 if a check or a row of your event files failed, or nothing could be checked.",
        .flags = flags};
    struct validation validation = {0};
    int first = command_parse(&command, argc, argv), totals[VERDICTS] = {0};

    stay_on_this_cpu();
    library_start();
    if (first == argc)
        want_available_presets(&validation);
    for (int i = first; i < argc; i++)
        want_named_preset(&validation, argv[i]);
    if (!validate(&validation, show_progress))
        die("out of memory");
    progress_clear();
    check_user_rows(&validation, first == argc);

    for (int i = 0; i < validation.count; i++)
        totals[validation.results[i].verdict]++;
    if (as_json)
        WITH_JSON(print_json(&validation, totals));
    else
        print_table(&validation, totals);
    free(validation.results);
    bool any_checked = totals[PASSED] + totals[DOUBTFUL] + totals[FAILED] > 0;
    if (!any_checked)
        notice("nothing could be checked: %s", hardware_obstacle() ? hardware_obstacle() : "see the reasons given");
    return command_finish(totals[FAILED] > 0 || !any_checked ? EXIT_FAILURE : EXIT_SUCCESS);
}
