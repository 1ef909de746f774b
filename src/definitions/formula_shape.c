/* What can be told of a formula without its terms' values: its kind, its unit, and a faster way to evaluate it. */
#include "definitions/steps.h"

#include <stdio.h>
#include <string.h>

enum shape { ZERO, CONSTANT, LINEAR, OTHER };

static enum shape shape_of_value(struct step step)
{
    if (step.operation == PUSH_NUMBER)
        return step.operand == 0 ? ZERO : CONSTANT;
    return step.operation == PUSH_TERM ? LINEAR : OTHER;
}

static enum shape shape_of_result(enum shape left, enum operation operation, enum shape right)
{
    if (operation == ADD || operation == SUBTRACT) {
        if (left == ZERO)
            return right;
        return right == ZERO || right == left ? left : OTHER;
    }
    if (operation > DIVIDE)
        return left <= CONSTANT && right <= CONSTANT ? CONSTANT : OTHER;
    if (right <= CONSTANT)
        return left;
    return operation == MULTIPLY && left <= CONSTANT ? right : OTHER;
}

bool formula_is_linear(const struct formula *formula)
{
    enum shape stack[MAX_FORMULA_DEPTH] = {ZERO};
    int depth = 0;

    for (int i = 0; i < formula->count; i++) {
        struct step step = formula->steps[i];

        if (step.operation == CHOOSE)
            return false;
        if (pushes(step.operation))
            stack[depth++] = shape_of_value(step);
        else if (--depth > 0)
            stack[depth - 1] = shape_of_result(stack[depth - 1], step.operation, stack[depth]);
    }
    return stack[0] == LINEAR;
}

PAPIX_kind_t formula_kind(const struct formula *formula, const PAPIX_kind_t *term_kinds)
{
    unsigned seen = 0;

    for (int place = 0, term; (term = formula_next_term(formula, &place)) >= 0;)
        seen |= 1U << term_kinds[term];
    if (seen == 1U << PAPIX_KIND_LEVEL)
        return PAPIX_KIND_LEVEL;
    return seen == 1U << PAPIX_KIND_TOTAL && formula_is_linear(formula) ? PAPIX_KIND_TOTAL : PAPIX_KIND_RATIO;
}

/* One unit over another. A number may turn any unit into any other, so it has none: above is NULL. */
struct unit {
    const char *above;
    const char *below;
};

/* Of two units that are multiplied; NULL if neither is "". */
static const char *only_one(const char *one, const char *other)
{
    return !*one ? other : !*other ? one : NULL;
}

static struct unit unit_of_result(struct unit a, enum operation operation, struct unit b)
{
    const struct unit none = {NULL, NULL};

    if (!a.above || !b.above || (operation > DIVIDE && operation < MINIMUM))
        return none;
    if (operation != MULTIPLY && operation != DIVIDE)
        return strcmp(a.above, b.above) == 0 && strcmp(a.below, b.below) == 0 ? a : none;
    if (operation == DIVIDE)
        b = (struct unit){b.below, b.above};
    if (strcmp(a.above, b.below) == 0)
        a.above = b.below = "";
    if (strcmp(a.below, b.above) == 0)
        a.below = b.above = "";
    struct unit product = {only_one(a.above, b.above), only_one(a.below, b.below)};
    return product.above && product.below ? product : none;
}

void formula_unit(const struct formula *formula, const char *const *term_units, char *unit, size_t size)
{
    struct unit stack[MAX_FORMULA_DEPTH] = {{NULL, NULL}};
    int depth = 0;

    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        int operands = operand_count(step->operation);

        if (step->operation == PUSH_TERM)
            stack[depth++] = (struct unit){term_units[step->operand], ""};
        else if (operands == 0)
            stack[depth++] = (struct unit){step->operation == PUSH_CLOCK_RATE ? "" : NULL, "s"};
        else if ((depth -= operands - 1) > 0)
            stack[depth - 1] = unit_of_result(stack[depth - 1], step->operation, stack[depth + operands - 2]);
    }
    if (stack[0].above)
        snprintf(unit, size, "%s%s%s", stack[0].above, *stack[0].below ? "/" : "", stack[0].below);
    else
        snprintf(unit, size, "%s", "");
}

/* While a shortcut is sought, a number is one whose only term has this position. */
enum { NUMBER = -1, SHORTCUT_DEPTH = 6 };

static bool is_number(const struct formula_shortcut *part)
{
    return part->terms[0].position == NUMBER;
}

static bool scale(struct formula_shortcut *part, long long factor, long long divisor)
{
    bool overflow = __builtin_mul_overflow(part->divisor, divisor, &part->divisor);

    for (int i = 0; i < part->count; i++)
        overflow |= __builtin_mul_overflow(part->terms[i].weight, factor, &part->terms[i].weight);
    return !overflow && divisor > 0;
}

static bool add_to(struct formula_shortcut *a, struct formula_shortcut b)
{
    long long divisor = a->divisor;

    if (is_number(a) && a->terms[0].weight == 0) {
        *a = b;
        return true;
    }
    if (is_number(a) || is_number(&b) || a->divisor_position >= 0 || b.divisor_position >= 0 ||
        a->count + b.count > SHORTCUT_TERMS)
        return false;
    if (divisor != b.divisor && !(scale(a, b.divisor, b.divisor) && scale(&b, divisor, divisor)))
        return false;
    for (int i = 0; i < b.count; i++)
        a->terms[a->count++] = b.terms[i];
    return true;
}

static bool join(struct formula_shortcut *a, enum operation operation, struct formula_shortcut b)
{
    if (operation == ADD || operation == SUBTRACT)
        return scale(&b, operation == ADD ? 1 : -1, 1) && add_to(a, b);
    if (operation == MULTIPLY && is_number(a)) {
        struct formula_shortcut number = *a;

        *a = b;
        b = number;
    }
    if (operation == MULTIPLY)
        return is_number(&b) && scale(a, b.terms[0].weight, b.divisor);
    if (operation != DIVIDE || b.count > 1 || b.divisor_position >= 0)
        return false;
    if (!is_number(&b)) {
        if (is_number(a) || a->divisor_position >= 0)
            return false;
        a->divisor_position = b.terms[0].position;
    }
    return scale(a, b.divisor, b.terms[0].weight);
}

void formula_find_shortcut(const struct formula *formula, const int *positions, long long max_hz,
                           struct formula_shortcut *shortcut)
{
    struct formula_shortcut stack[SHORTCUT_DEPTH];
    int depth = 0;

    *shortcut = (struct formula_shortcut){.divisor_position = -1};
    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        long long number = step->operation == PUSH_NUMBER ? step->operand : max_hz;

        if (!pushes(step->operation)) {
            if (--depth < 1 || !join(&stack[depth - 1], step->operation, stack[depth]))
                return;
        } else if (depth == SHORTCUT_DEPTH) {
            return;
        } else if (step->operation == PUSH_TERM) {
            stack[depth++] = (struct formula_shortcut){1, -1, 1, {{positions[step->operand], 1}}};
        } else {
            stack[depth++] = (struct formula_shortcut){1, -1, 1, {{NUMBER, number}}};
        }
    }
    if (depth == 1 && !is_number(&stack[0]))
        *shortcut = stack[0];
}
