#include "metrics/spelling.h"

static bool starts_modifiers(struct span text)
{
    const char *at = text.start;

    while (at < text.end && strchr("ukhUKH", *at))
        at++;
    return (at > text.start && (at == text.end || *at == ':' || *at == '=')) || span_after(text, "cpu=");
}

struct spelling spelling_of(struct span event)
{
    static const char *const prefixes[] = {"perf_event:::", "perf_event_uncore:::", "perf::"};
    const char *after, *end;

    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if ((after = span_after(event, prefixes[i])))
            event.start = after;
    for (end = event.end; end > event.start && end[-1] != '/';)
        end--;
    if (end > event.start) {
        after = span_after(event, "cpu/");
        return (struct spelling){{after && after < end ? after : event.start, end - 1},
                                 {end + (end < event.end && *end == ':'), event.end}};
    }
    while (end < event.end && !(*end == ':' && starts_modifiers((struct span){end + 1, event.end})))
        end++;
    return (struct spelling){{event.start, end}, {end + (end < event.end), event.end}};
}

static int folded(char character)
{
    return character == '-' ? '_' : character == '.' ? ':' : upper_case(character);
}

bool spelt_alike(struct span one, struct span other)
{
    if (span_length(one) != span_length(other))
        return false;
    for (size_t i = 0; i < span_length(one); i++)
        if (folded(one.start[i]) != folded(other.start[i]))
            return false;
    return true;
}
