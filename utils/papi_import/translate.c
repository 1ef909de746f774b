/* Rewriting a vendor's formula. All the dialects share our operators and their order, so it is done word by word: a
 * name becomes ours, and the rest is copied. The engine that will evaluate the result then checks its syntax. */
#include <stdlib.h>

#include "definitions/formula.h"
#include "os/ascii.h"
#include "os/error.h"
#include "utils/papi_import/references.h"

enum { MAX_WRITTEN = 1 << 18, MAX_METRIC_NESTING = 50 };

struct translator {
    struct vendor_metric *metric;
    const char *at;
    FILE *out;
    int depth;                              /* of parentheses */
    bool is_ratio[MAX_FORMULA_NESTING + 2]; /* the one at that depth is d_ratio's */
};

static const char *constant(struct vendor_metric *metric, const char *name)
{
    static const char *const constants[][2] = {
        {"smt_on", "smt_on"},
        {"HYPERTHREADING_ON", "smt_on"},
        {"THREADS_PER_CORE", "threads_per_core"},
        {"CORES_PER_SOCKET", "cores_per_socket"},
        {"num_cores", "(cores_per_socket * sockets)"},
        {"num_packages", "sockets"},
        {"SOCKET_COUNT", "sockets"},
        {"num_cpus", "cpus"},
        {"num_cpus_online", "cpus"},
        {"system.sockets[0].cpus.count * system.socket_count", "cpus"},
        {"SYSTEM_TSC_FREQ", "nominal_hz"},
        {"DURATIONTIMEINSECONDS", "seconds"},
        {"DURATIONTIMEINMILLISECONDS", "(1000 * seconds)"},
        {"slots", "slots_per_cycle"},
        {"core_wide", "(1 - smt_on)"}, /* threads are counted, not whole cores */
        {"target_cpu", "0"},
        {"NA", "(0 / 0)"},
    };

    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (ascii_equal(name, constants[i][0]))
            return constants[i][1];
    if (*name && !name[strspn(name, "0123456789.")])
        return name;
    return refuse(metric, text("it needs the constant %.60s, which Tally cannot find out", name));
}

/* perf's words take a backslash before - , and =, and LIKWID's counters may keep their options. */
static const char *take_word(struct translator *translator)
{
    enum dialect dialect = translator->metric->dialect;
    const char *start = translator->at, *at = start + (*start == '#');

    for (bool in_terms = false; *at; at++) {
        in_terms ^= *at == '@';
        if (*at == '\\' && at[1])
            at++;
        else if (!is_name_part(*at) && *at != '@' && !(in_terms && *at != ' ') &&
                 !(dialect == DIALECT_LIKWID && *at == '='))
            break;
    }
    translator->at = at;
    char *word = text("%.*s", (int)(at - start), start), *end = word;
    for (at = word; *at; at++)
        if (*at != '\\')
            *end++ = *at;
    *end = '\0';
    return word;
}

static void translate(struct vendor_metric *metric, int nesting);

// NOLINTBEGIN(misc-no-recursion): MAX_METRIC_NESTING bounds it
static const char *other_metric(struct vendor_metric *metric, struct vendor_metric *other, int nesting)
{
    if (other->is_open || nesting == MAX_METRIC_NESTING)
        return refuse(metric,
                      text("it is defined in terms of itself, or through more than %d others", MAX_METRIC_NESTING));
    translate(other, nesting + 1);
    if (other->refusal)
        return refuse(metric, span_after(span_of(other->refusal), "through ")
                                  ? other->refusal
                                  : text("through %s, %s", other->name, other->refusal));
    /* A formula uses another's value before its factor. */
    return other->factor ? text("(%s / %s)", as_term(other->name), other->factor) : as_term(other->name);
}

static const char *meaning_of(struct vendor_metric *metric, const char *word, int nesting)
{
    struct vendor_metric *other;
    const char *alias = field(metric->aliases, word);

    if (*word == '#')
        return constant(metric, word + 1);
    if (metric->dialect == DIALECT_INTEL)
        return *alias == '#' ? constant(metric, alias + 1)
               : *alias      ? intel_reference(metric, alias)
                             : constant(metric, word);
    if (metric->dialect == DIALECT_LIKWID) {
        char *counter = text("%.*s", (int)strcspn(word, ":"), word);

        for (char *at = counter; *at; at++)
            *at = (char)upper_case(*at);
        if (strchr(field(metric->aliases, counter), ' '))
            return likwid_reference(metric, field(metric->aliases, counter));
        if (ascii_equal(word, "time") || ascii_equal(word, "inverseClock"))
            return ascii_equal(word, "time") ? "seconds" : "(1 / nominal_hz)";
        return refuse(metric, text("%.60s is not a counter of its EVENTSET", word));
    }
    if ((other = find_metric(word, metric->audience)) && !(other == metric && find_event(word, metric->audience)))
        return other_metric(metric, other, nesting);
    return perf_reference(metric, word);
}

