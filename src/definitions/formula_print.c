/* A formula as text that compiles to the same steps. */
#include "definitions/steps.h"

#include <stdio.h>
#include <stdlib.h>

#include "os/error.h"

const struct notation notations[OPERATIONS] = {
    [PUSH_TERM] = {"N", BINDS_VALUE},
    [PUSH_NUMBER] = {"", BINDS_VALUE},
    [PUSH_CLOCK_RATE] = {"#", BINDS_VALUE},
    [ADD] = {"+", BINDS_SUM},
    [SUBTRACT] = {"-", BINDS_SUM},
    [MULTIPLY] = {"*", BINDS_PRODUCT},
    [DIVIDE] = {"/", BINDS_PRODUCT},
    [AT_MOST] = {"<=", BINDS_COMPARISON},
    [AT_LEAST] = {">=", BINDS_COMPARISON},
    [LESS] = {"<", BINDS_COMPARISON},
    [GREATER] = {">", BINDS_COMPARISON},
    [EQUAL] = {"==", BINDS_COMPARISON},
    [UNEQUAL] = {"!=", BINDS_COMPARISON},
    [AND] = {"and", BINDS_AND},
    [OR] = {"or", BINDS_OR},
    [MINIMUM] = {"min", BINDS_VALUE},
    [MAXIMUM] = {"max", BINDS_VALUE},
    [CHOOSE] = {"if", BINDS_CHOICE},
};

bool formula_postfix(const struct formula *formula, char *text, size_t size)
{
    size_t used = 0;

    for (int i = 0; i < formula->count && used < size; i++) {
        struct step step = formula->steps[i];

        if (step.operation == PUSH_TERM || step.operation == PUSH_NUMBER)
            used +=
                (size_t)snprintf(text + used, size - used, "%s%lld|", notations[step.operation].spelling, step.operand);
        else
            used += (size_t)snprintf(text + used, size - used, "%s|", notations[step.operation].spelling);
    }
    if (used >= size && size > 0)
        text[0] = '\0';
    return used < size;
}

struct phrase {
    char *text;
    enum binding binding;
};

/* For "%s%s%s": in parentheses if it binds less tightly than is needed. */
#define ENCLOSED(phrase, needed)                                                                                       \
    (phrase).binding < (needed) ? "(" : "", (phrase).text, (phrase).binding < (needed) ? ")" : ""

static int print_step(char **text, struct step step, const struct phrase *operands, const char *const *names,
                      long long max_hz)
{
    const struct notation *notation = &notations[step.operation];
    enum binding binding = notation->binding;
    const char *gap = binding < BINDS_COMPARISON ? " " : "";

    if (step.operation == PUSH_TERM && names)
        return asprintf(text, "%s", names[step.operand]);
    if (step.operation == PUSH_CLOCK_RATE)
        return asprintf(text, "%lld", max_hz);
    if (pushes(step.operation))
        return asprintf(text, "%s%lld", notation->spelling, step.operand);
    if (step.operation == CHOOSE)
        return asprintf(text, "%s%s%s if %s%s%s else %s", ENCLOSED(operands[0], BINDS_OR),
                        ENCLOSED(operands[1], BINDS_OR), operands[2].text);
    if (binding == BINDS_VALUE)
        return asprintf(text, "%s(%s,%s)", notation->spelling, operands[0].text, operands[1].text);
    return asprintf(text, "%s%s%s%s%s%s%s%s%s", ENCLOSED(operands[0], binding + (binding == BINDS_COMPARISON)), gap,
                    notation->spelling, gap, ENCLOSED(operands[1], binding + 1));
}

static int print_infix(const struct formula *formula, const char *const *names, long long max_hz, char **text)
{
    struct phrase stack[MAX_FORMULA_DEPTH] = {{0}};
    int depth = 0;

    for (const struct step *step = formula->steps; step < formula->steps + formula->count; step++) {
        int first = depth - operand_count(step->operation);
        char *joined;
        bool printed = print_step(&joined, *step, &stack[first], names, max_hz) >= 0;

        while (depth > (printed ? first : 0))
            free(stack[--depth].text);
        if (!printed)
            return fail_no_memory();
        stack[depth++] = (struct phrase){joined, notations[step->operation].binding};
    }
    *text = stack[0].text;
    return PAPI_OK;
}

int formula_infix(const struct formula *formula, long long max_hz, char **text)
{
    return print_infix(formula, NULL, max_hz, text);
}

int formula_infix_named(const struct formula *formula, const char *const *names, char **text)
{
    return print_infix(formula, names, 0, text);
}
