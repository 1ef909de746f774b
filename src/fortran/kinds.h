/* Between 8-byte integers and the calls' ints, for the variants that calls.awk writes. */
#ifndef FORTRAN_KINDS_H
#define FORTRAN_KINDS_H

#include <stddef.h>

/* An event's code may come with either sign. What does not fit becomes INT_MAX, which is no handle, code or option. */
int narrow(long long value);

/* A copy, or NULL, which every call refuses. */
int *narrow_all(const long long *values, long long count);

/* Writes the copy back unless values is NULL, and frees it. */
void widen_all(long long *values, int *copy, long long count);

#endif
