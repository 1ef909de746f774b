#include "values/reading.h"

#include <limits.h>
#include <string.h>

enum {
    TOO_LOW = PAPIX_READING_THROTTLED | PAPIX_READING_INTERRUPTED | PAPIX_READING_UNFOLLOWED | PAPIX_READING_WRAPPED
};

/* Where the time that was missed is not known, the coverage still has to say that some was. */
#define MOST_COVERAGE_AFTER_LOSS 0.5

double number_to_double(long long bits, int number)
{
    double value;

    if (number != PAPI_DATATYPE_FP64)
        return number == PAPI_DATATYPE_UINT64 ? (double)(unsigned long long)bits : (double)bits;
    memcpy(&value, &bits, sizeof value);
    return value;
}

long long number_from_double(double value, int number)
{
    long long bits;

    if (number == PAPI_DATATYPE_FP64) {
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    if (value > -0x1p63 && value < 0x1p63)
        return (long long)(value < 0 ? value - 0.5 : value + 0.5);
    return value < 0 ? LLONG_MIN : LLONG_MAX;
}

long long number_sum(long long one, long long other, int number)
{
    if (number == PAPI_DATATYPE_FP64)
        return number_from_double(number_to_double(one, number) + number_to_double(other, number), number);
    return (long long)((unsigned long long)one + (unsigned long long)other);
}

long long number_difference(long long one, long long other, int number)
{
    if (number == PAPI_DATATYPE_FP64)
        return number_from_double(number_to_double(one, number) - number_to_double(other, number), number);
    return (long long)((unsigned long long)one - (unsigned long long)other);
}

struct reading reading_since(struct reading now, struct reading before, int number)
{
    return (struct reading){number_difference(now.count, before.count, number), now.wanted_ns - before.wanted_ns,
                            now.running_ns - before.running_ns, now.flags | (before.flags & PAPIX_READING_LOST)};
}

/* A part that was lost adds nothing, and leaves the sum too low. */
static struct reading without_lost_part(struct reading kept, struct reading lost)
{
    kept.flags |= (lost.flags & ~(unsigned)PAPIX_READING_LOST) | PAPIX_READING_INTERRUPTED;
    return kept;
}

struct reading reading_sum(struct reading one, struct reading other, int number)
{
    if (other.flags & PAPIX_READING_LOST)
        return without_lost_part(one, other);
    if (one.flags & PAPIX_READING_LOST)
        return without_lost_part(other, one);
    return (struct reading){number_sum(one.count, other.count, number), one.wanted_ns + other.wanted_ns,
                            one.running_ns + other.running_ns, one.flags | other.flags};
}

enum quality reading_quality(struct reading reading)
{
    bool waited = reading.running_ns < reading.wanted_ns;

    if ((reading.flags & PAPIX_READING_LOST) || (waited && reading.running_ns <= 0))
        return QUALITY_NOT_COUNTED;
    /* "At least 0" says nothing, and would be shown as a 0. */
    if (reading.count == 0 && (reading.flags & (TOO_LOW | PAPIX_READING_UNPROVED)))
        return QUALITY_NOT_COUNTED;
    if ((reading.flags & TOO_LOW) || (waited && (reading.flags & PAPIX_READING_TIED)))
        return QUALITY_LOWER_BOUND;
    return waited ? QUALITY_ESTIMATE : QUALITY_EXACT;
}

double reading_coverage(struct reading reading)
{
    double share = reading.running_ns < reading.wanted_ns ? (double)reading.running_ns / (double)reading.wanted_ns : 1;

    if (reading_quality(reading) == QUALITY_NOT_COUNTED)
        return 0;
    return (reading.flags & TOO_LOW) && share == 1 ? MOST_COVERAGE_AFTER_LOSS : share;
}

uint64_t scale_count(uint64_t count, uint64_t wanted, uint64_t running)
{
#ifdef __SIZEOF_INT128__
    __extension__ unsigned __int128 scaled = (unsigned __int128)count * wanted / running;
#else
    long double scaled = (long double)count * wanted / running;
#endif
    return scaled < LLONG_MAX ? (uint64_t)scaled : LLONG_MAX;
}

bool reading_value(struct reading reading, int number, long long *value)
{
    if (reading_quality(reading) == QUALITY_NOT_COUNTED)
        return false;
    if (reading.running_ns >= reading.wanted_ns || (reading.flags & PAPIX_READING_TIED))
        *value = reading.count;
    else if (number == PAPI_DATATYPE_FP64 || reading.count < 0)
        *value = number_from_double(
            number_to_double(reading.count, number) * (double)reading.wanted_ns / (double)reading.running_ns, number);
    else
        *value =
            (long long)scale_count((uint64_t)reading.count, (uint64_t)reading.wanted_ns, (uint64_t)reading.running_ns);
    return true;
}

static const char *const kinds[] = {"total", "level", "ratio", NULL};
static const char *const scopes[] = {"thread", "process", "cpu", "socket", "device", "node", NULL};

static int position_in(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

const char *kind_name(PAPIX_kind_t kind)
{
    return kinds[kind];
}

const char *scope_name(PAPIX_scope_t scope)
{
    return scopes[scope];
}

int kind_named(const char *name)
{
    return position_in(kinds, name);
}

int scope_named(const char *name)
{
    return position_in(scopes, name);
}
