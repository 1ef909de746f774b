/* From a row's type and text to its formula, with the two notations: infix and postfix. */
#include "definitions/steps.h"

#include <limits.h>
#include <string.h>

#include "definitions/text.h"
#include "os/error.h"

enum { MAX_EXPONENT = 40, DIGITS_IN_A_STEP = 18, HUGE_INTEGER = 100000 };

struct scanner {
    struct builder *builder;
    const char *at;
    int term_count;
    int nesting;
    term_finder *find; /* NULL where the terms are N0, N1... */
    void *context;
};

static bool going(const struct scanner *scanner)
{
    return scanner->builder->status == PAPI_OK;
}

static char peek(struct scanner *scanner)
{
    while (is_blank(*scanner->at))
        scanner->at++;
    return *scanner->at;
}

static void expected(struct scanner *scanner, const char *what)
{
    if (!going(scanner))
        return;
    if (*scanner->at == '\0')
        error_set("the formula ends where it needs %s", what);
    else
        error_set("the formula has '%.20s' where it needs %s", scanner->at, what);
    if (*scanner->at == ',')
        error_append("; write numbers with a decimal point and no commas");
    scanner->builder->status = PAPI_EINVAL;
}

static int scan_small_integer(struct scanner *scanner)
{
    int value = 0;

    for (; is_digit(*scanner->at); scanner->at++)
        if (value < HUGE_INTEGER)
            value = 10 * value + (*scanner->at - '0');
    return value;
}

/* The number is the result times 10 to the exponent. Digits that do not fit are dropped. */
static long long scan_digits(struct scanner *scanner, int *exponent)
{
    long long digits = 0;
    bool fraction = false, full = false;

    for (; is_digit(*scanner->at) || (*scanner->at == '.' && !fraction); scanner->at++) {
        int digit = *scanner->at - '0';

        if (*scanner->at == '.') {
            fraction = true;
            continue;
        }
        full = full || digits > (LLONG_MAX - digit) / 10;
        if (!full)
            digits = 10 * digits + digit;
        *exponent += (int)full - (int)fraction;
    }
    return digits;
}

static int scan_exponent(struct scanner *scanner)
{
    const char *at = scanner->at;
    bool has_sign;

    if (upper_case(at[0]) != 'E')
        return 0;
    has_sign = at[1] == '-' || at[1] == '+';
    if (!is_digit(at[1 + has_sign]))
        return 0;
    scanner->at += 1 + has_sign;
    return at[1] == '-' ? -scan_small_integer(scanner) : scan_small_integer(scanner);
}

static void scale_by_ten(struct builder *builder, enum operation operation, int times)
{
    while (times > 0) {
        long long power = 1;

        for (int i = 0; i < DIGITS_IN_A_STEP && times > 0; i++, times--)
            power *= 10;
        builder_add(builder, PUSH_NUMBER, power);
        builder_add(builder, operation, 0);
    }
}

static void scan_number(struct scanner *scanner)
{
    const char *start = scanner->at;
    int exponent = 0;
    long long digits = scan_digits(scanner, &exponent);

    exponent += scan_exponent(scanner);
    for (; exponent < 0 && digits % 10 == 0; exponent++)
        digits /= 10;
    for (; exponent > 0 && digits <= LLONG_MAX / 10; exponent--)
        digits *= 10;
    if (exponent > MAX_EXPONENT || exponent < -MAX_EXPONENT) {
        scanner->at = start;
        expected(scanner, "a number between 1e-20 and 1e50");
        return;
    }
    builder_add(scanner->builder, PUSH_NUMBER, digits);
    scale_by_ten(scanner->builder, MULTIPLY, exponent);
    scale_by_ten(scanner->builder, DIVIDE, -exponent);
}

static void scan_term(struct scanner *scanner)
{
    struct span name = {.start = scanner->at++};
    int index = scan_small_integer(scanner);

    name.end = scanner->at;
    if (index < scanner->term_count)
        builder_add(scanner->builder, PUSH_TERM, index);
    else if (going(scanner))
        scanner->builder->status = fail(PAPI_EINVAL, "the formula uses %.*s, but the row's last term is N%d",
                                        QUOTED(name), scanner->term_count - 1);
}

