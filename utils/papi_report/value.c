#include "utils/papi_report/value.h"

/* The coverage of a value that is not exact stays clear of 0 and 1, also when it is printed. */
static const double LEAST_COVERAGE = 1e-9, GREATEST_COVERAGE = 0.999999;

struct value exact_value(long double number)
{
    return isfinite(number) ? (struct value){number, 1, QUALITY_EXACT} : NO_VALUE;
}

struct value value_at_best(struct value value, enum quality quality, double coverage)
{
    if (!is_counted(value) || quality == QUALITY_NOT_COUNTED)
        return NO_VALUE;
    if (quality > value.quality)
        value.quality = quality;
    if (value.quality != QUALITY_EXACT)
        value.coverage = fmax(fmin(fmin(value.coverage, coverage), GREATEST_COVERAGE), LEAST_COVERAGE);
    return value;
}

const char *quality_name(enum quality quality)
{
    static const char *const names[] = {"exact", "estimate", "lower_bound", "not_counted"};

    return names[quality];
}

struct packed_value pack_value(struct value value)
{
    double rounded;
    long double rest;

    if (!is_counted(value)) /* arithmetic on a long double's NAN is very slow */
        return (struct packed_value){NAN, 0, 0, QUALITY_NOT_COUNTED};
    rounded = (double)value.number;
    rest = value.number - rounded;
    return (struct packed_value){rounded, (uint32_t)(value.coverage * 1e9 + 0.5),
                                 (int16_t)(fabsl(rest) <= INT16_MAX ? rest : 0), (uint8_t)value.quality};
}

struct value unpack_value(struct packed_value packed)
{
    if (packed.quality == QUALITY_NOT_COUNTED)
        return NO_VALUE;
    return (struct value){(long double)packed.rounded + packed.rest, packed.billionths / 1e9,
                          (enum quality)packed.quality};
}

void sum_add(struct sum *sum, struct value part, double time)
{
    time = time < 1 ? 1 : time;
    sum->time += time;
    if (!is_counted(part))
        return;
    sum->scaled += part.number;
    sum->unscaled += part.number * part.coverage;
    sum->counted_time += time;
    sum->covered_time += time * part.coverage;
    if (part.quality > sum->worst)
        sum->worst = part.quality;
}

static bool has_gaps(const struct sum *sum)
{
    return sum->counted_time < sum->time;
}

struct value sum_grade(const struct sum *sum, long double number)
{
    if (sum->counted_time == 0)
        return NO_VALUE;
    return value_at_best(exact_value(number),
                         sum->worst == QUALITY_EXACT && has_gaps(sum) ? QUALITY_ESTIMATE : sum->worst,
                         sum->covered_time / sum->time);
}

struct value sum_total(const struct sum *sum, enum gap_rule rule, bool floating)
{
    struct value total = sum_grade(sum, sum->scaled);

    if (total.quality != QUALITY_ESTIMATE)
        return total;
    if (rule == GAPS_STAY)
        return value_at_best(total, QUALITY_LOWER_BOUND, 1);
    if (rule == GAPS_POOL)
        total.number = sum->unscaled * sum->time / sum->covered_time;
    else if (has_gaps(sum))
        total.number = sum->scaled * sum->time / sum->counted_time;
    if (!floating)
        total.number = roundl(total.number);
    return total;
}
