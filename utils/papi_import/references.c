#include "utils/papi_import/references.h"

#include "definitions/text.h"
#include "os/ascii.h"

/* An event with what a formula asks of it. */
struct reference {
    const char *written;
    const char *name;
    const char *pmu;    /* or NULL */
    const char *terms;  /* each after a comma: ",cmask=1" */
    const char *domain; /* "", "u" or "k" */
};

/* The shares in Intel's metrics register: its own names, LIKWID's numbers, and the kernel's names. */
static const char *const shares[][2] = {{"RETIRING", "retiring"},          {"BAD_SPECULATION", "bad-spec"},
                                        {"FRONTEND_BOUND", "fe-bound"},    {"BACKEND_BOUND", "be-bound"},
                                        {"HEAVY_OPERATIONS", "heavy-ops"}, {"BRANCH_MISPREDICTS", "br-mispredict"},
                                        {"FETCH_LATENCY", "fetch-lat"},    {"MEMORY_BOUND", "mem-bound"}};

enum { SHARES = sizeof shares / sizeof *shares };

const char *refuse(struct vendor_metric *metric, const char *refusal)
{
    metric->refusal = metric->refusal ? metric->refusal : refusal;
    return NULL;
}

const char *as_term(const char *name)
{
    return is_digit(*name) || strchr(name, '-') ? text("{%s}", name) : name;
}

static const char *after(const char *word, const char *prefix)
{
    return span_after(span_of(word), prefix);
}

static const char *define(struct vendor_metric *metric, const char *written, const char *keyword, const char *meaning)
{
    const char *name = name_from(written);

    if (!*name)
        return refuse(metric, text("'%.40s' is not an event", written));
    if (find_metric(name, metric->audience) || ascii_equal(name, "seconds") || strlen(name) < 5)
        name = text("%s_event", name);
    json_put(metric->uses, name, json_text(text("%s %s = %s", keyword, name, meaning)));
    return as_term(name);
}

static bool is_plain(const char *word, const char *more)
{
    while (is_name_part(*word) || (*word && strchr(more, *word)))
        word++;
    return !*word;
}

/* What every kernel calls so, such as cycles, faults or L1-dcache-loads. No vendor's name has a dash. */
static bool is_generic(const char *name)
{
    static const char *const names[] = {"cycles", "instructions", "branches", "faults", "cs", "migrations", "slots"};

    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (ascii_equal(name, names[i]))
            return true;
    return strchr(name, '-') || strchr(name, ':') || after(name, "PAPI_") || after(name, "PERF_COUNT_");
}

/* The terms as libpfm4's modifiers, such as ":c=1"; NULL if it has none for one of them. */
static const char *as_modifiers(const char *terms)
{
    static const char *const letters[][2] = {{"cmask", "c"}, {"edge", "e"}, {"inv", "i"}, {"any", "t"}};
    const char *modifiers = "";

    while (*terms++ == ',') {
        size_t length = strcspn(terms, ",="), whole = strcspn(terms, ","), i = 0;

        while (i < sizeof letters / sizeof *letters && !ascii_spells(terms, length, letters[i][0]))
            i++;
        if (i == sizeof letters / sizeof *letters)
            return NULL;
        modifiers = whole > length ? text("%s:%s%.*s", modifiers, letters[i][1], (int)(whole - length), terms + length)
                                   : text("%s:%s=1", modifiers, letters[i][1]);
        terms += whole;
    }
    return modifiers;
}

static const char *listed_spellings(const struct vendor_event *event, struct reference reference)
{
    if (event->pmu)
        return text("%s/%s%s/%s", event->pmu, event->terms, reference.terms, reference.domain);
    return *reference.terms ? NULL : text("%s%s%s", event->terms, *reference.domain ? ":" : "", reference.domain);
}

/* A name that is in no list is left to the library, which knows the kernel's and libpfm4's. LIKWID joins an event and
 * its mask with the same _ that parts their words, so each place is tried. */
static const char *unlisted_spellings(struct reference reference, bool tries_masks)
{
    const char *modifiers = as_modifiers(reference.terms), *name = reference.name;

    if (!modifiers)
        return NULL;
    modifiers = *reference.domain ? text("%s:%s", modifiers, reference.domain) : modifiers;
    const char *spellings = text("%s%s", name, modifiers);
    for (const char *at = name + strlen(name); tries_masks && --at > name;)
        if (*at == '_')
            spellings = text("%s %.*s:%s%s", spellings, (int)(at - name), name, at + 1, modifiers);
    return spellings;
}