static void scan_name(struct scanner *scanner)
{
    struct span name = {scanner->at, scanner->at};
    bool in_braces = *name.start == '{';

    if (in_braces)
        name = (struct span){name.start + 1, name.start + strcspn(name.start, "}")};
    while (!in_braces && is_name_part(*name.end))
        name.end++;
    scanner->at = name.end;
    if (name.start == name.end || (in_braces && *name.end != '}')) {
        expected(scanner, name.start == name.end ? "a name or a number" : "'}'");
        return;
    }
    scanner->at += in_braces;
    int index = going(scanner) ? scanner->find(scanner->context, name) : 0;
    if (index < 0)
        scanner->builder->status = index;
    builder_add(scanner->builder, PUSH_TERM, index);
}

static void scan_value(struct scanner *scanner)
{
    const char *at = scanner->at;

    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        scan_number(scanner);
    } else if (scanner->find) {
        scan_name(scanner);
    } else if (upper_case(at[0]) == 'N' && is_digit(at[1])) {
        scan_term(scanner);
    } else if (at[0] == '#') {
        scanner->at++;
        builder_add(scanner->builder, PUSH_CLOCK_RATE, 0);
    } else {
        expected(scanner, "a term such as N0, a number or #");
    }
}

/* Passes over an operator, or a whole word in any letter case, if that comes next. */
static bool take(struct scanner *scanner, const char *word)
{
    peek(scanner);
    const char *after = span_after((struct span){scanner->at, scanner->at + strnlen(scanner->at, strlen(word))}, word);

    if (!after || !going(scanner) || (is_name_part(*word) && is_name_part(*after)))
        return false;
    scanner->at = after;
    return true;
}

static bool take_operator(struct scanner *scanner, enum binding loosest, enum operation *operation)
{
    for (*operation = ADD; *operation <= OR; (*operation)++)
        if (notations[*operation].binding >= loosest && take(scanner, notations[*operation].spelling))
            return true;
    return false;
}

static void scan_choice(struct scanner *scanner);

// NOLINTBEGIN(misc-no-recursion): MAX_FORMULA_NESTING bounds it
/* What follows a '(': one value, or those of min or max. */
static void scan_parentheses(struct scanner *scanner, const enum operation *function)
{
    if (scanner->nesting == MAX_FORMULA_NESTING) {
        scanner->builder->status =
            fail(PAPI_EINVAL, "the formula nests more than %d parentheses; simplify it", MAX_FORMULA_NESTING);
        return;
    }
    scanner->nesting++;
    scan_choice(scanner);
    if (function && peek(scanner) != ',' && *scanner->at != ';')
        expected(scanner, "',' and a second value");
    while (function && (take(scanner, ",") || take(scanner, ";"))) {
        scan_choice(scanner);
        builder_add(scanner->builder, *function, 0);
    }
    scanner->nesting--;
    if (!take(scanner, ")"))
        expected(scanner, "')' or one of + - * /");
}

static void scan_factor(struct scanner *scanner)
{
    bool negative = false;

    for (; peek(scanner) == '-' || *scanner->at == '+'; scanner->at++)
        negative ^= *scanner->at == '-';
    if (negative)
        builder_add(scanner->builder, PUSH_NUMBER, 0);
    enum operation function = take(scanner, "min") ? MINIMUM : take(scanner, "max") ? MAXIMUM : OPERATIONS;
    if (take(scanner, "("))
        scan_parentheses(scanner, function == OPERATIONS ? NULL : &function);
    else if (function != OPERATIONS)
        expected(scanner, "'('");
    else
        scan_value(scanner);
    if (negative)
        builder_add(scanner->builder, SUBTRACT, 0);
}

static void scan_operations(struct scanner *scanner, enum binding loosest)
{
    enum operation operation;
    bool compared = false;

    scan_factor(scanner);
    while (take_operator(scanner, loosest, &operation)) {
        if (notations[operation].binding == BINDS_COMPARISON && compared)
            scanner->builder->status = fail(PAPI_EINVAL, "the formula chains comparisons; join them with 'and'");
        compared = notations[operation].binding == BINDS_COMPARISON;
        scan_operations(scanner, notations[operation].binding + 1);
        builder_add(scanner->builder, operation, 0);
    }
}

