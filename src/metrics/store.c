/* The definitions that a report stores. Each formula is written out over events alone, so that it means the same to
 * every later release and on any machine. */
#include <stdlib.h>

#include "metrics/file.h"
#include "metrics/machine.h"
#include "os/error.h"

static int bind_the_plan(struct metrics *metrics)
{
    const char **names = keep(metrics, calloc((size_t)metrics->event_count + 1, sizeof *names));
    const struct metric *bound;

    if (!names)
        return PAPI_ENOMEM;
    for (int i = 0; i < metrics->event_count; i++)
        names[i] = metrics->events[i].refusal ? NULL : metrics->events[i].name;
    int count = metrics_bind(metrics, names, metrics->event_count, &bound);
    return count < 0 ? count : PAPI_OK;
}

static void print_attribute(FILE *stream, enum attribute attribute, const char *text)
{
    if (!text || (!*text && attribute != APPROXIMATE))
        return;
    fprintf(stream, "  %s: ", attribute_words[attribute]);
    for (; *text; text++)
        fputc(*text == '\n' ? ' ' : *text, stream);
    fputc('\n', stream);
}

int metric_formula(struct metrics *metrics, const struct metric *metric, char **text)
{
    const char *names[1 + MAX_METRIC_EVENTS] = {"seconds"};

    for (int i = 0; i < metric->event_count; i++) {
        const char *name = metrics->bound_names[metric->events[i]], *end = name;

        while (is_name_part(*end))
            end++;
        if (!(names[1 + i] = *end || is_digit(*name) ? keep_printed(metrics, "{%s}", name) : name))
            return PAPI_ENOMEM;
    }
    return formula_infix_named(metric->formula, names, text);
}

static int print_metric(struct metrics *metrics, const struct metric *metric, FILE *stream)
{
    char *formula = NULL;

    if (!metric->missing && metric_formula(metrics, metric, &formula) != PAPI_OK)
        return PAPI_ENOMEM;
    fprintf(stream, "metric %s = %s\n", metric->name, formula ? formula : "0");
    free(formula);
    print_attribute(stream, LABEL, metric->label == metric->name ? NULL : metric->label);
    print_attribute(stream, UNIT, metric->unit);
    print_attribute(stream, APPROXIMATE, metric->approximate);
    print_attribute(stream, UNAVAILABLE, metric->missing);
    return PAPI_OK;
}

int metrics_store(struct metrics *metrics, char **text)
{
    int status = metrics->bound_names ? PAPI_OK : bind_the_plan(metrics);
    size_t size;
    FILE *stream = status == PAPI_OK ? open_memstream(text, &size) : NULL;

    if (!stream)
        return fail_no_memory();
    machine_print(&metrics->machine, stream);
    for (int i = 0; constant_name(i) && status == PAPI_OK; i++) {
        long long value = constant_value(metrics, i);

        status = value < 0 ? PAPI_ENOMEM : PAPI_OK;
        fprintf(stream, "let %s = %lld\n", constant_name(i), value);
    }
    for (int i = 0; i < metrics->stored_count && status == PAPI_OK; i++)
        status = print_metric(metrics, &metrics->bound[i], stream);
    status = ferror(stream) ? PAPI_ENOMEM : status;
    if (fclose(stream) == 0 && status == PAPI_OK)
        return PAPI_OK;
    free(*text);
    *text = NULL;
    return fail_no_memory();
}
