/* What a compiled formula is: steps in postfix order. A decimal is a quotient of whole numbers, and -x is 0 - x. */
#ifndef DEFINITIONS_STEPS_H
#define DEFINITIONS_STEPS_H

#include "definitions/formula.h"

/* Where one spelling begins with another, the longer comes first. */
enum operation {
    PUSH_TERM,
    PUSH_NUMBER,
    PUSH_CLOCK_RATE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    AT_MOST,
    AT_LEAST,
    LESS,
    GREATER,
    EQUAL,
    UNEQUAL,
    AND,
    OR,
    MINIMUM,
    MAXIMUM,
    CHOOSE, /* takes three values, in the order of `x if condition else y` */
    OPERATIONS
};

/* How tightly an infix operator binds, from the loosest. */
enum binding { BINDS_CHOICE, BINDS_OR, BINDS_AND, BINDS_COMPARISON, BINDS_SUM, BINDS_PRODUCT, BINDS_VALUE };

extern const struct notation {
    char spelling[4];
    enum binding binding;
} notations[OPERATIONS];

struct step {
    enum operation operation;
    long long operand; /* the term's index, or the number */
};

struct formula {
    int count;
    int capacity;
    int depth; /* it holds no more values than this at once */
    struct step steps[];
};

/* The first failure stays in status and later steps are ignored, so only builder_finish needs a check. */
struct builder {
    struct formula *formula;
    int depth;
    int status;
};

void builder_add(struct builder *builder, enum operation operation, long long operand);
int builder_finish(struct builder *builder, struct formula **formula);

/* The value of steps that push only numbers; NAN if they divide by zero. */
double steps_constant(const struct step *steps, int count, int depth);

static inline bool pushes(enum operation operation)
{
    return operation <= PUSH_CLOCK_RATE;
}

static inline int operand_count(enum operation operation)
{
    return pushes(operation) ? 0 : operation == CHOOSE ? 3 : 2;
}

#endif