static const char *use(struct vendor_metric *metric, struct reference reference)
{
    struct audience audience = metric->audience;
    const char *name = reference.name, *pmu = reference.pmu, *spellings;

    if (!*name || strlen(reference.written) > 100 || !is_plain(name, "-=") || !is_plain(reference.terms, "-=,"))
        return refuse(metric, text("'%.60s' is not an event that can be counted as it stands", reference.written));
    if (pmu && after(pmu, "cpu_"))
        audience.kind = pmu;
    const struct vendor_event *event = strchr(name, '=') ? NULL : find_event(name, audience);
    if (event && event->refusal)
        return refuse(metric, text("its event %s: %s", event->name, event->refusal));
    if (event) {
        spellings = listed_spellings(event, reference);
    } else if (pmu && (strchr(name, '=') || is_generic(name) || !after(pmu, "cpu"))) {
        spellings = text("%s/%s%s/%s", pmu, name, reference.terms, reference.domain);
    } else if (is_generic(name) ||
               (!after(name, "UNC_") && (!import.has_core_events || metric->dialect == DIALECT_LIKWID))) {
        spellings = unlisted_spellings(reference, metric->dialect == DIALECT_LIKWID && !is_generic(name));
    } else {
        return refuse(metric, text("its event %s is in none of the files", name));
    }
    return spellings ? define(metric, reference.written, "event", spellings)
                     : refuse(metric, text("the modifiers of %s need the list of its events", reference.written));
}

static const char *use_kernel_name(struct vendor_metric *metric, const char *written, const char *pmu, const char *name)
{
    return define(metric, written, "event", text("%s/%s/", pmu, name));
}

/* perf leaves out the "uncore_" of Intel's boxes. */
static const char *whole_pmu_name(const char *pmu)
{
    static const char *const boxes[] = {"cha", "cbox", "imc", "pcu", "arb", "upi", "qpi", "iio", "m2m"};

    for (size_t i = 0; i < sizeof boxes / sizeof *boxes; i++)
        if (ascii_spells(pmu, strcspn(pmu, "_"), boxes[i]))
            return text("uncore_%s", pmu);
    return pmu;
}

const char *perf_reference(struct vendor_metric *metric, const char *word)
{
    struct reference reference = {word, word, NULL, "", ""};
    const char *opening = strchr(word, '@'), *closing = strrchr(word, '@'), *colon = strrchr(word, ':');

    if (ascii_equal(word, "duration_time"))
        return "seconds";
    if (ascii_equal(word, "TSC"))
        return use_kernel_name(metric, "TSC.TICKS", "msr", "tsc");
    if (ascii_equal(word, "user_time") || ascii_equal(word, "system_time"))
        return refuse(metric, text("%s is perf's own, not an event", word));
    if (opening && closing > opening) {
        int length = (int)strcspn(opening + 1, ",@");
        const char *terms = opening + 1 + length, *label = strstr(terms, ",name=");

        reference.pmu = whole_pmu_name(name_from(text("%.*s", (int)(opening - word), word)));
        reference.name = text("%.*s", length, opening + 1);
        reference.terms = text("%.*s", (int)((label && !strchr(label + 1, ',') ? label : closing) - terms), terms);
        reference.domain = closing + 1 + (closing[1] == ':');
    } else if (colon && strlen(colon) <= 2) {
        reference.name = text("%.*s", (int)(colon - word), word);
        reference.domain = colon + 1;
    } else if (opening) {
        reference.name = "";
    }
    if (*reference.domain && strcmp(reference.domain, "u") != 0 && strcmp(reference.domain, "k") != 0)
        return refuse(metric, text("%.60s has a modifier other than u or k, such as R for a sampled latency", word));
    /* perf undoes the kernel's scale before it works out a metric, and the library does not. */
    if (reference.pmu && (ascii_equal(reference.pmu, "power") || after(reference.name, "cas_count")))
        return refuse(metric, text("it takes the unscaled count of %.60s; see the groups energy and memory", word));
    if (reference.pmu && ascii_equal(reference.pmu, "software"))
        reference.pmu = NULL;
    return use(metric, reference);
}

