/* What happens when the signal of overflow arrives: the sets of the thread are asked which thresholds have passed, and
 * their profiles or the program's handlers get the sample. triggers.h has the other end. */
#ifndef CORE_OVERFLOW_H
#define CORE_OVERFLOW_H

/* A handler's vector has a bit for so many of a set's events. */
enum { VECTOR_BITS = 64 };

/* Under the lock, for each set that has triggers; signal_release undoes it. */
int overflow_listen(void);

#endif
