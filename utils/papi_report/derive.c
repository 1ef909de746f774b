#include "utils/papi_report/derive.h"

#include <stdlib.h>
#include <string.h>

#include "definitions/formula.h"
#include "measure/reasons.h"
#include "metrics/metrics.h"
#include "os/error.h"

enum { MOST_NOTES_ON_METRICS = 8 }; /* a vendor's file has hundreds */

/* Where the terms of a formula come from: a thread's share, or else the totals of a region. */
struct terms {
    const struct run *run;
    const struct share *share;
    const struct region *region;
};

void run_link_ratios(struct run *run)
{
    for (struct quantity *ratio = run->quantities; ratio < run->quantities + run->quantity_count; ratio++) {
        for (size_t k = 0; k < ratio->term_count; k++) {
            size_t term = index_at(run->event_indexes, line_at(json_object_get(ratio->ratio, "terms"), k));

            ratio->terms[k] = term && run->quantities[term].role != ROLE_RATIO ? term : NO_QUANTITY;
        }
    }
}

static struct value stored_value(const struct run *run, const struct share *share, size_t index)
{
    const struct process *process = process_of(run, share->thread);

    if (index >= process->use_count || process->uses[index].column == NO_QUANTITY)
        return NO_VALUE;
    return unpack_value(share->values[process->uses[index].column]);
}

static struct value term_value(struct terms terms, size_t index)
{
    if (index == NO_QUANTITY)
        return NO_VALUE;
    return terms.region ? terms.region->figures[index].total : stored_value(terms.run, terms.share, index);
}

/* An event file's formula keeps its 64-bit result. A ratio of lower bounds is no bound, only an estimate. */
static struct value ratio_value(struct terms terms, const struct quantity *ratio)
{
    double reals[MAX_EVENTS], real, coverage = 1;
    long long integers[MAX_EVENTS];
    int positions[MAX_EVENTS];
    bool in_integers = !ratio->floating;

    if (!ratio->formula)
        return NO_VALUE;
    for (size_t k = 0; k < ratio->term_count; k++) {
        struct value term = term_value(terms, ratio->terms[k]);

        if (!is_counted(term))
            return NO_VALUE;
        in_integers &= fabsl(term.number) < 0x1p63L && term.number == floorl(term.number);
        integers[k] = in_integers ? (long long)term.number : 0;
        reals[k] = (double)term.number;
        positions[k] = (int)k;
        coverage = fmin(coverage, term.coverage);
    }
    real = formula_evaluate_doubles(ratio->formula, reals);
    if (!isfinite(real))
        return NO_VALUE;
    return value_at_best(exact_value(in_integers ? (long double)formula_evaluate(ratio->formula, integers, positions, 0)
                                     : ratio->floating ? real
                                                       : trunc(real)),
                         coverage < 1 ? QUALITY_ESTIMATE : QUALITY_EXACT, coverage);
}

struct value ratio_of_totals(const struct run *run, const struct region *region, const struct quantity *ratio)
{
    return ratio_value((struct terms){run, NULL, region}, ratio);
}

/* Rates are over the elapsed time, or the time for which a shared source was watched, if ranks took turns at that. */
static struct metric_result metric_result(struct terms terms, const struct metric *metric, double *coverage)
{
    const struct run *run = terms.run;
    double nsec = (double)term_value(terms, ELAPSED_TIME).number;

    *coverage = 1;
    for (int k = 0; k < metric->event_count; k++) {
        size_t index = (size_t)metric->events[k];
        struct value value =
            run->quantities[index].ratio ? ratio_value(terms, &run->quantities[index]) : term_value(terms, index);

        run->metric_inputs[index] = (struct metric_input){(double)value.number, value.quality};
        *coverage = fmin(*coverage, value.coverage);
        if (terms.region)
            nsec = fmax(nsec, terms.region->figures[index].watched_nsec);
    }
    return metric_evaluate(metric, run->metric_inputs, nsec / 1e9);
}

static struct value value_of_result(struct metric_result result, double coverage)
{
    return value_at_best(exact_value(result.value), result.quality, coverage);
}

