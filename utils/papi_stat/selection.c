#include "utils/papi_stat/selection.h"

#include <stdlib.h>
#include <string.h>

#include "os/array.h"
#include "os/error.h"
#include "utils/common/command.h"
#include "utils/papi_stat/notes.h"

void wishes_add_groups(struct wishes *wishes, const char *names, enum metrics_preference preference)
{
    wishes->groups = allocated(array_with_room(wishes->groups, wishes->group_count, sizeof *wishes->groups));
    wishes->groups[wishes->group_count++] = (struct wish){names, preference, wishes->events.count};
}

void wishes_add_metric_file(struct wishes *wishes, const char *path)
{
    wishes->metric_files = allocated(array_with_room(wishes->metric_files, wishes->metric_file_count, sizeof path));
    wishes->metric_files[wishes->metric_file_count++] = path;
}

bool wishes_are_empty(const struct wishes *wishes)
{
    return !wishes->events.count && !wishes->group_count && !wishes->metric_file_count;
}

/* The user's domain is the library's default, and is best left at that: it lets context switches count. */
static int choose_domain(int wanted)
{
    if (wanted && wanted != PAPI_DOM_USER)
        library_check(PAPI_set_domain(wanted), "count in the kernel");
    int domain = library_check(PAPI_get_opt(PAPI_DEFDOM, NULL), "count");
    if (wanted == PAPI_DOM_ALL && !(domain & PAPI_DOM_KERNEL))
        note("The kernel was not counted: that needs CAP_PERFMON, or the sysctl kernel.perf_event_paranoid at 1 or "
             "less.");
    return domain;
}

/* A group's preset needs no reason of its own, for which the library would try all the others; and where there is no
 * PMU, one sentence will do for all. */
static const char *why_not(void *unused, const char *name)
{
    static PAPI_event_info_t info;
    int code, status = PAPI_event_name_to_code(name, &code);

    (void)unused;
    bool is_absent = status == PAPI_OK && IS_PRESET(code) && PAPI_get_event_info(code, &info) == PAPI_OK && !info.count;
    if (status == PAPI_OK && !is_absent && (status = PAPI_query_event(code)) == PAPI_OK)
        return NULL;
    if (!is_absent && PAPIX_last_cause() != PAPIX_CAUSE_NO_PMU)
        return library_reason(status);
    status = PAPI_query_named_event("perf::CYCLES");
    return status == PAPI_OK ? "not available on this CPU; papi_avail -e NAME says why" : library_reason(status);
}

static void show(struct selection *selection, const char *name, struct origin origin)
{
    selection->shown = allocated(array_with_room(selection->shown, selection->shown_count, sizeof *selection->shown));
    selection->shown[selection->shown_count++] = (struct shown_event){name, LEFT_OUT, origin};
}

static bool was_named(const struct event_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++)
        if (!strcasecmp(list->events[i].name, name))
            return true;
    return false;
}

/* Events whose reasons are the same but for their own name share a note. */
static void leave_out(struct selection *selection, const char *name, const char *reason)
{
    if (!without_pmu_add(&selection->without_pmu, name, reason))
        note_about("Left out", name, reason_without_name(reason, name));
}

/* Shows what the groups and metrics need beyond the first `known`, and gives the new number. */
static int show_needed(struct selection *selection, const struct event_list *named, int known)
{
    const struct metric_event *events;
    int count = metrics_events(selection->definitions, &events);

    for (const struct metric_event *event = events + known; event < events + count; event++) {
        if (event->refusal)
            leave_out(selection, event->name, event->refusal);
        else if (!was_named(named, event->name))
            show(selection, event->name, (struct origin){.group = true});
    }
    return count;
}

static void list_events(struct selection *selection, const struct wishes *wishes)
{
    const struct event_list *named = &wishes->events;
    const struct wish *group = wishes->groups;
    int known = 0;

    for (int position = 0, done = 0; position <= named->count; position++) {
        for (; done < wishes->group_count && group[done].position == position; done++) {
            if (metrics_want(selection->definitions, group[done].names, group[done].preference) != PAPI_OK)
                usage_error("%s", error_text());
            known = show_needed(selection, named, known);
        }
        if (position < named->count)
            show(selection, named->events[position].name, named->events[position].origin);
    }
    if (named->count || wishes->group_count)
        return;
    if (metrics_want_loaded(selection->definitions) != PAPI_OK)
        die("%s", error_text());
    show_needed(selection, named, 0);
}

