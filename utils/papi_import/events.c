/* An event of Intel's perfmon files or of the kernel's pmu-events, whose fields are nearly the same, as terms of a PMU.
 * The kernel's format files then place each term, and refuse one that this CPU does not have. */
#include <errno.h>
#include <stdlib.h>

#include "definitions/text.h"
#include "os/ascii.h"
#include "utils/papi_import/import.h"

enum { INSTRUCTIONS = 0xc0, CYCLES = 0x3c, FIXED_UNCORE_COUNTER = 0xff };

struct encoder {
    const json_t *entry;
    struct vendor_event event;
};

/* Of a list such as "0x2A,0x2B", the first. An absent field is 0. */
static unsigned long long number(struct encoder *encoder, const char *key)
{
    const char *given = field(encoder->entry, key);
    char *end;

    given += strspn(given, " ");
    if (!*given || span_is(span_of(given), "null") || span_is(span_of(given), "na"))
        return 0;
    errno = 0;
    unsigned long long value = strtoull(given, &end, span_after(span_of(given), "0x") ? 16 : 10);
    if (errno || !is_digit(*given) || !strchr(", ", *end))
        encoder->event.refusal = text("its %s, '%.40s', is not a number", key, given);
    return value;
}

static void add_term(struct encoder *encoder, const char *term, unsigned long long value)
{
    if (value)
        encoder->event.terms = text("%s,%s=%#llx", encoder->event.terms, term, value);
}

static const char *pmu_of_unit(const char *unit)
{
    static const char *const special[][2] = {{"CBO", "uncore_cbox"},   {"SBO", "uncore_sbox"}, {"UPI LL", "uncore_upi"},
                                             {"QPI LL", "uncore_qpi"}, {"L3PMC", "amd_l3"},    {"DFPMC", "amd_df"},
                                             {"UMCPMC", "amd_umc"}};
    char *pmu = text("uncore_%s", unit);

    for (size_t i = 0; i < sizeof special / sizeof *special; i++)
        if (ascii_equal(unit, special[i][0]))
            return special[i][1];
    for (char *at = pmu; *at; at++)
        *at = ascii_lower(*at);
    return pmu;
}

static void choose_pmu(struct vendor_event *event, const char *unit)
{
    if (span_after(span_of(unit), "cpu_"))
        event->audience.kind = name_from(unit);
    event->is_core =
        !*unit || ascii_equal(unit, "core") || ascii_equal(unit, "cpu") || span_after(span_of(unit), "cpu_");
    event->pmu = !event->is_core ? pmu_of_unit(unit) : *event->audience.kind ? event->audience.kind : "cpu";
    if (!event->is_core)
        event->audience.kind = "";
    if (strcmp(event->pmu, name_from(event->pmu)) != 0 || strchr(event->pmu, '-'))
        event->refusal = text("its unit, '%.40s', is not a PMU that papi_import knows", unit);
}

static bool is_terms(const char *terms)
{
    while (is_name_part(*terms) || (*terms && strchr("=,-", *terms)))
        terms++;
    return !*terms;
}

/* perf list gives PMU/TERMS/, of which the sampling period is no part of the event. */
static void take_encoding(struct vendor_event *event, const char *encoding)
{
    const char *terms = strchr(encoding, '/');
    char *list = text("%.*s", terms ? (int)strcspn(terms + 1, "/") : 0, terms ? terms + 1 : ""), *rest;

    event->pmu = name_from(text("%.*s", (int)strcspn(encoding, "/"), encoding));
    event->is_core = span_after(span_of(event->pmu), "cpu") || span_after(span_of(event->pmu), "armv");
    event->audience.kind = span_after(span_of(event->pmu), "cpu_") ? event->pmu : "";
    /* The list names one box, and perf counts them all. */
    const char *box = strrchr(event->pmu, '_');
    if (!event->is_core && box && box[1] && !box[1 + strspn(box + 1, "0123456789")])
        event->pmu = text("%.*s", (int)(box - event->pmu), event->pmu);
    for (const char *term = strtok_r(list, ",", &rest); term; term = strtok_r(NULL, ",", &rest))
        if (!span_after(span_of(term), "period="))
            event->terms = event->terms ? text("%s,%s", event->terms, term) : term;
    if (!event->terms || !*event->pmu || !is_terms(event->terms))
        event->refusal = text("its encoding, '%.60s', is not PMU/TERMS/ with a value for each term", encoding);
}

