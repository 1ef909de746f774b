/* A formula's value: exact in integers where that is possible, otherwise in floating point. */
#include "definitions/steps.h"

#include <float.h>
#include <limits.h>

#include "arch/arch.h"

#define INTEGER_LIMIT 0x1p63

/* Keeping within these, no step can raise an overflow or underflow that the program may have asked to trap. */
#define LARGEST 1e75
#define SMALLEST 1e-75

struct inputs {
    const long long *values;
    const int *positions;
    long long max_hz;
};

/* The true value is within error of value. */
struct estimate {
    double value;
    double error;
};

static long long value_of(struct step step, struct inputs inputs)
{
    if (step.operation == PUSH_TERM)
        return inputs.values[inputs.positions[step.operand]];
    return step.operation == PUSH_NUMBER ? step.operand : inputs.max_hz;
}

static double magnitude(double value)
{
    return value < 0 ? -value : value;
}

static double bounded(double value)
{
    if (magnitude(value) > LARGEST)
        return value < 0 ? -LARGEST : LARGEST;
    return magnitude(value) < SMALLEST ? 0 : value;
}

static struct estimate rounded(double value, double error)
{
    return (struct estimate){bounded(value), bounded(error + magnitude(bounded(value)) * DBL_EPSILON)};
}

static struct estimate estimate_of(long long integer)
{
    double value = (double)integer;

    return magnitude(value) < 0x1p53 ? (struct estimate){value, 0} : rounded(value, 0);
}

static struct estimate combine_estimates(struct estimate a, enum operation operation, struct estimate b)
{
    double quotient;

    if (operation == ADD || operation == SUBTRACT)
        return rounded(operation == ADD ? a.value + b.value : a.value - b.value, a.error + b.error);
    if (operation == MULTIPLY)
        return rounded(a.value * b.value, magnitude(a.value) * b.error + magnitude(b.value) * a.error);
    if (magnitude(b.value) <= b.error)
        return (struct estimate){0, 0};
    quotient = bounded(a.value / b.value);
    return rounded(quotient, (a.error + magnitude(quotient) * b.error) / magnitude(b.value));
}

/* Towards zero, but a value that falls short of a whole number by no more than its error is that number. */
static long long truncated(struct estimate estimate)
{
    double size = magnitude(estimate.value), fraction;
    long long whole;

    if (size >= INTEGER_LIMIT)
        return estimate.value < 0 ? LLONG_MIN : LLONG_MAX;
    whole = (long long)size;
    fraction = size - (double)whole;
    if (fraction > 0.5 && 1 - fraction <= estimate.error)
        whole++;
    return estimate.value < 0 ? -whole : whole;
}

/* False for a division, and for a result that may not fit. */
static bool combine_integers(long long a, enum operation operation, long long b, long long *result)
{
    if (operation == ADD && (b < 0 ? a >= LLONG_MIN - b : a <= LLONG_MAX - b))
        *result = a + b;
    else if (operation == SUBTRACT && (b < 0 ? a <= LLONG_MAX + b : a >= LLONG_MIN + b))
        *result = a - b;
    else if (operation == MULTIPLY && magnitude((double)a * (double)b) < INTEGER_LIMIT * (1 - 4 * DBL_EPSILON))
        *result = a * b;
    else
        return false;
    return true;
}

/* Both loops keep the top of the stack in a variable. */
static OUT_OF_LINE long long evaluate_in_floating_point(const struct formula *formula, struct inputs inputs)
{
    struct estimate stack[MAX_FORMULA_DEPTH], *below = stack, top = {0, 0};

    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        if (pushes(step->operation)) {
            *below++ = top;
            top = estimate_of(value_of(*step, inputs));
        } else if (below > stack) {
            top = combine_estimates(*--below, step->operation, top);
        }
    }
    return truncated(top);
}

long long formula_evaluate(const struct formula *formula, const long long *values, const int *positions,
                           long long max_hz)
{
    struct inputs inputs = {values, positions, max_hz};
    long long stack[MAX_FORMULA_DEPTH], *below = stack, top = 0;

    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        if (pushes(step->operation)) {
            *below++ = top;
            top = value_of(*step, inputs);
        } else if (below == stack || !combine_integers(*--below, step->operation, top, &top)) {
            return evaluate_in_floating_point(formula, inputs);
        }
    }
    return top;
}