/* a if b else c if d else e */
static void scan_choice(struct scanner *scanner)
{
    int choices = 0;

    for (scan_operations(scanner, BINDS_OR); take(scanner, "if"); choices++) {
        scan_operations(scanner, BINDS_OR);
        if (!take(scanner, "else"))
            expected(scanner, "'else'");
        scan_operations(scanner, BINDS_OR);
    }
    while (choices-- > 0)
        builder_add(scanner->builder, CHOOSE, 0);
}
// NOLINTEND(misc-no-recursion)

static void scan_infix(struct scanner *scanner)
{
    scan_choice(scanner);
    if (going(scanner) && peek(scanner) == ')')
        scanner->builder->status = fail(PAPI_EINVAL, "the formula has a ')' that no '(' opened");
    else if (peek(scanner) != '\0')
        expected(scanner, "one of + - * /");
}

static void build_infix(struct builder *builder, const char *text, int term_count)
{
    scan_infix(&(struct scanner){.builder = builder, .at = text, .term_count = term_count});
}

int formula_compile_named(const char *text, term_finder *find, void *context, struct formula **formula)
{
    struct builder builder = {0};

    scan_infix(&(struct scanner){.builder = &builder, .at = text, .find = find, .context = context});
    return builder_finish(&builder, formula);
}

static bool ends_token(char c)
{
    return c == '|' || c == '\0' || is_blank(c);
}

static void scan_postfix_token(struct scanner *scanner)
{
    char first = *scanner->at;

    if (first == '-' && (is_digit(scanner->at[1]) || scanner->at[1] == '.')) {
        scanner->at++;
        builder_add(scanner->builder, PUSH_NUMBER, 0);
        scan_value(scanner);
        builder_add(scanner->builder, SUBTRACT, 0);
    } else {
        enum operation operation = ADD;

        while (operation < OPERATIONS && !take(scanner, notations[operation].spelling))
            operation++;
        if (operation < OPERATIONS)
            builder_add(scanner->builder, operation, 0);
        else
            scan_value(scanner);
    }
    if (!ends_token(*scanner->at))
        expected(scanner, "'|', as in N0|N1|+| (for N0+N1 the type is DERIVED_INFIX)");
}

static void build_postfix(struct builder *builder, const char *text, int term_count)
{
    struct scanner scanner = {.builder = builder, .at = text, .term_count = term_count};

    while (going(&scanner) && *scanner.at != '\0') {
        if (ends_token(*scanner.at))
            scanner.at++;
        else
            scan_postfix_token(&scanner);
    }
}

static void build_chain(struct builder *builder, enum operation operation, int first, int term_count)
{
    builder_add(builder, PUSH_TERM, first);
    for (int term = first + 1; term < term_count; term++) {
        builder_add(builder, PUSH_TERM, term);
        builder_add(builder, operation, 0);
    }
}

static void build_rate(struct builder *builder, int term_count)
{
    build_chain(builder, ADD, 1, term_count);
    builder_add(builder, PUSH_CLOCK_RATE, 0);
    builder_add(builder, MULTIPLY, 0);
    builder_add(builder, PUSH_TERM, 0);
    builder_add(builder, DIVIDE, 0);
}

int formula_compile(enum derivation type, const char *text, int term_count, struct formula **formula)
{
    struct builder builder = {0};

    if (term_count < 1)
        return fail(PAPI_EINVAL, "the row names no event to count; put one after the %s",
                    derivation_has_text(type) ? "formula" : "type");
    if (type == NOT_DERIVED && term_count > 1)
        return fail(PAPI_EINVAL, "NOT_DERIVED takes one term, not %d; use DERIVED_ADD for a sum", term_count);
    if ((type == DERIVED_PS && term_count != 2) || (type == DERIVED_ADD_PS && term_count < 2))
        return fail(PAPI_EINVAL, "%s takes the cycles and then %s, not %d in all", derivation_name(type),
                    type == DERIVED_PS ? "one more term" : "the terms to add", term_count);

    if (type == DERIVED_INFIX)
        build_infix(&builder, text, term_count);
    else if (type == DERIVED_POSTFIX)
        build_postfix(&builder, text, term_count);
    else if (type == DERIVED_PS || type == DERIVED_ADD_PS)
        build_rate(&builder, term_count);
    else
        build_chain(&builder, type == DERIVED_SUB ? SUBTRACT : ADD, 0, type == DERIVED_CMPD ? 1 : term_count);
    return builder_finish(&builder, formula);
}
