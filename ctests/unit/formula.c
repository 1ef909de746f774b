/* The arithmetic of derived events. */
#include <fenv.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "definitions/formula.h"
#include "os/error.h"
#include "support/check.h"
#include "values/reading.h"

enum { TERMS = 3, MAX_HZ = 2000000000 };

static struct formula *compiled(enum derivation type, const char *text, int term_count)
{
    struct formula *formula;

    if (formula_compile(type, text, term_count, &formula) != PAPI_OK)
        check_failed(__FILE__, __LINE__, "%s: %s", text, error_text());
    return formula;
}

static long long value_and_free(struct formula *formula, const long long values[TERMS])
{
    long long value = formula_evaluate(formula, values, (const int[]){0, 1, 2}, MAX_HZ);

    formula_free(formula);
    return value;
}

#define VALUE(type, text, count, ...) value_and_free(compiled(type, text, count), (long long[TERMS]){__VA_ARGS__})
#define INFIX(text, ...) VALUE(DERIVED_INFIX, text, TERMS, __VA_ARGS__)
#define POSTFIX(text, ...) VALUE(DERIVED_POSTFIX, text, TERMS, __VA_ARGS__)

static const char *refusal(enum derivation type, const char *text, int term_count)
{
    struct formula *formula;

    CHECK_EQ(formula_compile(type, text, term_count, &formula), PAPI_EINVAL);
    return error_text();
}

static void types_without_text(void)
{
    CHECK_EQ(VALUE(NOT_DERIVED, NULL, 1, 7), 7);
    CHECK_EQ(VALUE(DERIVED_ADD, NULL, 3, 100, 10, 1), 111);
    CHECK_EQ(VALUE(DERIVED_SUB, NULL, 3, 100, 10, 1), 89);
    CHECK_EQ(VALUE(DERIVED_CMPD, NULL, 3, 100, 10, 1), 100);
    CHECK_EQ(VALUE(DERIVED_PS, NULL, 2, MAX_HZ / 2, 10), 20);
    CHECK_EQ(VALUE(DERIVED_ADD_PS, NULL, 3, MAX_HZ / 2, 10, 1), 22);
    CHECK_CONTAINS(refusal(NOT_DERIVED, NULL, 2), "takes one term");
    CHECK_CONTAINS(refusal(DERIVED_PS, NULL, 3), "one more term");
    CHECK_CONTAINS(refusal(DERIVED_ADD_PS, NULL, 1), "the terms to add");
    CHECK_CONTAINS(refusal(DERIVED_ADD, NULL, 0), "names no event");
}

static void signs_and_numbers(void)
{
    CHECK_EQ(INFIX("N0 - -N1 * -(2)", 10, 3), 4);
    CHECK_EQ(INFIX("--N0++N1", 10, 3), 13);
    CHECK_EQ(INFIX("N0*.5+2.+1.50e1", 10), 22);
    CHECK_EQ(INFIX("N0*1E-3", 5000), 5);
    CHECK_EQ(INFIX("N0*2.3283064365386963e-10", 3LL << 32), 3);
    CHECK_EQ(INFIX("N0*3.14159265358979323846264338", 1000000), 3141592);
    CHECK_EQ(INFIX("100000000000000000000000/1e20", 0), 1000);
    CHECK_EQ(INFIX("#/N0", 1000), MAX_HZ / 1000);
    CHECK_EQ(POSTFIX("N0|-2|*|0.5|+", 10), -19);
    CHECK_EQ(POSTFIX("n0 # /", 3LL * MAX_HZ), 3);
}

static void integers_are_exact(void)
{
    CHECK_EQ(INFIX("N0-N1+1", LLONG_MAX, 2), LLONG_MAX - 1);
    CHECK_EQ(INFIX("N0*2.0+1", (1LL << 61) + 1), (1LL << 62) + 3);
    CHECK_EQ(INFIX("9223372036854775807-N0", 1), LLONG_MAX - 1);
}