static void open_definitions(struct selection *selection, const struct wishes *wishes)
{
    if (metrics_open(&selection->definitions) != PAPI_OK)
        die("%s", error_text());
    metrics_ask_with(selection->definitions, why_not, NULL);
    for (int i = 0; i < wishes->metric_file_count; i++)
        if (metrics_load_file(selection->definitions, wishes->metric_files[i], PIPES_TOO) != PAPI_OK)
            die("%s", error_text());
}

static void bind_metrics(struct selection *selection)
{
    const char **names = allocated(calloc((size_t)selection->shown_count + 1, sizeof *names));

    for (int i = 0; i < selection->shown_count; i++)
        names[i] = selection->shown[i].name;
    selection->metric_count = metrics_bind(selection->definitions, names, selection->shown_count, &selection->metrics);
    if (selection->metric_count < 0)
        die("%s", error_text());
    selection->metric_events = allocated(calloc((size_t)selection->metric_count + 1, sizeof(int *)));
    free(names);
}

/* Only a metric that was asked for may cost a counter or a pass. A failure shows when its events are added singly. */
static void plan_metric(struct selection *selection, int index)
{
    const struct metric *metric = &selection->metrics[index];
    size_t room = (size_t)metric->event_count + 1;
    const char **names = allocated(calloc(room, sizeof *names));
    int *events = selection->metric_events[index] = allocated(calloc(room, sizeof *events));

    if (metric->missing)
        leave_out(selection, metric->name, metric->missing);
    selection->a_metric_lacks_pmu |= metric->missing && reason_for_no_pmu(metric->missing);
    for (int i = 0; i < metric->event_count; i++) {
        names[i] = selection->shown[metric->events[i]].name;
        events[i] = LEFT_OUT;
    }
    if (metric->wanted && !metric->missing)
        plan_add_together(&selection->plan, names, metric->event_count, events);
    free(names);
}

static _Noreturn void refuse(const struct shown_event *event)
{
    bool is_title = error_cause() == PAPIX_CAUSE_UNKNOWN_NAME && event->origin.may_be_title;
    const char *reason = reason_without_name(error_text(), event->name);

    if (!event->origin.file)
        die("cannot count %s: %s", event->name, reason);
    die("%s:%d: cannot count %s%s: %s", event->origin.file, event->origin.line, event->name,
        is_title ? " (if this line is a title, begin it with #)" : "", reason);
}

static void plan_event(struct selection *selection, struct shown_event *shown)
{
    int event = plan_add(&selection->plan, shown->name);

    if (event >= 0)
        shown->event = event;
    else if (shown->origin.group)
        leave_out(selection, shown->name, error_text());
    else
        refuse(shown);
}

static _Noreturn void refuse_nothing(const struct without_pmu *without_pmu)
{
    for (int i = 0; note_at(i); i++)
        notice("%s", note_at(i));
    if (without_pmu->count)
        die("cannot count %s: %s", without_pmu->names, without_pmu->reason);
    die("cannot count any of the events that this needs");
}

void selection_make(struct selection *selection, struct wishes *wishes)
{
    selection->metrics_were_asked_for = wishes->group_count || wishes->metric_file_count;
    if (wishes_are_empty(wishes))
        wishes_add_groups(wishes, "default", PREFER_GROUP);
    selection->domain = choose_domain(wishes->events.domain);
    open_definitions(selection, wishes);
    list_events(selection, wishes);
    bind_metrics(selection);
    for (int i = 0; i < selection->metric_count; i++)
        plan_metric(selection, i);
    for (int i = 0; i < selection->shown_count; i++)
        plan_event(selection, &selection->shown[i]);
    plan_finish(&selection->plan);
    if (!selection->plan.event_count)
        refuse_nothing(&selection->without_pmu);
    for (int i = 0; i < selection->metric_count; i++)
        for (int k = 0; k < selection->metrics[i].event_count; k++)
            if (selection->metric_events[i][k] == LEFT_OUT)
                selection->metric_events[i][k] = selection->shown[selection->metrics[i].events[k]].event;
}

void selection_note_missing_pmu(const struct selection *selection)
{
    if (selection->without_pmu.count)
        note("Left out %s: %s.", selection->without_pmu.names, selection->without_pmu.reason);
}
