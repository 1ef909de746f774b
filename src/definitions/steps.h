/* What a compiled formula is: steps in postfix order. A decimal is a quotient of whole numbers, and -x is 0 - x. */
#ifndef DEFINITIONS_STEPS_H
#define DEFINITIONS_STEPS_H

#include "definitions/formula.h"

enum operation {
    PUSH_TERM = 'N',
    PUSH_NUMBER = '0',
    PUSH_CLOCK_RATE = '#',
    ADD = '+',
    SUBTRACT = '-',
    MULTIPLY = '*',
    DIVIDE = '/'
};

struct step {
    enum operation operation;
    long long operand; /* the term's index, or the number */
};

struct formula {
    int count;
    int capacity;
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

void build_infix(struct builder *builder, const char *text, int term_count);
void build_postfix(struct builder *builder, const char *text, int term_count);

static inline bool pushes(enum operation operation)
{
    return operation == PUSH_TERM || operation == PUSH_NUMBER || operation == PUSH_CLOCK_RATE;
}

#endif