static void whole_results_are_not_truncated(void)
{
    for (long long percent = 0; percent <= 1000; percent++) {
        CHECK_EQ(INFIX("N0/N1*100", 3 * percent, 300), percent);
        CHECK_EQ(INFIX("1-N0/N1*100", 7 * percent, 700), 1 - percent);
        CHECK_EQ(INFIX("N0*0.01*100-N1", percent, percent - 1), 1);
    }
    CHECK_EQ(INFIX("N0/N1*100", 999999999999, 1000000000000), 99);
    CHECK_EQ(INFIX("N0/2", -7), -3);
}

static void division_by_zero_gives_zero(void)
{
    CHECK_EQ(INFIX("N0/N1", 5, 0), 0);
    CHECK_EQ(INFIX("N0/N1+3", 0, 0), 3);
    CHECK_EQ(INFIX("N0/(N1/49*49-N1)", 5, 1), 0);
    CHECK_EQ(VALUE(DERIVED_PS, NULL, 2, 0, 10), 0);
}

static void overflow_stops_at_the_ends(void)
{
    CHECK_EQ(INFIX("N0+N0", LLONG_MAX), LLONG_MAX);
    CHECK_EQ(INFIX("N0-N1", LLONG_MIN, 1), LLONG_MIN);
    CHECK_EQ(INFIX("-N0", LLONG_MIN), LLONG_MAX);
    CHECK_EQ(INFIX("N0/N1", LLONG_MIN, -1), LLONG_MAX);
    CHECK_EQ(INFIX("N0*N0/N0", 1LL << 40), 1LL << 40);
}

/* Fortran programs often trap these. */
static void raises_no_floating_point_exception(void)
{
    feclearexcept(FE_ALL_EXCEPT);
    CHECK_EQ(INFIX("N0*1e50*1e50*1e50*1e50*1e50*1e50*1e50", -5), LLONG_MIN);
    CHECK_EQ(INFIX("N0/1e50/1e50/1e50/1e50/1e50/1e50/1e50", 5), 0);
    CHECK_EQ(INFIX("N0/N0+1/N0", 0), 0);
    CHECK_EQ(fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT), 0);
}

static void bad_text_is_refused_with_its_cause(void)
{
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "", 1), "ends where it needs a term");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "N0+", 1), "ends where it needs a term");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "(N0", 1), "needs ')'");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "N0 N0", 1), "'N0' where it needs one of + - * /");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "N0*0,5", 1), "decimal point");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "N0*1.2.3", 1), "'.3'");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "N0*1e999999999999", 1), "a number between");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "N4294967296", 1), "uses N4294967296");
    CHECK_CONTAINS(refusal(DERIVED_POSTFIX, "|", 1), "empty");
    CHECK_CONTAINS(refusal(DERIVED_POSTFIX, "N0|N0|", 1), "leaves 2 values");
    CHECK_CONTAINS(refusal(DERIVED_POSTFIX, "N0+N0", 1), "DERIVED_INFIX");
}

static const char *repeated(const char *before, int times, const char *middle, const char *after)
{
    static char text[1 << 20];
    char *end = text;

    for (int i = 0; i < times; i++)
        end = stpcpy(end, before);
    end = stpcpy(end, middle);
    for (int i = 0; i < times; i++)
        end = stpcpy(end, after);
    return text;
}

