#include "utils/papi_avail/groups.h"

#include <stdlib.h>
#include <string.h>

#include "measure/plan.h"
#include "measure/reasons.h"
#include "metrics/metrics.h"
#include "os/error.h"
#include "utils/common/escape.h"
#include "utils/common/json.h"

/* One group, as it would be counted here. */
struct survey {
    const struct metric_group *group;
    struct metrics *metrics;
    const struct metric_event *events;
    const struct metric *bound;
    int event_count, metric_count;
    bool works, multiplexes;
    const char *refusal; /* the first that anything in it met */
};

static int checked(int status)
{
    if (status < 0)
        die("%s", error_text());
    return status;
}

static bool needs_turns(const char *const *names, int count)
{
    struct measure_plan plan = {.fitting = FIT_OR_MULTIPLEX};
    bool multiplexed = false;

    for (int i = 0; i < count; i++)
        if (names[i])
            plan_add(&plan, names[i]);
    plan_finish(&plan);
    for (int i = 0; i < plan.batch_count; i++)
        multiplexed |= plan.batches[i].multiplexed;
    plan_destroy(&plan);
    return multiplexed;
}

static struct survey survey_group(struct metrics *metrics, const struct metric_group *group)
{
    struct survey survey = {.group = group, .metrics = metrics};

    metrics_forget_plan(metrics);
    checked(metrics_want(metrics, group->name, PREFER_GROUP));
    survey.event_count = metrics_events(metrics, &survey.events);
    const char **names = allocated(calloc((size_t)survey.event_count + 1, sizeof *names));
    for (int i = 0; i < survey.event_count; i++) {
        names[i] = survey.events[i].refusal ? NULL : survey.events[i].name;
        survey.works |= names[i] != NULL;
        survey.refusal = survey.refusal ? survey.refusal : survey.events[i].refusal;
    }
    int count = checked(metrics_bind(metrics, names, survey.event_count, &survey.bound));
    for (; survey.metric_count < count && survey.bound[survey.metric_count].wanted; survey.metric_count++) {
        const char *missing = survey.bound[survey.metric_count].missing;

        survey.works |= !missing;
        survey.refusal = survey.refusal ? survey.refusal : missing;
    }
    survey.multiplexes = needs_turns(names, survey.event_count);
    free(names);
    return survey;
}

static void print_line(const char *before, const char *text)
{
    if (!text || !*text)
        return;
    fputs(before, stdout);
    write_visible(stdout, text);
    putchar('\n');
}

static void print_metric(const struct survey *survey, const struct metric *metric)
{
    char *formula;

    checked(metric_formula(survey->metrics, metric, &formula));
    printf("  %s", metric->name);
    if (*metric->unit) {
        fputs(" [", stdout);
        write_visible(stdout, metric->unit);
        putchar(']');
    }
    print_line(" = ", formula);
    print_line("      ", metric->about);
    print_line("      An estimate: ", metric->approximate);
    free(formula);
}

/* Most of a group's refusals are the same sentence, which is given once. */
static void print_refusal(const char *name, const char *refusal, const char **last)
{
    fputs("  Left out: ", stdout);
    write_visible(stdout, name);
    const char *cause = strstr(refusal, ", but ") ? strstr(refusal, ", but ") : refusal;
    print_line(": ", *last && strcmp(*last, cause) == 0 ? "for the same reason" : reason_without_name(refusal, name));
    *last = cause;
}

static void print_working(const struct survey *survey)
{
    const char *last = NULL;

    printf("%s", survey->group->name);
    print_line(": ", *survey->group->about ? survey->group->about : "a group");
    fputs("  Events:", stdout);
    for (int i = 0; i < survey->event_count; i++) {
        if (survey->events[i].refusal)
            continue;
        putchar(' ');
        write_visible(stdout, survey->events[i].name);
    }
    puts(survey->multiplexes ? "\n  They do not fit the counters, so they are multiplexed and the values are estimates."
                             : "");
    for (int i = 0; i < survey->metric_count; i++)
        if (!survey->bound[i].missing)
            print_metric(survey, &survey->bound[i]);
    for (int i = 0; i < survey->event_count; i++)
        if (survey->events[i].refusal)
            print_refusal(survey->events[i].name, survey->events[i].refusal, &last);
    for (int i = 0; i < survey->metric_count; i++)
        if (survey->bound[i].missing)
            print_refusal(survey->bound[i].name, survey->bound[i].missing, &last);
    putchar('\n');
}

static void print_text(struct metrics *metrics, const struct metric_group *groups, int count)
{
    const char **refusals = allocated(calloc((size_t)count, sizeof *refusals));
    const char *heading = "These do not work here:\n";

    for (int i = 0; i < count; i++) {
        struct survey survey = survey_group(metrics, &groups[i]);

        if (survey.works)
            print_working(&survey);
        else
            refusals[i] = survey.refusal;
    }
    for (int i = 0; i < count; i++) {
        if (!refusals[i])
            continue;
        printf("%s  %s", heading, groups[i].name);
        const char *no_pmu = reason_for_no_pmu(refusals[i]);
        for (int later = i + 1; no_pmu && later < count; later++) {
            if (refusals[later] && reason_for_no_pmu(refusals[later])) {
                printf(", %s", groups[later].name);
                refusals[later] = NULL;
            }
        }
        print_line(": ", no_pmu ? no_pmu : refusals[i]);
        heading = "";
    }
    free(refusals);
}

#ifdef HAVE_JANSSON
static json_t *metric_json(const struct survey *survey, const struct metric *metric)
{
    char *formula = NULL;

    if (!metric->missing)
        checked(metric_formula(survey->metrics, metric, &formula));
    json_t *object = json_pack(
        "{so so so so sb so so so}", "name", json_text(metric->name), "label", json_text(metric->label), "unit",
        json_text(metric->unit), "description", json_text(metric->about), "available", !metric->missing, "reason",
        json_text(metric->missing), "formula", json_text(formula), "approximate", json_text(metric->approximate));
    free(formula);
    return object;
}

static void print_json(struct metrics *metrics, const struct metric_group *groups, int count)
{
    json_t *list = json_array();

    for (const struct metric_group *group = groups; group < groups + count; group++) {
        struct survey survey = survey_group(metrics, group);
        json_t *events = json_array(), *shown = json_array();

        for (int i = 0; i < survey.event_count; i++)
            json_array_append_new(events,
                                  json_pack("{so sb so}", "name", json_text(survey.events[i].name), "available",
                                            !survey.events[i].refusal, "reason", json_text(survey.events[i].refusal)));
        for (int i = 0; i < survey.metric_count; i++)
            json_array_append_new(shown, metric_json(&survey, &survey.bound[i]));
        json_array_append_new(list, json_pack("{so so sb so sb so so}", "name", json_text(group->name), "description",
                                              json_text(group->about), "available", survey.works, "reason",
                                              json_text(survey.works ? NULL : survey.refusal), "multiplexed",
                                              survey.multiplexes, "events", events, "metrics", shown));
    }
    json_print(stdout, json_pack("{ss so}", "tally_version", TALLY_VERSION, "groups", list));
}
#endif

void list_groups(const char *metrics_file, bool as_json)
{
    const struct metric_group *groups;
    struct metrics *metrics;

    checked(metrics_open(&metrics));
    if (metrics_file)
        checked(metrics_load_file(metrics, metrics_file, PIPES_TOO));
    int count = checked(metrics_groups(metrics, &groups));
    if (as_json)
        WITH_JSON(print_json(metrics, groups, count));
    else
        print_text(metrics, groups, count);
    metrics_close(metrics);
}
