/* The arithmetic of derived events and of metrics. A formula is compiled once, over numbered terms, and can then be
 * evaluated in 64-bit integers or in doubles. No evaluation allocates or traps, so a signal handler may make one. */
#ifndef DEFINITIONS_FORMULA_H
#define DEFINITIONS_FORMULA_H

#include <stdbool.h>
#include <stddef.h>

#include "definitions/text.h"
#include "papi_ext.h"

enum derivation {
    NOT_DERIVED,
    DERIVED_ADD,
    DERIVED_SUB,
    DERIVED_CMPD,
    DERIVED_PS,
    DERIVED_ADD_PS,
    DERIVED_POSTFIX,
    DERIVED_INFIX
};

/* The first two also hold for a formula after substitution. The depth is the number of values held at once. */
enum { MAX_FORMULA_STEPS = 16384, MAX_FORMULA_DEPTH = 128, MAX_FORMULA_NESTING = 40 };

struct formula;

static inline bool derivation_has_text(enum derivation type)
{
    return type == DERIVED_POSTFIX || type == DERIVED_INFIX;
}

const char *derivation_name(enum derivation type);

/* text is used by DERIVED_POSTFIX and DERIVED_INFIX only. Failures leave their cause with fail(). */
int formula_compile(enum derivation type, const char *text, int term_count, struct formula **formula);

/* Gives the index of the term that a name stands for, or a failure. */
typedef int term_finder(void *context, struct span name);

/* An infix formula over names in place of N0, N1... A name with other than letters, digits and _ . : is in braces. */
int formula_compile_named(const char *text, term_finder *find, void *context, struct formula **formula);

/* The formula whose value is that of term `index`. */
int formula_of_term(int index, struct formula **formula);

/* A copy of outer in which each term k stands for terms[k]. The result's terms are those of the inner formulas.
 * As in every formula, an `if` whose condition is constant keeps only the branch that it takes. */
int formula_substitute(const struct formula *outer, const struct formula *const *terms, struct formula **formula);

/* Its values and operators. */
int formula_size(const struct formula *formula);

/* Visits each use of a term: `for (int place = 0, term; (term = formula_next_term(formula, &place)) >= 0;)`. */
int formula_next_term(const struct formula *formula, int *place);

/* Term k becomes term numbers[k]. */
void formula_renumber(struct formula *formula, const int *numbers);

/* Whether it needs max_hz, which is slow to find out. */
bool formula_uses_clock_rate(const struct formula *formula);

/* Whether its value is always exactly that of term 0. */
bool formula_is_first_term(const struct formula *formula);

/* Whether it only adds and subtracts multiples of terms, so that it stands for a count. */
bool formula_is_linear(const struct formula *formula);

/* A total if it is linear in totals; a level if all its terms are levels; otherwise a ratio. */
PAPIX_kind_t formula_kind(const struct formula *formula, const PAPIX_kind_t *term_kinds);

/* The unit that follows from those of the terms, such as "ns" or "nJ/ns"; "" where none does, as for a term that is
 * scaled by a number. # counts as "/s". */
void formula_unit(const struct formula *formula, const char *const *term_units, char *unit, size_t size);

/* Term k is values[positions[k]].
 * A division by zero gives the quotient 0. Only the result is truncated, and it stops at the ends of the range. */
long long formula_evaluate(const struct formula *formula, const long long *values, const int *positions,
                           long long max_hz);

/* The same for terms and a result that are floating point. Term k is a PAPI_DATATYPE_* of numbers[k]. */
double formula_evaluate_mixed(const struct formula *formula, const long long *values, const int *positions,
                              const int *numbers, long long max_hz);

/* Term k is values[k]. Gives NAN if the result rests on a term that is NAN or on a division by zero. */
double formula_evaluate_doubles(const struct formula *formula, const double *values);

enum { SHORTCUT_TERMS = 8 };

/* The common shapes: a weighted sum, which may be divided by a number and by one more term. */
struct formula_shortcut {
    int count;            /* 0: the formula has another shape */
    int divisor_position; /* or -1 */
    long long divisor;
    struct {
        int position;
        long long weight;
    } terms[SHORTCUT_TERMS];
};

void formula_find_shortcut(const struct formula *formula, const int *positions, long long max_hz,
                           struct formula_shortcut *shortcut);

/* False where there is no shortcut or a number overflows: formula_evaluate then has the answer. */
static inline bool formula_take_shortcut(const struct formula_shortcut *shortcut, const long long *values,
                                         long long *result)
{
    long long sum = 0, part, divisor = shortcut->divisor;

    for (int i = 0; i < shortcut->count; i++)
        if (__builtin_mul_overflow(values[shortcut->terms[i].position], shortcut->terms[i].weight, &part) ||
            __builtin_add_overflow(sum, part, &sum))
            return false;
    if (shortcut->divisor_position >= 0 &&
        __builtin_mul_overflow(divisor, values[shortcut->divisor_position], &divisor))
        return false;
    if (shortcut->count == 0 || divisor < 0)
        return false;
    *result = divisor == 1 ? sum : divisor == 0 ? 0 : sum / divisor;
    return true;
}

/* As DERIVED_INFIX spells it, with max_hz in place of #. The text is the caller's to free. */
int formula_infix(const struct formula *formula, long long max_hz, char **text);

/* The same, with names[k] for term k. */
int formula_infix_named(const struct formula *formula, const char *const *names, char **text);

/* As DERIVED_POSTFIX spells it, such as "N0|4|*|". Gives false, and "", if that does not fit. */
bool formula_postfix(const struct formula *formula, char *text, size_t size);

void formula_free(struct formula *formula);

#endif