static void limits(void)
{
    CHECK_EQ(INFIX(repeated("1+-1*-(", MAX_FORMULA_NESTING, "N0", ")"), 2), MAX_FORMULA_NESTING + 2);
    CHECK_CONTAINS(refusal(DERIVED_INFIX, repeated("(", MAX_FORMULA_NESTING + 1, "N0", ")"), 1), "nests more than");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, repeated("(", 500000, "", ""), 1), "nests more than");
    CHECK_EQ(INFIX(repeated("-", 500000, "N0", ""), 2), 2);
    CHECK_EQ(POSTFIX(repeated("1|", MAX_FORMULA_DEPTH - 1, "N0", "|+"), 1), MAX_FORMULA_DEPTH);
    CHECK_CONTAINS(refusal(DERIVED_POSTFIX, repeated("1|", MAX_FORMULA_DEPTH, "N0", "|+"), 1), "values at once");
    CHECK_EQ(INFIX(repeated("1+", MAX_FORMULA_STEPS / 2 - 1, "N0", ""), 1), MAX_FORMULA_STEPS / 2);
    CHECK_CONTAINS(refusal(DERIVED_INFIX, repeated("1+", MAX_FORMULA_STEPS / 2, "N0", ""), 1), "steps");
}

static void substitution_keeps_fractions(void)
{
    struct formula *outer = compiled(DERIVED_INFIX, "N1*100-N0", 2), *result;
    struct formula *terms[2] = {NULL, compiled(DERIVED_INFIX, "N0/N1", 2)};

    CHECK_OK(formula_of_term(2, &terms[0]));
    CHECK_OK(formula_substitute(outer, (const struct formula *const *)terms, &result));
    CHECK_EQ(value_and_free(result, (long long[]){1, 4, 5}), 20);
    formula_free(outer);
    formula_free(terms[0]);
    formula_free(terms[1]);
}

static void substitution_that_doubles_is_soon_refused(void)
{
    struct formula *twice = compiled(DERIVED_INFIX, "N0+N0", 1), *sum = compiled(NOT_DERIVED, NULL, 1), *next;
    int doublings = 0;

    for (; formula_substitute(twice, (const struct formula *const *)&sum, &next) == PAPI_OK; doublings++) {
        formula_free(sum);
        sum = next;
    }
    CHECK_CONTAINS(error_text(), "more than 16384 steps");
    CHECK_EQ(doublings, 13);
    CHECK_EQ(value_and_free(sum, (long long[TERMS]){1}), 8192);
    formula_free(twice);
}

static bool holds(bool (*question)(const struct formula *), const char *text)
{
    struct formula *formula = compiled(DERIVED_INFIX, text, TERMS);
    bool answer = question(formula);

    formula_free(formula);
    return answer;
}

static void shapes(void)
{
    CHECK(holds(formula_is_first_term, "(N0)") && !holds(formula_is_first_term, "N1"));
    CHECK(!holds(formula_is_first_term, "N0+N1") && !holds(formula_is_first_term, "0"));
    CHECK(holds(formula_uses_clock_rate, "N0/#") && !holds(formula_uses_clock_rate, "N0/35"));
    CHECK(holds(formula_is_linear, "-N0+2*(N1-N2*4)") && holds(formula_is_linear, "N0*0.5+N1/(1+1)"));
    CHECK(!holds(formula_is_linear, "N0*N1") && !holds(formula_is_linear, "1/N0"));
    CHECK(!holds(formula_is_linear, "N0-1") && !holds(formula_is_linear, "5") && !holds(formula_is_linear, "N0*#"));
}

static void prints_as_postfix(void)
{
    static const char expected[] = "0|N0|-|N1|5|10|/|*|#|/|+|";
    struct formula *formula = compiled(DERIVED_INFIX, "-N0+N1*0.5/#", 2);
    char text[sizeof expected];

    CHECK(formula_postfix(formula, text, sizeof text) && strcmp(text, expected) == 0);
    CHECK(!formula_postfix(formula, text, sizeof text - 1) && text[0] == '\0');
    formula_free(formula);
}