/* has_event(NAME) holds if a list has it. Otherwise only the machine could tell. */
static const char *has_event(struct translator *translator)
{
    translator->at += strspn(translator->at, " (");
    const char *name = take_word(translator);
    translator->at += strspn(translator->at, " ");
    if (*translator->at != ')' || !find_event(name, translator->metric->audience))
        return refuse(translator->metric, text("it depends on whether the machine has %.60s", name));
    translator->at++;
    return "1";
}

static const char *translate_word(struct translator *translator, int nesting)
{
    const char *word = take_word(translator);
    bool is_call = translator->at[strspn(translator->at, " ")] == '(';

    if (!strcmp(word, "if") || !strcmp(word, "else") || ascii_equal(word, "min") || ascii_equal(word, "max"))
        return word;
    if (!is_call)
        return meaning_of(translator->metric, word, nesting);
    if (!strcmp(word, "has_event"))
        return has_event(translator);
    if (strcmp(word, "d_ratio") != 0)
        return refuse(translator->metric, text("it calls %.40s(), which only perf can work out", word));
    translator->is_ratio[translator->depth + 1] = true;
    return "(";
}

/* d_ratio(a, b) becomes ((a) / (b)). Where perf gives 0 for a division by zero, there is then no value. */
static const char *translate_sign(struct translator *translator)
{
    char sign = *translator->at++;
    bool is_ratio = translator->is_ratio[translator->depth];

    if (sign == '(' && ++translator->depth > MAX_FORMULA_NESTING)
        return refuse(translator->metric, text("it nests more than %d parentheses", MAX_FORMULA_NESTING));
    if (sign == ')' && translator->depth > 0) {
        translator->is_ratio[translator->depth--] = false;
        return is_ratio ? "))" : ")";
    }
    if (sign == ',' && is_ratio)
        return ") / (";
    if (sign == '&' || sign == '|') {
        translator->at += *translator->at == sign;
        return sign == '&' ? " and " : " or ";
    }
    /* Some of Intel's files have "> =". */
    if (sign == '<' || sign == '>')
        translator->at += translator->at[strspn(translator->at, " ")] == '=' ? strspn(translator->at, " ") : 0;
    if (!strchr("()+-*/,<>=! \t\n", sign))
        return refuse(translator->metric,
                      text("it has the operator '%c', which Tally does not", sign > ' ' ? sign : '?'));
    fputc(sign < ' ' ? ' ' : sign, translator->out);
    return "";
}

static size_t number_length(const char *at)
{
    size_t length = strspn(at, "0123456789.");

    if (length && upper_case(at[length]) == 'E') {
        size_t digits = length + 1 + (at[length + 1] == '-' || at[length + 1] == '+');

        length = is_digit(at[digits]) ? digits + strspn(at + digits, "0123456789") : length;
    }
    return is_name_part(at[length]) ? 0 : length;
}

static int any_term(void *context, struct span name)
{
    (void)context;
    (void)name;
    return 0;
}

static bool compiles(const char *written)
{
    struct formula *formula = NULL;
    int status = formula_compile_named(written, any_term, NULL, &formula);

    formula_free(formula);
    return status == PAPI_OK;
}

static void translate(struct vendor_metric *metric, int nesting)
{
    static const char *const taken[] = {"",    "seconds", "min",  "max",     "if",    "else",
                                        "and", "or",      "cpus", "sockets", "smt_on"};
    struct translator translator = {.metric = metric, .at = metric->written};
    char *formula;
    size_t size;

    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++)
        if (ascii_equal(metric->name, taken[i]))
            refuse(metric, "a metric cannot have that name");
    if (strlen(metric->written) > MAX_WRITTEN)
        refuse(metric, text("its formula is longer than %d bytes", MAX_WRITTEN));
    if (metric->formula || metric->refusal)
        return;
    metric->is_open = true;
    translator.out = allocated(open_memstream(&formula, &size));
    while (*translator.at && !metric->refusal) {
        const char *at = translator.at, *part = "";
        size_t length = number_length(at);

        if (length)
            translator.at += fwrite(at, 1, length, translator.out);
        else if (is_name_part(*at) || *at == '#' || *at == '\\')
            part = translate_word(&translator, nesting);
        else
            part = translate_sign(&translator);
        fputs(part ? part : "", translator.out);
    }
    fclose(translator.out);
    metric->is_open = false;
    const char *scaled = metric->factor ? text("%s * (%s)", metric->factor, formula) : text("%s", formula);
    if (!metric->refusal && compiles(formula) && compiles(scaled))
        metric->formula = scaled;
    else
        refuse(metric, text("%s", error_text()));
    free(formula);
}
// NOLINTEND(misc-no-recursion)

void translate_metrics(void)
{
    for (int i = 0; i < import.metric_count; i++)
        translate(import.metrics[i], 0);
}