/* Intel's lists give a fixed counter's events the code 0 and the counter's number, from 1, as the mask. */
static void encode_fixed(struct encoder *encoder, unsigned long long *code, unsigned long long *mask)
{
    /* The kernel has codes of its own for the third and fourth. The later ones count what these general events do. */
    static const unsigned twins[][2] = {{0x73, 0}, {0x9c, 1}, {0xc2, 2}};

    if (*mask == 1 || *mask == 2) {
        *code = *mask == 1 ? INSTRUCTIONS : CYCLES;
        *mask = 0;
    } else if (*mask >= 5 && *mask <= 7) {
        *code = twins[*mask - 5][0];
        *mask = twins[*mask - 5][1];
    } else if (*mask != 3 && *mask != 4) {
        encoder->event.refusal = "it needs a fixed counter that papi_import does not know";
    }
}

static void encode_fields(struct encoder *encoder)
{
    static const char *const plain[][2] = {{"EdgeDetect", "edge"},         {"Invert", "inv"},
                                           {"AnyThread", "any"},           {"Equal", "eq"},
                                           {"PortMask", "ch_mask"},        {"FCMask", "fc_mask"},
                                           {"RdWrMask", "rdwrmask"},       {"SliceId", "sliceid"},
                                           {"ThreadMask", "threadmask"},   {"EnAllCores", "enallcores"},
                                           {"EnAllSlices", "enallslices"}, {"FILTER_VALUE", "config1"}};
    struct vendor_event *event = &encoder->event;
    const json_t *entry = encoder->entry;
    const char *filter = field(entry, "Filter");
    bool is_fixed = span_after(span_of(field(entry, "Counter")), "Fixed");
    unsigned long long code = number(encoder, "EventCode") | number(encoder, "ExtSel") << 8;
    unsigned long long mask = number(encoder, "UMask");

    if (!number(encoder, "PortMask") && !number(encoder, "FCMask"))
        mask |= number(encoder, "UMaskExt") << 8;
    if (event->is_core && code == 0 && (is_fixed || !*field(entry, "EventCode")))
        encode_fixed(encoder, &code, &mask);
    else if (!event->is_core && is_fixed)
        code = FIXED_UNCORE_COUNTER, mask = 0;
    const char *code_alone = event->terms = text("event=%#llx", code);
    add_term(encoder, "umask", mask);
    add_term(encoder, event->is_core ? "cmask" : "thresh", number(encoder, "CounterMask"));
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        add_term(encoder, plain[i][1], number(encoder, plain[i][0]));
    if (number(encoder, "MSRIndex"))
        add_term(encoder, "config1", number(encoder, "MSRValue"));
    /* In Intel's own files this field only names the registers that could filter. */
    if (strchr(filter, '=') && is_terms(filter))
        event->terms = text("%s,%s", event->terms, filter);
    else if (strchr(filter, '='))
        event->refusal = text("its filter, '%.40s', is not a list of terms", filter);
    /* Arm's PMU has many names, and its codes need no placing. */
    import.is_x86 |=
        event->is_core && (*field(entry, "UMask") || *event->audience.kind || strstr(event->audience.cpus, "AMD"));
    if (event->is_core && event->terms == code_alone && !import.is_x86) {
        event->pmu = NULL;
        event->terms = text("r%llx", code);
    }
}

void read_vendor_event(const json_t *entry, struct audience audience)
{
    struct encoder encoder = {entry,
                              {field(entry, "EventName"), field(entry, "BriefDescription"), audience, .pmu = NULL}};
    struct vendor_event *event = &encoder.event;
    const char *unit = field(entry, "Unit"), *encoding = field(entry, "Encoding");

    /* The kernel's own names need no definition. */
    if ((*field(entry, "EventType") && !*encoding) || strchr(event->name, '/') || ascii_equal(unit, "software") ||
        ascii_equal(unit, "tool") || *field(entry, "LegacyConfigCode"))
        return;
    if (*encoding) {
        take_encoding(event, encoding);
    } else {
        choose_pmu(event, unit);
        if (*field(entry, "Compat"))
            event->refusal = "it is for one make of system, which a CPU line cannot name";
        else if (ascii_equal(field(entry, "CounterType"), "FREERUN"))
            event->refusal = "it is a free-running counter; use the name that papi_native_avail shows";
        else if (*field(entry, "ConfigCode"))
            event->terms = text("config=%#llx", number(&encoder, "ConfigCode"));
        else if (*field(entry, "EventCode") || *field(entry, "UMask") || !event->is_core)
            encode_fields(&encoder);
        else
            event->refusal = "it has no code";
    }
    add_event(*event);
}