static bool add_intel_suffix(struct reference *reference, const char *suffix)
{
    static const char *const terms[][2] = {
        {"ocr_msr_val=", "config1"}, {"eq", "eq"}, {"c", "cmask"}, {"e", "edge"}, {"i", "inv"}, {"u", "umask"}};

    if (ascii_equal(suffix, "SUP") || ascii_equal(suffix, "USER")) {
        reference->domain = ascii_equal(suffix, "SUP") ? "k" : "u";
        return true;
    }
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) {
        const char *value = after(suffix, terms[i][0]);

        if (value && is_digit(*value)) {
            reference->terms = text("%s,%s=%s", reference->terms, terms[i][1], value);
            return true;
        }
    }
    return ascii_equal(suffix, "perf_metrics");
}

const char *intel_reference(struct vendor_metric *metric, const char *word)
{
    char *name = text("%.200s", word), *rest;
    struct reference reference = {word, strtok_r(name, ":", &rest), NULL, "", ""};
    const char *share = after(word, "PERF_METRICS.");

    for (int i = 0; share && i < SHARES; i++)
        if (ascii_equal(share, shares[i][0]))
            return use_kernel_name(metric, word, "cpu", text("topdown-%s", shares[i][1]));
    if (ascii_equal(word, "TSC"))
        return perf_reference(metric, word);
    if (!reference.name || share || after(word, "FREERUN_"))
        return refuse(metric, text("%.60s is not an event that the kernel counts; see the group energy", word));
    for (const char *suffix; (suffix = strtok_r(NULL, ":", &rest));) {
        /* Such a formula needs it only where a core has two threads. */
        if (ascii_equal(suffix, "percore"))
            return define(metric, word, "let", "0\n  unavailable: it needs a count of both threads of a core");
        if (!add_intel_suffix(&reference, suffix))
            return refuse(metric, text("the kernel cannot count %.60s with ':%s'", reference.name, suffix));
    }
    if (ascii_equal(word, "TOPDOWN.SLOTS:perf_metrics"))
        reference.written = reference.name;
    if (ascii_equal(reference.written, "TOPDOWN.SLOTS") && !find_event(reference.name, metric->audience))
        return use_kernel_name(metric, reference.written, "cpu", "slots");
    return use(metric, reference);
}

static bool add_likwid_option(struct reference *reference, const char *option)
{
    const char *threshold = after(option, "THRESHOLD=");
    const char *term = threshold                           ? text("cmask=%s", threshold)
                       : ascii_equal(option, "EDGEDETECT") ? "edge=1"
                       : ascii_equal(option, "INVERT")     ? "inv=1"
                       : ascii_equal(option, "ANYTHREAD")  ? "any=1"
                                                           : NULL;

    if (term) {
        reference->terms = text("%s,%s", reference->terms, term);
        reference->written = text("%s:%s", reference->written, option);
    }
    return term != NULL;
}

const char *likwid_reference(struct vendor_metric *metric, const char *meaning)
{
    static const char *const own_names[][2] = {
        {"INSTR_RETIRED_ANY", "PAPI_TOT_INS"},          {"CPU_CLK_UNHALTED_CORE", "PAPI_TOT_CYC"},
        {"CPU_CLK_UNHALTED_REF", "PAPI_REF_CYC"},       {"TOPDOWN_SLOTS", "{cpu/slots/}"},
        {"ACTUAL_CPU_CLOCK", "{msr/aperf/}"},           {"MAX_CPU_CLOCK", "{msr/mperf/}"},
        {"PWR_PKG_ENERGY", "(energy:::package / 1e9)"}, {"RAPL_PKG_ENERGY", "(energy:::package / 1e9)"},
        {"PWR_DRAM_ENERGY", "(energy:::dram / 1e9)"}};
    const char *name = strchr(meaning, ' ') + 1;
    char *options = text("%.*s", (int)(name - 1 - meaning), meaning), *rest;
    bool has_options = strchr(options, ':');
    const char *counter = strtok_r(options, ":", &rest), *share = counter ? after(counter, "TMA") : NULL;
    struct reference reference = {name, name, NULL, "", ""};

    for (size_t i = 0; i < sizeof own_names / sizeof *own_names && !has_options; i++)
        if (ascii_equal(name, own_names[i][0]))
            return own_names[i][1];
    if (share && *share >= '0' && *share < '0' + SHARES && !share[1])
        return text("({cpu/topdown-%s/} / {cpu/slots/})", shares[*share - '0'][1]);
    if (!counter || !(after(counter, "PMC") || after(counter, "CYC")))
        return refuse(metric,
                      text("%.60s is not on a general counter of the core; see the groups memory and energy", meaning));
    for (const char *option; (option = strtok_r(NULL, ":", &rest));)
        if (!add_likwid_option(&reference, option))
            return refuse(metric, text("the option %.40s has no equivalent", option));
    return use(metric, reference);
}
