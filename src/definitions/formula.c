/* Making formulas, step by step. */
#include "definitions/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "os/error.h"

const char *derivation_name(enum derivation type)
{
    static const char *const names[] = {"NOT_DERIVED", "DERIVED_ADD",    "DERIVED_SUB",     "DERIVED_CMPD",
                                        "DERIVED_PS",  "DERIVED_ADD_PS", "DERIVED_POSTFIX", "DERIVED_INFIX"};

    return names[type];
}

static int make_room(struct builder *builder)
{
    int count = builder->formula ? builder->formula->count : 0;
    int capacity = count ? 4 * count : 4;
    struct formula *grown;

    if (count >= MAX_FORMULA_STEPS)
        return fail(PAPI_EINVAL, "the formula, with those of its terms, has more than %d steps; simplify it",
                    MAX_FORMULA_STEPS);
    if (capacity > MAX_FORMULA_STEPS)
        capacity = MAX_FORMULA_STEPS;
    grown = realloc(builder->formula, sizeof *grown + (size_t)capacity * sizeof(struct step));
    if (!grown)
        return fail_no_memory();
    if (count == 0)
        grown->depth = 0;
    grown->count = count;
    grown->capacity = capacity;
    builder->formula = grown;
    return PAPI_OK;
}

/* Where the operand that ends just before steps[end] begins. */
static int operand_start(const struct step *steps, int end)
{
    for (int needed = 1; needed > 0;)
        needed += operand_count(steps[--end].operation) - 1;
    return end;
}

/* In place of a CHOOSE step, so that the events of a branch that is never taken need not be counted. */
static bool choose_now(struct formula *formula)
{
    struct step *steps = formula->steps;
    int otherwise = operand_start(steps, formula->count), condition = operand_start(steps, otherwise);

    for (int i = condition; i < otherwise; i++)
        if (steps[i].operation == PUSH_TERM || steps[i].operation == PUSH_CLOCK_RATE)
            return false;
    double holds = steps_constant(steps + condition, otherwise - condition, formula->depth);
    if (isnan(holds))
        return false;
    if (holds != 0) {
        formula->count = condition;
    } else {
        int first = operand_start(steps, condition);

        memmove(steps + first, steps + otherwise, (size_t)(formula->count - otherwise) * sizeof *steps);
        formula->count -= otherwise - first;
    }
    return true;
}

void builder_add(struct builder *builder, enum operation operation, long long operand)
{
    if (builder->status != PAPI_OK)
        return;
    builder->depth += 1 - operand_count(operation);
    if (builder->depth < 1)
        builder->status = fail(PAPI_EINVAL, "the formula's '%s' needs %s values before it",
                               notations[operation].spelling, operation == CHOOSE ? "three" : "two");
    else if (builder->depth > MAX_FORMULA_DEPTH)
        builder->status =
            fail(PAPI_EINVAL, "the formula, with those of its terms, holds more than %d values at once; nest it less",
                 MAX_FORMULA_DEPTH);
    else if (operation == CHOOSE && builder->formula && choose_now(builder->formula))
        return;
    else if (!builder->formula || builder->formula->count == builder->formula->capacity)
        builder->status = make_room(builder);
    if (builder->status != PAPI_OK)
        return;
    builder->formula->steps[builder->formula->count++] = (struct step){operation, operand};
    if (builder->depth > builder->formula->depth)
        builder->formula->depth = builder->depth;
}

int builder_finish(struct builder *builder, struct formula **formula)
{
    if (builder->status == PAPI_OK && builder->depth == 0)
        builder->status = fail(PAPI_EINVAL, "the formula is empty");
    if (builder->status == PAPI_OK && builder->depth > 1)
        builder->status = fail(PAPI_EINVAL, "the formula leaves %d values; add an operator", builder->depth);
    if (builder->status == PAPI_OK)
        *formula = builder->formula;
    else
        free(builder->formula);
    return builder->status;
}

int formula_of_term(int index, struct formula **formula)
{
    struct builder builder = {0};

    builder_add(&builder, PUSH_TERM, index);
    return builder_finish(&builder, formula);
}

int formula_substitute(const struct formula *outer, const struct formula *const *terms, struct formula **formula)
{
    struct builder builder = {0};

    for (int i = 0; i < outer->count && builder.status == PAPI_OK; i++) {
        const struct step *steps = &outer->steps[i];
        int count = 1;

        if (steps->operation == PUSH_TERM) {
            count = terms[steps->operand]->count;
            steps = terms[steps->operand]->steps;
        }
        for (int k = 0; k < count; k++)
            builder_add(&builder, steps[k].operation, steps[k].operand);
    }
    return builder_finish(&builder, formula);
}

int formula_size(const struct formula *formula)
{
    return formula->count;
}

int formula_next_term(const struct formula *formula, int *place)
{
    while (*place < formula->count)
        if (formula->steps[(*place)++].operation == PUSH_TERM)
            return (int)formula->steps[*place - 1].operand;
    return -1;
}

void formula_renumber(struct formula *formula, const int *numbers)
{
    for (int place = 0, term; (term = formula_next_term(formula, &place)) >= 0;)
        formula->steps[place - 1].operand = numbers[term];
}

bool formula_uses_clock_rate(const struct formula *formula)
{
    for (int i = 0; i < formula->count; i++)
        if (formula->steps[i].operation == PUSH_CLOCK_RATE)
            return true;
    return false;
}

bool formula_is_first_term(const struct formula *formula)
{
    return formula->count == 1 && formula->steps[0].operation == PUSH_TERM && formula->steps[0].operand == 0;
}

void formula_free(struct formula *formula)
{
    free(formula);
}
