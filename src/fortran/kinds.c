#include "fortran/kinds.h"

#include <limits.h>
#include <stdlib.h>

int narrow(long long value)
{
    return value >= INT_MIN && value <= UINT_MAX ? (int)value : INT_MAX;
}

int *narrow_all(const long long *values, long long count)
{
    int *copy = count > 0 && count < INT_MAX ? calloc((size_t)count, sizeof *copy) : NULL;

    for (long long i = 0; copy && i < count; i++)
        copy[i] = narrow(values[i]);
    return copy;
}

void widen_all(long long *values, int *copy, long long count)
{
    for (long long i = 0; values && copy && i < count; i++)
        values[i] = copy[i];
    free(copy);
}
