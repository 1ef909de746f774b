#include "utils/metrics/readable.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct readable readable_exact(long long count)
{
    struct readable result = {""};
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%lld", count);
    char *out = result.text;

    for (int i = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return result;
}

struct readable readable_metric(double value, const char *unit)
{
    struct readable result = {"-"};
    double size = fabs(value);
    size_t length;

    if (isnan(value))
        return result;
    if (value == 0 || (size >= 99.95 && size < 1e18))
        result = readable_exact(llround(value));
    else
        snprintf(result.text, sizeof result.text, "%#.3g", value);
    length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, "%s%s", *unit && *unit != '%' ? " " : "", unit);
    return result;
}

/* Each unit is a thousand of the one before it. */
static struct readable in_best_unit(double value, const char *const *units)
{
    for (; units[1] && fabs(value) >= 999.5; units++)
        value /= 1000;
    return readable_metric(value, *units);
}

struct readable readable_count(double count)
{
    static const char *const units[] = {"", "k", "M", "G", "T", "P", "E", NULL};

    if (fabs(count) < 999999.5)
        return count == floor(count) ? readable_exact(llround(count)) : readable_metric(count, "");
    return in_best_unit(count, units);
}

struct readable readable_time(double nsec)
{
    static const char *const units[] = {"ns", "us", "ms", "s", NULL};

    return in_best_unit(nsec, units);
}
