/* Random expressions against an independent evaluator: each is grown as a tree, valued in exact fractions as it grows,
 * and only then written in both notations for the library to read. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "definitions/formula.h"
#include "os/error.h"
#include "support/check.h"

enum { TERMS = 4, TRIALS = 10000, MAX_HZ = 2400, TEXT_SIZE = 1024 };
enum binding { SUM, PRODUCT, ATOM };

struct fraction {
    long long top, bottom;
};

struct expression {
    struct fraction value;
    enum binding binding;
    char infix[TEXT_SIZE], postfix[TEXT_SIZE];
};

static uint64_t seed = 20240229;
static long long values[TERMS];
static bool with_fractions;
static long long largest; /* a trial in which a part of a fraction passes this is dropped */
static bool too_large;

static int random_below(int limit)
{
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((seed >> 33) % (uint64_t)limit);
}

static long long times(long long a, long long b)
{
    too_large |= a != 0 && llabs(b) > (1LL << 61) / llabs(a);
    return too_large ? 1 : a * b;
}

static struct fraction reduced(long long top, long long bottom)
{
    long long divisor = llabs(top);

    if (bottom == 0)
        return (struct fraction){0, 1};
    for (long long rest = llabs(bottom), next; rest != 0; divisor = rest, rest = next)
        next = divisor % rest;
    too_large |= llabs(top / divisor) > largest || llabs(bottom / divisor) > largest;
    return (struct fraction){top / divisor, bottom / divisor};
}

static struct fraction combined(struct fraction a, char sign, struct fraction b)
{
    if (sign == '*')
        return reduced(times(a.top, b.top), times(a.bottom, b.bottom));
    if (sign == '/')
        return reduced(times(a.top, b.bottom), times(a.bottom, b.top));
    return reduced(times(a.top, b.bottom) + times(sign == '-' ? -b.top : b.top, a.bottom), times(a.bottom, b.bottom));
}

static void grow_leaf(struct expression *leaf)
{
    int kind = random_below(8), number = random_below(kind < 4 ? TERMS : 120);

    leaf->binding = ATOM;
    if (kind < 4) {
        leaf->value = reduced(values[number], 1);
        sprintf(leaf->infix, "%c%d", "Nn"[kind % 2], number);
    } else if (kind == 4) {
        leaf->value = reduced(MAX_HZ, 1);
        sprintf(leaf->infix, "#");
    } else if (kind == 5 && with_fractions) {
        leaf->value = reduced(number, 10);
        sprintf(leaf->infix, "%d.%d", number / 10, number % 10);
    } else {
        leaf->value = reduced(number, 1);
        sprintf(leaf->infix, "%d", number);
    }
    sprintf(leaf->postfix, "%.20s", leaf->infix);
}

static char *write_operand(char *text, const struct expression *operand, enum binding needed)
{
    bool enclose = operand->binding < needed || random_below(10) == 0;

    return text + sprintf(text, enclose ? "(%.480s)" : "%.480s", operand->infix);
}

static void grow(struct expression *tree, int depth) // NOLINT(misc-no-recursion)
{
    struct expression left, right;
    char sign = "+-*/"[random_below(with_fractions ? 4 : 3)], *end;

    if (depth == 0 || random_below(6) == 0) {
        grow_leaf(tree);
        return;
    }
    grow(&left, depth - 1);
    if (random_below(8) == 0) {
        *tree = (struct expression){{-left.value.top, left.value.bottom}, ATOM, "-", ""};
        write_operand(tree->infix + 1, &left, ATOM);
        sprintf(tree->postfix, "%.480s|-1|*", left.postfix);
        return;
    }
    grow(&right, depth - 1);
    tree->value = combined(left.value, sign, right.value);
    tree->binding = sign == '+' || sign == '-' ? SUM : PRODUCT;
    end = write_operand(tree->infix, &left, tree->binding);
    end += sprintf(end, random_below(3) ? "%c" : " %c ", sign);
    write_operand(end, &right, tree->binding + 1);
    sprintf(tree->postfix, "%.480s|%.480s|%c", left.postfix, right.postfix, sign);
}

static void compare(enum derivation type, const char *text, long long expected)
{
    struct formula *formula;
    long long value;

    if (formula_compile(type, text, TERMS, &formula) != PAPI_OK)
        check_failed(__FILE__, __LINE__, "%s: %s", text, error_text());
    value = formula_evaluate(formula, values, (const int[]){0, 1, 2, 3}, MAX_HZ);
    if (value != expected)
        check_failed(__FILE__, __LINE__, "%s of %lld %lld %lld %lld is %lld, not %lld", text, values[0], values[1],
                     values[2], values[3], value, expected);
    formula_free(formula);
}

static void run_trials(int value_bits)
{
    for (int compared = 0; compared < TRIALS;) {
        struct expression tree;

        for (int k = 0; k < TERMS; k++)
            values[k] =
                ((long long)random_below(1 << 30) << 30 | random_below(1 << 30)) >> (60 - random_below(value_bits));
        too_large = false;
        grow(&tree, 4);
        if (too_large)
            continue;
        compare(DERIVED_INFIX, tree.infix, tree.value.top / tree.value.bottom);
        compare(DERIVED_POSTFIX, tree.postfix, tree.value.top / tree.value.bottom);
        compared++;
    }
}

static void integer_formulas_agree(void)
{
    largest = 1LL << 61;
    run_trials(61);
}

static void formulas_with_fractions_agree(void)
{
    with_fractions = true;
    largest = 1000000;
    run_trials(12);
}

TEST_MAIN(CASE(integer_formulas_agree), CASE(formulas_with_fractions_agree))