static void comparisons_and_choices(void)
{
    CHECK_EQ(INFIX("min(N0, N1, 4) + 10*MAX(N0;N1)", 7, 5), 74);
    CHECK_EQ(INFIX("max(N0,N1)", LLONG_MAX - 1, LLONG_MAX - 2), LLONG_MAX - 1);
    CHECK_EQ(INFIX("(N0<N1) + 2*(N0<=N1) + 4*(N0==N1) + 8*(N0!=N1) + 16*(N0>=N1) + 32*(N0>N1)", 3, 3), 22);
    CHECK_EQ(INFIX("(N0<N1) + 2*(N0<=N1) + 4*(N0==N1) + 8*(N0!=N1) + 16*(N0>=N1) + 32*(N0>N1)", 2, 3), 11);
    CHECK_EQ(INFIX("N0/49*49 == N0", 1), 1);
    for (int n = 0; n < 3; n++) {
        CHECK_EQ(INFIX("10 if N0 < 1 else 11 if N0 < 2 else 12", n), 10 + n);
        CHECK_EQ(INFIX("20/2 if N0 < 1 else 22/2 if N0 < 2 else 24/2", n), 10 + n);
        CHECK_EQ(INFIX("N0 > 5 or N0 > 0 and N0 < 2", n), n == 1);
    }
    CHECK_EQ(POSTFIX("N0|N1|2|>=|N2|if|3|min|", 9, 1, 2), 2);
    CHECK(holds(formula_is_first_term, "N1*2 if 0.5 > 1 else N0") && holds(formula_is_first_term, "N0 if 1 else N1"));
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "N0 if N0", 1), "needs 'else'");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "min(N0)", 1), "a second value");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "min N0", 1), "needs '('");
    CHECK_CONTAINS(refusal(DERIVED_INFIX, "1 < N0 < 3", 1), "chains comparisons");
    CHECK_CONTAINS(refusal(DERIVED_POSTFIX, "N0|N0|if|", 1), "needs three values");
}

static double in_doubles(const char *text, double first, double second)
{
    struct formula *formula = compiled(DERIVED_INFIX, text, 2);
    double value = formula_evaluate_doubles(formula, (double[]){first, second});

    formula_free(formula);
    return value;
}

static void doubles_have_no_value_where_there_is_none(void)
{
    struct formula *formula = compiled(DERIVED_INFIX, "N0/4+N1+1/N2", 3);
    const int numbers[] = {PAPI_DATATYPE_FP64, PAPI_DATATYPE_UINT64, PAPI_DATATYPE_INT64};
    long long values[3] = {0, 2, 0};

    memcpy(values, &(double){1.0}, sizeof(double));
    feclearexcept(FE_ALL_EXCEPT);
    CHECK(formula_evaluate_mixed(formula, values, (int[]){0, 1, 2}, numbers, 0) == 2.25);
    CHECK(in_doubles("N0/N1", 1, 4) == 0.25 && in_doubles("N0/N1 if N1 > 0 else 7", 1, 0) == 7);
    CHECK(isnan(in_doubles("N0/N1", 1, 0)) && isnan(in_doubles("max(0, N0/N1)", 1, 0)));
    CHECK(isnan(in_doubles("1 if N0 > 0 else 2", NAN, 0)) && isnan(in_doubles("N0*N0", 1e60, 0)));
    CHECK_EQ(fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT), 0);
    formula_free(formula);
}

static const char *described(const char *text, PAPIX_kind_t second_kind)
{
    static char description[64];
    struct formula *formula = compiled(DERIVED_INFIX, text, TERMS);
    char unit[16];

    formula_unit(formula, (const char *[]){"nJ", "ns", ""}, unit, sizeof unit);
    sprintf(description, "%s <%s>",
            kind_name(formula_kind(formula, (PAPIX_kind_t[]){PAPIX_KIND_TOTAL, second_kind, PAPIX_KIND_TOTAL})), unit);
    formula_free(formula);
    return description;
}

