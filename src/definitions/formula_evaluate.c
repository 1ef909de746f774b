/* A formula's value: exact in integers where that is possible, otherwise in floating point. */
#include "definitions/steps.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#include "arch/arch.h"
#include "values/reading.h"

#define INTEGER_LIMIT 0x1p63

/* Keeping within these, no step can raise an overflow or underflow that the program may have asked to trap. */
#define LARGEST ((double)1e75) /* on 32-bit x86 a bare constant has more digits than a double */
#define SMALLEST ((double)1e-75)

struct inputs {
    const long long *values;
    const int *positions;
    long long max_hz;
    const int *numbers;    /* NULL if every value is signed */
    const double *doubles; /* in place of all of those, if there are no positions */
    double by_zero;        /* the quotient of a division by zero */
};

/* The true value is within error of value. */
struct estimate {
    double value;
    double error;
};

static long long value_of(struct step step, const long long *values, const int *positions, long long max_hz)
{
    if (step.operation == PUSH_TERM)
        return values[positions[step.operand]];
    return step.operation == PUSH_NUMBER ? step.operand : max_hz;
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

static struct estimate estimate_of_double(double value)
{
    return (struct estimate){isfinite(value) ? bounded(value) : NAN, 0};
}

static struct estimate estimate_of_step(struct step step, const struct inputs *inputs)
{
    if (step.operation != PUSH_TERM)
        return estimate_of(step.operation == PUSH_NUMBER ? step.operand : inputs->max_hz);
    if (!inputs->positions)
        return estimate_of_double(inputs->doubles ? inputs->doubles[step.operand] : NAN);
    long long bits = inputs->values[inputs->positions[step.operand]];
    int number = inputs->numbers ? inputs->numbers[step.operand] : PAPI_DATATYPE_INT64;
    return number == PAPI_DATATYPE_INT64 ? estimate_of(bits) : estimate_of_double(number_to_double(bits, number));
}

/* Values that differ by no more than their errors are equal. */
static int order_of(struct estimate a, struct estimate b)
{
    return magnitude(a.value - b.value) <= a.error + b.error ? 0 : a.value < b.value ? -1 : 1;
}

static bool is_true(struct estimate estimate)
{
    return magnitude(estimate.value) > estimate.error;
}

/* A comparison, AND or OR of values that are in that order and that are true or not. */
static bool judge(enum operation operation, int order, bool a, bool b)
{
    if (operation == AND || operation == OR)
        return operation == AND ? a && b : a || b;
    if (order == 0)
        return operation == EQUAL || operation == AT_MOST || operation == AT_LEAST;
    if (order < 0)
        return operation == UNEQUAL || operation == AT_MOST || operation == LESS;
    return operation == UNEQUAL || operation == AT_LEAST || operation == GREATER;
}

static struct estimate combine_estimates(struct estimate a, enum operation operation, struct estimate b, double by_zero)
{
    double quotient;

    if (isnan(a.value) || isnan(b.value))
        return (struct estimate){NAN, 0};
    if (operation == MINIMUM || operation == MAXIMUM)
        return (a.value < b.value) == (operation == MINIMUM) ? a : b;
    if (operation > DIVIDE)
        return (struct estimate){judge(operation, order_of(a, b), is_true(a), is_true(b)), 0};
    if (operation == ADD || operation == SUBTRACT)
        return rounded(operation == ADD ? a.value + b.value : a.value - b.value, a.error + b.error);
    if (operation == MULTIPLY)
        return rounded(a.value * b.value, magnitude(a.value) * b.error + magnitude(b.value) * a.error);
    if (magnitude(b.value) <= b.error)
        return (struct estimate){by_zero, 0};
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
    else if (operation == MINIMUM || operation == MAXIMUM)
        *result = (a < b) == (operation == MINIMUM) ? a : b;
    else if (operation > DIVIDE)
        *result = judge(operation, (a > b) - (a < b), a != 0, b != 0);
    else
        return false;
    return true;
}

/* Both loops keep the top of the stack in a variable, and take only as much stack as the formula needs. */
static OUT_OF_LINE struct estimate estimate_steps(const struct step *steps, int count, int depth,
                                                  const struct inputs *inputs)
{
    struct estimate stack[depth], *below = stack, top = {0, 0};

    for (const struct step *step = steps; step < steps + count; step++) {
        if (pushes(step->operation)) {
            *below++ = top;
            top = estimate_of_step(*step, inputs);
        } else if (step->operation == CHOOSE && below > stack + 1) {
            below -= 2;
            top = isnan(below[1].value) ? below[1] : is_true(below[1]) ? below[0] : top;
        } else if (below > stack) {
            top = combine_estimates(*--below, step->operation, top, inputs->by_zero);
        }
    }
    return top;
}

long long formula_evaluate(const struct formula *formula, const long long *values, const int *positions,
                           long long max_hz)
{
    long long stack[formula->depth], *below = stack, top = 0;

    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        if (pushes(step->operation)) {
            *below++ = top;
            top = value_of(*step, values, positions, max_hz);
        } else if (step->operation == CHOOSE && below > stack + 1) {
            below -= 2;
            top = below[1] ? below[0] : top;
        } else if (below == stack || !combine_integers(*--below, step->operation, top, &top)) {
            const struct inputs inputs = {.values = values, .positions = positions, .max_hz = max_hz};

            return truncated(estimate_steps(formula->steps, formula->count, formula->depth, &inputs));
        }
    }
    return top;
}

double formula_evaluate_mixed(const struct formula *formula, const long long *values, const int *positions,
                              const int *numbers, long long max_hz)
{
    const struct inputs inputs = {.values = values, .positions = positions, .max_hz = max_hz, .numbers = numbers};

    return estimate_steps(formula->steps, formula->count, formula->depth, &inputs).value;
}

static double in_doubles(const struct step *steps, int count, int depth, const double *values)
{
    const struct inputs inputs = {.doubles = values, .by_zero = NAN};
    struct estimate result = estimate_steps(steps, count, depth, &inputs);

    if (isnan(result.value) || magnitude(result.value) >= LARGEST)
        return NAN;
    return is_true(result) ? result.value : 0;
}

double formula_evaluate_doubles(const struct formula *formula, const double *values)
{
    return in_doubles(formula->steps, formula->count, formula->depth, values);
}

double steps_constant(const struct step *steps, int count, int depth)
{
    static const double no_terms[1];

    return in_doubles(steps, count, depth, no_terms);
}
