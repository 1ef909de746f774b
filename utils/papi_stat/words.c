#include "utils/papi_stat/words.h"

#include <math.h>
#include <stdlib.h>

#include "utils/common/command.h"
#include "utils/papi_stat/notes.h"

static const struct {
    unsigned flag;
    const char *word, *reason;
} shortfalls[] = {
    {PAPIX_READING_UNFOLLOWED, "unfollowed",
     "some of the work could not be followed, as when a program is set-uid, set-gid or unreadable"},
    {PAPIX_READING_THROTTLED, "throttled", "the kernel throttled the counter"},
    {PAPIX_READING_INTERRUPTED | PAPIX_READING_LOST, "interrupted",
     "another program took the counter for a time, or the source went away"},
    {PAPIX_READING_WRAPPED, "wrapped", "the counter may have wrapped around unseen"},
    {PAPIX_READING_UNPROVED, "unproved", "it never moved, and the hypervisor may be withholding it"},
    {PAPIX_READING_TIED, "tied", "it is tied to one CPU or kind of core, and the target also ran elsewhere"},
};
enum { SHORTFALLS = sizeof shortfalls / sizeof *shortfalls };

static int shortfall_of(unsigned flags)
{
    int index = 0;

    while (index < SHORTFALLS && !(flags & shortfalls[index].flag))
        index++;
    return index;
}

const char *shortfall_word(unsigned flags)
{
    return shortfall_of(flags) < SHORTFALLS ? shortfalls[shortfall_of(flags)].word : "interrupted";
}

const char *verdict_on(const struct figure *figure)
{
    if (!figure->has_count)
        return figure->coverage > 0 ? "none seen" : "not counted";
    if (figure->quality == QUALITY_EXACT)
        return "";
    return figure->quality == QUALITY_ESTIMATE ? "estimate" : "partial";
}

const char *domain_word(int domain)
{
    if (!(domain & PAPI_DOM_KERNEL))
        return "user";
    return domain & PAPI_DOM_USER ? "all" : "kernel";
}

const char *split_word(enum split split)
{
    static const char *const words[] = {"", "thread", "process", "cpu", "core", "socket", "kind"};

    return words[split];
}

struct readable plain_number(long double number, const struct event_type *type)
{
    struct readable plain;

    if (type->number == PAPI_DATATYPE_FP64)
        snprintf(plain.text, sizeof plain.text, "%.15g", (double)number);
    else
        snprintf(plain.text, sizeof plain.text, "%.0Lf", roundl(number) + 0);
    return plain;
}

double coverage_for_print(double coverage, double step)
{
    return coverage > 0 && coverage < 1 ? fmin(fmax(coverage, step), 1 - step) : coverage;
}

const char *topdown_sentence(const struct results *results, enum period period)
{
    static char sentence[PAPI_HUGE_STR_LEN];
    const struct selection *selection = results->selection;
    struct metric_result *values = allocated(calloc((size_t)selection->metric_count + 1, sizeof *values));

    for (int i = 0; i < selection->metric_count; i++)
        if (!metric_figure(results, results->sheets[0], i, period, &values[i]))
            values[i] = (struct metric_result){.value = NAN, .quality = QUALITY_NOT_COUNTED};
    bool found = metrics_verdict(selection->metrics, values, selection->metric_count, sentence, sizeof sentence);
    free(values);
    return found ? sentence : NULL;
}

static void explain_event(const struct results *results, const struct shown_event *shown, bool has_command)
{
    static const char *const leads[] = {
        [QUALITY_ESTIMATE] = "Estimated:", [QUALITY_LOWER_BOUND] = "Too low:", [QUALITY_NOT_COUNTED] = "No count of"};
    const struct sheet *total = results->sheets[0];
    struct figure figure;

    if (!event_figure(results, total, shown->event, MEAN_OF_RUNS, &figure) || figure.quality == QUALITY_EXACT)
        return;
    const struct plan_event *event = &results->selection->plan.events[shown->event];
    bool has_terms = event->type.kind == PAPIX_KIND_RATIO;
    for (int i = 0; i < event->counter_count; i++)
        has_terms &= counter_figure(results, total, event->counters[i], MEAN_OF_RUNS).has_count;
    if (!figure.has_count && has_terms)
        note_about("No value for", shown->name, "it divides by zero");
    else if (figure.took_turns)
        note("The events did not fit the counters, and took turns. For exact counts, %s--passes, which runs the "
             "command once for each set that fits.",
             has_command ? "add " : "name fewer, or add a command such as 'sleep 5' and ");
    else if (event->type.kind == PAPIX_KIND_LEVEL && total->tallies[event->counters[0]].sources > 1)
        note_about("No total for", shown->name, "levels do not add up; --per-process shows each");
    else if (shortfall_of(figure.flags) < SHORTFALLS)
        note_about(leads[figure.quality], shown->name, shortfalls[shortfall_of(figure.flags)].reason);
    else if (figure.has_count && figure.coverage < NEARLY_ALWAYS)
        note_about("Estimated:", shown->name, "it had no counter for some of the time");
}

void explain_figures(const struct results *results, bool has_command)
{
    const struct selection *selection = results->selection;
    struct metric_result result;

    for (int i = 0; i < selection->shown_count; i++)
        explain_event(results, &selection->shown[i], has_command);
    for (int i = 0; i < selection->metric_count; i++) {
        const struct metric *metric = &selection->metrics[i];

        if (!metric->wanted || metric->missing)
            continue;
        if (!metric_figure(results, results->sheets[0], i, MEAN_OF_RUNS, &result))
            note_about("Left out", metric->name, "one of its events cannot be counted");
        else if (result.quality == QUALITY_NOT_COUNTED)
            note_about("No value for", metric->name, result.reason);
        else if (metric->approximate)
            note_about("Estimated:", metric->name, metric->approximate);
    }
}