static void kind_and_unit_follow_from_the_terms(void)
{
    CHECK_CONTAINS(described("N0+N0", PAPIX_KIND_LEVEL), "total <nJ>");
    CHECK_CONTAINS(described("N0/1000", PAPIX_KIND_TOTAL), "total <>");
    CHECK_CONTAINS(described("N0/N1", PAPIX_KIND_TOTAL), "ratio <nJ/ns>");
    CHECK_CONTAINS(described("N0*#/N2", PAPIX_KIND_TOTAL), "ratio <nJ/s>");
    CHECK_CONTAINS(described("max(N1,N1)", PAPIX_KIND_TOTAL), "ratio <ns>");
    CHECK_CONTAINS(described("N1/N1", PAPIX_KIND_LEVEL), "level <>");
    CHECK_CONTAINS(described("N0+N1", PAPIX_KIND_LEVEL), "ratio <>");
}

static void prints_as_infix(void)
{
    static const char *const texts[] = {"N0-(N1-N2)", "(N0+N1)*N2/(N0*2)", "min(N0,N1+1)", "(N0<N1)<N2",
                                        "(N0 if N1 else N2) if N0>1 and (N1 or N2) else N1 if N2 else 0"};

    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        struct formula *formula = compiled(DERIVED_INFIX, texts[i], TERMS);
        char *text;

        CHECK_OK(formula_infix(formula, 0, &text));
        CHECK(strcmp(text, texts[i]) == 0);
        free(text);
        formula_free(formula);
    }
    struct formula *rate = compiled(DERIVED_PS, NULL, 2);
    char *text;
    CHECK_OK(formula_infix(rate, MAX_HZ, &text));
    CHECK_CONTAINS(text, "N1*2000000000/N0");
    free(text);
    formula_free(rate);
}

static bool has_shortcut(const struct formula *formula)
{
    static const long long samples[] = {0, 1, -3, 700, 123456789, LLONG_MAX};
    const int positions[] = {2, 0, 1};
    struct formula_shortcut shortcut;

    formula_find_shortcut(formula, positions, MAX_HZ, &shortcut);
    for (int i = 0; i < 6 * 6 * 6; i++) {
        long long values[] = {samples[i % 6], samples[i / 6 % 6], samples[i / 36]}, result;

        if (formula_take_shortcut(&shortcut, values, &result) && llabs(result) < 1LL << 45 && values[0] != LLONG_MAX &&
            values[1] != LLONG_MAX && values[2] != LLONG_MAX)
            CHECK_EQ(result, formula_evaluate(formula, values, positions, MAX_HZ));
    }
    return shortcut.count > 0;
}

static void shortcuts_agree_with_the_steps(void)
{
    CHECK(holds(has_shortcut, "N0+2*N1-N2*8") && holds(has_shortcut, "-N0") && holds(has_shortcut, "N0/3+0.5*N1"));
    CHECK(holds(has_shortcut, "100*(N0-N1)/N2") && holds(has_shortcut, "N0/(4*N1)*100"));
    CHECK(holds(has_shortcut, "N1*#/N0"));
    CHECK(!holds(has_shortcut, "N0*N1") && !holds(has_shortcut, "N0/N1+N2") && !holds(has_shortcut, "N0/0"));
    CHECK(!holds(has_shortcut, "N0/(N1+N2)") && !holds(has_shortcut, "N0+1") && !holds(has_shortcut, "min(N0,N1)"));
}

TEST_MAIN(CASE(comparisons_and_choices), CASE(doubles_have_no_value_where_there_is_none),
          CASE(kind_and_unit_follow_from_the_terms), CASE(prints_as_infix), CASE(shortcuts_agree_with_the_steps),
          CASE(types_without_text), CASE(signs_and_numbers), CASE(integers_are_exact),
          CASE(whole_results_are_not_truncated), CASE(division_by_zero_gives_zero), CASE(overflow_stops_at_the_ends),
          CASE(raises_no_floating_point_exception), CASE(bad_text_is_refused_with_its_cause), CASE(limits),
          CASE(substitution_keeps_fractions), CASE(substitution_that_doubles_is_soon_refused), CASE(shapes),
          CASE(prints_as_postfix))
