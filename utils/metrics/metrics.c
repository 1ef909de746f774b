#include "utils/metrics/metrics.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

extern const unsigned char embedded_metrics_txt[];

/* An event's name, less what does not change its meaning. */
struct spelling {
    char base[128];
    const char *modifiers;
};

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static bool is_modifier(const char *text)
{
    size_t length = strspn(text, "ukhUKH");

    return (length > 0 && strchr(":=", text[length])) || strncasecmp(text, "cpu=", 4) == 0;
}

static struct spelling spelling_of(const char *event)
{
    struct spelling spelling;
    const char *component_end = strstr(event, ":::"), *end;

    if (component_end)
        event = component_end + 3;
    if (strncasecmp(event, "perf::", 6) == 0)
        event += 6;
    else if (strncasecmp(event, "cpu/", 4) == 0)
        event += 4;
    for (end = event; *end && *end != '/' && !(*end == ':' && is_modifier(end + 1));)
        end++;
    snprintf(spelling.base, sizeof spelling.base, "%.*s", (int)(end - event), event);
    spelling.modifiers = end + strspn(end, "/:");
    return spelling;
}

static int folded(char character)
{
    return character == '-' ? '_' : tolower((unsigned char)character);
}

static bool same_word(const char *word, size_t length, const char *base)
{
    for (size_t i = 0; i < length; i++)
        if (folded(word[i]) != folded(base[i]))
            return false;
    return base[length] == '\0';
}

static bool stands_for(const struct spelling *spelling, const char *quantity)
{
    size_t length = strlen(quantity);
    const char *text = (const char *)embedded_metrics_txt;

    while (*text && !(strncmp(text, quantity, length) == 0 && strncmp(text + length, " = ", 3) == 0))
        text = next_line(text);
    if (!*text)
        return false;
    for (text += length + 2; *text == ' '; text += length) {
        length = strcspn(++text, " \n");
        if (same_word(text, length, spelling->base))
            return true;
    }
    return false;
}

/* The first event from `start` on that stands for the quantity, with those modifiers unless they are NULL; or -1. */
static int find_event(const char *const *events, int start, int count, const char *quantity, const char *modifiers)
{
    for (int i = start; i < count; i++) {
        struct spelling spelling = spelling_of(events[i] ? events[i] : "");

        if (stands_for(&spelling, quantity) && (!modifiers || strcasecmp(modifiers, spelling.modifiers) == 0))
            return i;
    }
    return -1;
}

static bool find_terms(struct metric *metric, const char *above, const char *below, const char *const *events,
                       int count)
{
    for (int i = 0; (i = find_event(events, i, count, above, NULL)) >= 0; i++) {
        metric->numerator = i;
        metric->denominator = find_event(events, 0, count, below, spelling_of(events[i]).modifiers);
        if (metric->denominator >= 0)
            return true;
        if (strcmp(below, "time") == 0) {
            metric->denominator = METRIC_WALL_TIME;
            return true;
        }
    }
    return false;
}

static void trim(char *text)
{
    size_t start = strspn(text, " "), length = strlen(text + start);

    while (length > 0 && text[start + length - 1] == ' ')
        length--;
    memmove(text, text + start, length);
    text[length] = '\0';
}

int metrics_find(const char *const *events, int event_count, struct metric metrics[MAX_METRICS])
{
    int found = 0;

    for (const char *line = (const char *)embedded_metrics_txt; *line && found < MAX_METRICS; line = next_line(line)) {
        struct metric *metric = &metrics[found];
        char scale[32], above[32], below[32];

        if (sscanf(line, "%31[a-z0-9_]:%31[^|\n]|%15[^|\n]| %31s * %31s / %31s", metric->key, metric->label,
                   metric->unit, scale, above, below) != 6)
            continue;
        trim(metric->label);
        trim(metric->unit);
        metric->scale = strtod(scale, NULL);
        found += find_terms(metric, above, below, events, event_count);
    }
    return found;
}

double metric_ratio(const struct metric *metric, double numerator, double denominator)
{
    return denominator > 0 ? metric->scale * numerator / denominator : NAN;
}

double metric_value(const struct metric *metric, const double *counts, double wall_nsec)
{
    double denominator = metric->denominator == METRIC_WALL_TIME ? wall_nsec : counts[metric->denominator];

    return metric_ratio(metric, counts[metric->numerator], denominator);
}

bool event_is_clock(const char *event)
{
    struct spelling spelling = spelling_of(event);

    return stands_for(&spelling, "cpu_time");
}
