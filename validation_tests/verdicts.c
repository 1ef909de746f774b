#include "validation_tests/verdicts.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

/* A workload raises a preset if it reads this share of the expected count. A control fails if it reads more than it
 * should by this share of the least that raised the preset. Both are far outside what sound rows differ by. */
enum { RAISED_AT_ONE_IN = 4, CONTROL_FAILS_AT_ONE_IN = 2 };

void conclude(struct result *result, enum verdict verdict, const char *format, ...)
{
    va_list arguments;

    result->verdict = verdict;
    va_start(arguments, format);
    vsnprintf(result->reason, sizeof result->reason, format, arguments);
    va_end(arguments);
}

long long distance_from_bounds(const struct result *result)
{
    if (result->measured < result->bounds.lowest)
        return result->measured < 0 ? result->bounds.lowest + 1 : result->bounds.lowest - result->measured;
    return result->measured > result->bounds.highest ? result->measured - result->bounds.highest : 0;
}

static void judge_margin(struct result *result)
{
    if (result->check->accuracy == ROUGH || distance_from_bounds(result) == 0)
        conclude(result, PASSED, "%s", "");
    else
        conclude(result, DOUBTFUL, "the count should be from %lld to %lld", result->bounds.lowest,
                 result->bounds.highest);
}

/* Gives the count that the controls are held against. One that is far too high must not excuse them. */
static long long judge_raising(struct result *result)
{
    long long least = result->bounds.expected / RAISED_AT_ONE_IN, most = result->bounds.expected * 3 / 2;

    if (result->measured < least) {
        conclude(result, FAILED, "this workload must raise the count to at least %lld", least);
        return least;
    }
    judge_margin(result);
    return result->measured < most ? result->measured : most;
}

static void judge_control(struct result *result, long long least_raised)
{
    long long most = result->bounds.expected + least_raised / CONTROL_FAILS_AT_ONE_IN;

    if (least_raised == LLONG_MAX)
        conclude(result, NOT_CHECKED, "a control proves nothing without a workload that raises the count");
    else if (result->measured > most && !result->check->is_lenient)
        conclude(result, FAILED, "this control must not raise the count above %lld", most);
    else
        judge_margin(result);
}

void judge(struct result *results, int count)
{
    long long least_raised = LLONG_MAX;

    for (struct result *result = results; result < results + count; result++) {
        if (!result->counted)
            continue;
        if (result->check->is_control) {
            judge_control(result, least_raised);
        } else {
            long long raised = judge_raising(result);

            least_raised = raised < least_raised ? raised : least_raised;
        }
    }
}