struct value share_value(const struct run *run, const struct share *share, size_t index)
{
    const struct quantity *quantity = &run->quantities[index];
    struct terms terms = {run, share, NULL};
    struct metric_result result;
    double coverage;

    if (quantity->role == ROLE_RATIO)
        return ratio_value(terms, quantity);
    if (quantity->role != ROLE_METRIC)
        return stored_value(run, share, index);
    result = metric_result(terms, quantity->metric, &coverage);
    return value_of_result(result, coverage);
}

static void derive_ratios(struct run *run, struct region *region)
{
    for (size_t i = 0; i < run->quantity_count; i++) {
        if (run->quantities[i].role == ROLE_RATIO)
            region->figures[i].total = ratio_of_totals(run, region, &run->quantities[i]);
        run->quantities[i].counted |= is_counted(region->figures[i].total);
    }
}

static void derive_metrics(struct run *run, struct region *region, const struct metric *bound, size_t count)
{
    struct metric_result *results = array_of(count, sizeof *results);
    size_t index = run->quantity_count;
    char verdict[512];

    for (size_t k = count; k-- > 0;) {
        double coverage;

        results[k] = (struct metric_result){NAN, QUALITY_NOT_COUNTED, bound[k].missing};
        if (bound[k].missing)
            continue;
        results[k] = metric_result((struct terms){run, NULL, region}, &bound[k], &coverage);
        region->figures[--index].total = value_of_result(results[k], coverage);
        run->quantities[index].counted = true; /* so that it has its column */
    }
    if (metrics_verdict(bound, results, (int)count, verdict, sizeof verdict))
        region->verdict = text_copy(verdict);
    free(results);
}

/* What the report has decides, and not what this machine could count. */
static const char *refuse_nothing(void *unused, const char *event)
{
    (void)unused;
    (void)event;
    return NULL;
}

static bool open_metrics(struct run *run, const json_t *files, char **problem)
{
    char *stored = NULL;
    int status;

    for (size_t i = 0; i < json_array_size(run->stored_metrics); i++)
        text_append(&stored, "\n", line_at(run->stored_metrics, i));
    status = metrics_open_stored(stored, &run->metrics);
    if (status < 0 && stored) {
        run_note(run, "The report's own metrics are left out: %s", error_text());
        status = metrics_open_stored(NULL, &run->metrics);
    }
    free(stored);
    for (size_t i = 0; status >= 0 && i < json_array_size(files); i++)
        status = metrics_load_file(run->metrics, line_at(files, i), PIPES_TOO);
    if (status >= 0 && json_array_size(files) > 0) {
        metrics_ask_with(run->metrics, refuse_nothing, NULL);
        status = metrics_want_loaded(run->metrics);
    }
    if (status < 0)
        *problem = text_copy(error_text());
    return status >= 0;
}

/* A thread's level is a total that was asked for with =instant, of which no metric can be made. */
static int bind_metrics(struct run *run, const struct metric **bound)
{
    const char **names = array_of(run->quantity_count, sizeof *names);
    int count;

    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++) {
        const struct quantity *event = &run->quantities[i];

        if (event->counted && is_event(event) && (event->role != ROLE_LEVEL || event->scope != PAPIX_SCOPE_THREAD))
            names[i] = event->name;
    }
    count = metrics_bind(run->metrics, names, (int)run->quantity_count, bound);
    run->metric_inputs = array_of(run->quantity_count, sizeof *run->metric_inputs);
    free(names);
    return count;
}

/* Neighbours that have one reason share a note. */
static void note_missing_metrics(struct run *run, const struct metric *bound, size_t count)
{
    char *names = NULL;
    int notes = 0, unnamed = 0;

    for (const struct metric *metric = bound; metric < bound + count; metric++) {
        if (!metric->missing || reason_for_no_pmu(metric->missing))
            continue;
        if (notes == MOST_NOTES_ON_METRICS) {
            unnamed++;
            continue;
        }
        text_append(&names, ", ", metric->name);
        if (metric + 1 < bound + count && metric[1].missing && strcmp(metric[1].missing, metric->missing) == 0)
            continue;
        run_note(run, "Left out %s: %s", names, metric->missing);
        free(names);
        names = NULL;
        notes++;
    }
    if (unnamed)
        run_note(run, "Left out %d more metrics whose events the report lacks", unnamed);
}

