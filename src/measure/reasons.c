#include "measure/reasons.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_LIST = 60 };

const char *reason_for_no_pmu(const char *refusal)
{
    static const char joint[] = " needs a hardware counter, but ";
    const char *found = strstr(refusal, joint);

    return found ? found + strlen(joint) : NULL;
}

const char *reason_without_name(const char *refusal, const char *name)
{
    const char *no_pmu = reason_for_no_pmu(refusal);
    size_t length = strlen(name);

    if (no_pmu)
        return no_pmu;
    return !strncmp(refusal, name, length) && !strncmp(refusal + length, ": ", 2) ? refusal + length + 2 : refusal;
}

bool without_pmu_add(struct without_pmu *line, const char *name, const char *refusal)
{
    const char *reason = reason_for_no_pmu(refusal);
    char *end = line->names + line->listed_length;
    size_t room = sizeof line->names - (size_t)line->listed_length;

    if (!reason)
        return false;
    snprintf(line->reason, sizeof line->reason, "%s", reason);
    if (!line->count || (line->listed == line->count && (size_t)line->listed_length + strlen(name) <= LONGEST_LIST))
        line->listed_length += snprintf(end, room, "%s%.*s", line->listed++ ? ", " : "", LONGEST_LIST, name);
    else
        snprintf(end, room, " and %d more", line->count + 1 - line->listed);
    line->count++;
    return true;
}
