#include "components/table_common/steps.h"

static int advance(struct counters *counters, enum step step, long long *values)
{
    return ((const struct stepped_calls *)counters->any_thread)->advance(counters, step, values);
}

int stepped_start(struct counters *counters)
{
    return advance(counters, START, NULL);
}

int stepped_stop(struct counters *counters, long long *values)
{
    return advance(counters, STOP, values);
}

int stepped_read(struct counters *counters, long long *values)
{
    return advance(counters, READ, values);
}

int stepped_take(struct counters *counters, long long *values)
{
    return advance(counters, TAKE, values);
}

int stepped_reset(struct counters *counters)
{
    return advance(counters, RESET, NULL);
}
