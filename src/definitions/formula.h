/* A derived event's arithmetic, compiled once and evaluated at each read. */
#ifndef DEFINITIONS_FORMULA_H
#define DEFINITIONS_FORMULA_H

#include <stdbool.h>
#include <stddef.h>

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
enum { MAX_FORMULA_STEPS = 4096, MAX_FORMULA_DEPTH = 128, MAX_FORMULA_NESTING = 40 };

struct formula;

static inline bool derivation_has_text(enum derivation type)
{
    return type == DERIVED_POSTFIX || type == DERIVED_INFIX;
}

const char *derivation_name(enum derivation type);

/* text is used by DERIVED_POSTFIX and DERIVED_INFIX only. Failures leave their cause with fail(). */
int formula_compile(enum derivation type, const char *text, int term_count, struct formula **formula);

/* The formula whose value is that of term `index`. */
int formula_of_term(int index, struct formula **formula);

/* A copy of outer in which each term k stands for terms[k]. The result's terms are those of the inner formulas. */
int formula_substitute(const struct formula *outer, const struct formula *const *terms, struct formula **formula);

/* Whether it needs max_hz, which is slow to find out. */
bool formula_uses_clock_rate(const struct formula *formula);

/* Whether its value is always exactly that of term 0. */
bool formula_is_first_term(const struct formula *formula);

/* Whether it only adds and subtracts multiples of terms, so that it stands for a count. */
bool formula_is_linear(const struct formula *formula);

/* The same for an event as PAPI_get_event_info describes it. */
bool formula_describes_count(const char *derived, const char *postfix, int term_count);

/* Term k is values[positions[k]]. It neither allocates nor traps, so a signal handler may call it.
 * A division by zero gives the quotient 0. Only the result is truncated, and it stops at the ends of the range. */
long long formula_evaluate(const struct formula *formula, const long long *values, const int *positions,
                           long long max_hz);

/* As DERIVED_POSTFIX spells it, such as "N0|4|*|". Gives false, and "", if that does not fit. */
bool formula_postfix(const struct formula *formula, char *text, size_t size);

void formula_free(struct formula *formula);

#endif
