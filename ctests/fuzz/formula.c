/* Any text as a formula. One that compiles must keep its value when it is printed and read again, and when its terms
 * are replaced by themselves. */
#include <assert.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "definitions/formula.h"
#include "papi.h"

enum { TERMS = 6 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static long long value_of(const struct formula *formula)
{
    static const long long values[TERMS] = {1000, 0, -7, LLONG_MAX, LLONG_MIN, 3};
    static const int positions[TERMS] = {0, 1, 2, 3, 4, 5};

    return formula_evaluate(formula, values, positions, 2500000000);
}

static void check_printing(const struct formula *formula)
{
    static char text[MAX_FORMULA_STEPS * 24];
    struct formula *again;

    if (!formula_postfix(formula, text, sizeof text) ||
        formula_compile(DERIVED_POSTFIX, text, TERMS, &again) != PAPI_OK)
        abort();
    assert(value_of(again) == value_of(formula));
    assert(formula_is_linear(again) == formula_is_linear(formula));
    formula_free(again);
}

static void check_substitution(const struct formula *formula)
{
    struct formula *terms[TERMS], *result;

    for (int k = 0; k < TERMS; k++)
        formula_of_term(k, &terms[k]);
    if (formula_substitute(formula, (const struct formula *const *)terms, &result) != PAPI_OK)
        abort();
    assert(value_of(result) == value_of(formula));
    formula_free(result);
    for (int k = 0; k < TERMS; k++)
        formula_free(terms[k]);

    const struct formula *itself[TERMS] = {formula, formula, formula, formula, formula, formula};
    if (formula_substitute(formula, itself, &result) == PAPI_OK) {
        value_of(result);
        formula_free(result);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct formula *formula;

    for (enum derivation type = DERIVED_POSTFIX; text && type <= DERIVED_INFIX; type++) {
        if (formula_compile(type, text, TERMS, &formula) != PAPI_OK)
            continue;
        check_printing(formula);
        check_substitution(formula);
        formula_free(formula);
    }
    free(text);
    return 0;
}