static void add_metrics(struct run *run, const struct metric *bound, size_t count)
{
    size_t known = run->quantity_count;
    struct region *part;

    note_missing_metrics(run, bound, count);
    for (const struct metric *metric = bound; metric < bound + count; metric++) {
        size_t index;

        if (metric->missing)
            continue;
        index = run_add_quantity(run, metric->name, metric->unit, ROLE_METRIC);
        run->quantities[index].metric = metric;
        if (metric->approximate)
            run_note(run, "The metric %s is approximate: %s", metric->name, metric->approximate);
    }
    run_extend_figures(run, known);
    for (size_t id = 1; id < run->region_count; id++)
        for (size_t k = 0; (part = region_part(run->regions[id], k)); k++)
            derive_metrics(run, part, bound, count);
}

static bool lacks_pmu(const struct quantity *event)
{
    return event->error && !event->counted && reason_for_no_pmu(event->error);
}

static void note_missing_pmu(struct run *run, const struct metric *bound, int count)
{
    struct without_pmu line = {0};

    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        if (lacks_pmu(&run->quantities[i]))
            without_pmu_add(&line, run->quantities[i].name, run->quantities[i].error);
    for (int i = 0; i < count; i++)
        if (bound[i].missing)
            without_pmu_add(&line, bound[i].name, bound[i].missing);
    if (line.count)
        run_note(run, "Left out %s: %s", line.names, line.reason);
}

static void note_event(struct run *run, const struct quantity *event)
{
    if (event->error)
        run_note(run, "%s was not counted%s: %s", event->name, event->counted ? " everywhere" : "", event->error);
    else if (!event->counted && run->region_count > 1)
        run_note(run, "%s was not counted: %s", event->name,
                 event->role == ROLE_RATIO ? "a term has no count, or it divides by zero"
                                           : "it never had a counter; list fewer events");
    if (event->took_largest)
        run_note(run,
                 "%s is of a whole %s. Where several threads watched one at times that are not known, the largest of "
                 "their counts is shown, as a lower bound",
                 event->name, scope_name(event->scope));
}

static void note_partial_regions(struct run *run)
{
    char amount[64] = "much of the work";
    size_t id = 1;

    while (id < run->region_count && !run->regions[id]->partial)
        id++;
    if (id == run->region_count)
        return;
    if (run->unwatched_nsec >= run->process_cpu_nsec / 100 && run->unwatched_nsec < run->process_cpu_nsec)
        snprintf(amount, sizeof amount, "%.0Lf%% of the run's work", 100 * run->unwatched_nsec / run->process_cpu_nsec);
    run_note(run,
             "A region marked partial lacks the counts of threads without regions, which did %s. To count all threads, "
             "set PAPI_HL_SCOPE=process",
             amount);
}

static void finish_events(struct run *run)
{
    struct region *part;

    for (size_t id = 1; id < run->region_count; id++)
        for (size_t k = 0; (part = region_part(run->regions[id], k)); k++)
            derive_ratios(run, part);
    for (size_t i = FIRST_EVENT; i < run->quantity_count; i++)
        if (is_event(&run->quantities[i]) && !lacks_pmu(&run->quantities[i]))
            note_event(run, &run->quantities[i]);
    note_partial_regions(run);
}

void run_finish_events(struct run *run)
{
    finish_events(run);
    note_missing_pmu(run, NULL, 0);
}

bool run_derive(struct run *run, const json_t *metric_files, char **problem)
{
    const struct metric *bound = NULL;
    int count;

    finish_events(run);
    if (!open_metrics(run, metric_files, problem))
        return false;
    if ((count = bind_metrics(run, &bound)) < 0)
        run_note(run, "The metrics are left out: %s", error_text());
    else if (count > 0)
        add_metrics(run, bound, (size_t)count);
    note_missing_pmu(run, bound, count);
    return true;
}
