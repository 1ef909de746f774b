/* The arithmetic of readings, for the library, the commands and the bindings alike. Readings are subtracted and added
 * as the counter gave them, and scaled once, when a number is shown. Nothing here turns "not counted" into a number. */
#ifndef VALUES_READING_H
#define VALUES_READING_H

#include <stdbool.h>
#include <stdint.h>

#include "papi_ext.h"

/* A PAPIX_reading_t without its size. All zeros is an exact count of 0. */
struct reading {
    long long count;
    long long wanted_ns;
    long long running_ns;
    unsigned flags;
};

/* From best to worst. */
enum quality { QUALITY_EXACT, QUALITY_ESTIMATE, QUALITY_LOWER_BOUND, QUALITY_NOT_COUNTED };

static inline struct reading reading_from(const PAPIX_reading_t *given)
{
    return (struct reading){given->count, given->wanted_ns, given->running_ns, given->flags};
}

/* For totals. number is the event's PAPI_DATATYPE_*. */
struct reading reading_since(struct reading now, struct reading before, int number);
struct reading reading_sum(struct reading one, struct reading other, int number);

enum quality reading_quality(struct reading reading);

/* The share of the time that was counted: 1 only if exact, and 0 only if not counted. */
double reading_coverage(struct reading reading);

/* A total's count, made up for the time that it waited. False, leaving *value alone, if it was not counted. */
bool reading_value(struct reading reading, int number, long long *value);

/* count * wanted / running without overflow, up to LLONG_MAX. running is not 0. */
uint64_t scale_count(uint64_t count, uint64_t wanted, uint64_t running);

/* The 64 bits of a value, as what its number type says they are, and back. */
double number_to_double(long long bits, int number);
long long number_from_double(double value, int number);
long long number_sum(long long one, long long other, int number);
long long number_difference(long long one, long long other, int number);

/* As reports and listings spell them. The reverse gives -1 for any other word. */
const char *kind_name(PAPIX_kind_t kind);
const char *scope_name(PAPIX_scope_t scope);
int kind_named(const char *name);
int scope_named(const char *name);

#endif
