#include "components/perf_common/terms.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/ascii.h"
#include "os/nearest.h"

enum { TERMS_SIZE = 512 };

struct encoder {
    struct pmu *pmu;
    struct perf_event_attr *attr;
    struct unit *unit;
    const char *terms; /* as the user wrote them */
};

static uint64_t *config_word(struct perf_event_attr *attr, const char *name, size_t length)
{
    return ascii_spells(name, length, "config")    ? &attr->config
           : ascii_spells(name, length, "config1") ? &attr->config1
           : ascii_spells(name, length, "config2") ? &attr->config2
           : ascii_spells(name, length, "config3") ? &attr->config3
                                                   : NULL;
}

/* The word of attr that a format such as "config1:1,6-10" is about, and its bits; NULL if it is no such thing. */
static uint64_t *parse_format(struct perf_event_attr *attr, const char *format, struct cpu_list *bits)
{
    const char *colon = strchr(format, ':');

    if (!colon || !cpu_list_parse(bits, colon + 1) || cpu_list_next(bits, 63) >= 0)
        return NULL;
    return config_word(attr, format, (size_t)(colon - format));
}

/* Spreads the value over the format's bits, lowest first. */
static int set_field(const struct encoder *encoder, const char *field, const char *format, uint64_t value)
{
    struct cpu_list bits;
    uint64_t *word = parse_format(encoder->attr, format, &bits);
    int width = 0;

    if (!word)
        return fail(PAPI_ENOSUPP,
                    "the kernel lays out %s's term '%s' as '%s', which Tally cannot read; give config= instead",
                    encoder->pmu->name, field, format);
    for (int bit = 0; bit < 64; bit++) {
        if (!cpu_list_has(&bits, bit))
            continue;
        *word = (*word & ~(UINT64_C(1) << bit)) | (value & 1) << bit;
        value >>= 1;
        width++;
    }
    if (value)
        return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EATTR, "%s/%s/: the value of '%s' must fit %d bits",
                            encoder->pmu->name, encoder->terms, field, width);
    return PAPI_OK;
}

static int refuse_term(const struct encoder *encoder, const char *key, size_t length)
{
    const struct names *events = pmu_events(encoder->pmu);
    char folder[TERMS_SIZE];
    struct names fields;
    struct nearest nearest;

    snprintf(folder, sizeof folder, PMU_FOLDER "/%s/format", encoder->pmu->name);
    int status = names_list(folder, &fields);
    if (status != PAPI_OK)
        return status;
    nearest_begin(&nearest, key, length);
    for (int i = 0; i < events->count; i++)
        nearest_offer(&nearest, events->items[i], events->items[i]);
    for (int i = 0; i < fields.count; i++)
        nearest_offer(&nearest, fields.items[i], fields.items[i]);
    names_free(&fields);
    error_set_because(PAPIX_CAUSE_UNKNOWN_NAME, "the PMU %s has no event or term '%.*s'", encoder->pmu->name,
                      (int)length, key);
    if (!nearest_suggest(&nearest))
        error_append("; papi_native_avail lists its events, and %s its terms", folder);
    return PAPI_ENOEVNT;
}

static bool has_term(const char *terms, const char *key, size_t length)
{
    for (const char *term = terms; term; term = strchr(term, ',') ? strchr(term, ',') + 1 : NULL)
        if (strncmp(term, key, length) == 0 && term[length] == '=' && term[length + 1] != '?')
            return true;
    return false;
}

/* KEY=VALUE, KEY for KEY=1, or rNNNN. */
static int apply_term(const struct encoder *encoder, const char *term, size_t length)
{
    const char *equals = memchr(term, '=', length);
    size_t key_length = equals ? (size_t)(equals - term) : length;
    uint64_t value = 1, *word = config_word(encoder->attr, term, key_length);
    char field[PMU_NAME_SIZE] = "", format[PAPI_MAX_STR_LEN];

    /* perf's label for its output, and the period that its lists suggest for sampling. */
    if (ascii_spells(term, key_length, "name") || ascii_spells(term, key_length, "period"))
        return PAPI_OK;
    /* An event leaves such a term for its user to fill in. */
    if (equals && equals[1] == '?' && has_term(encoder->terms, term, key_length))
        return PAPI_OK;
    if (equals && !name_number(equals + 1, length - key_length - 1, &value))
        return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EATTR, "%s/%s/ needs a number for '%.*s', as in %.*s=0x1",
                            encoder->pmu->name, encoder->terms, (int)key_length, term, (int)key_length, term);
    if (word) {
        *word = value;
        return PAPI_OK;
    }
    if (name_is_raw(term, length, &value)) {
        encoder->attr->config = value;
        return PAPI_OK;
    }
    for (size_t i = 0; i < key_length && key_length < sizeof field; i++)
        field[i] = ascii_lower(term[i]);
    if (!field[0] || strchr(field, '.') ||
        !file_text(format, sizeof format, PMU_FOLDER "/%s/format/%s", encoder->pmu->name, field))
        return refuse_term(encoder, term, key_length);
    return set_field(encoder, field, format, value);
}

static size_t next_term(const char **terms, const char **term)
{
    *term = *terms + strspn(*terms, ", ");
    *terms = *term + strcspn(*term, ", ");
    return (size_t)(*terms - *term);
}

/* Counts are integers, so a scale that is a small fraction of a large unit becomes a multiple of a small one. */
static void refine(struct unit *unit)
{
    static const struct {
        const char *large, *small;
        double ratio;
    } finer[] = {{"MiB", "bytes", 1048576}, {"KiB", "bytes", 1024}, {"MB", "bytes", 1e6}, {"Joules", "nJ", 1e9}};

    for (size_t i = 0; i < sizeof finer / sizeof *finer; i++) {
        if (ascii_equal(unit->name, finer[i].large)) {
            unit->scale *= finer[i].ratio;
            strcpy(unit->name, finer[i].small);
            return;
        }
    }
    if (unit->scale < 1) {
        char large[sizeof unit->name - 8];
        int digits = 0;

        for (; unit->scale < 0.999999 && digits < 30; digits += 3)
            unit->scale *= 1000;
        memcpy(large, unit->name, sizeof large);
        large[sizeof large - 1] = '\0';
        snprintf(unit->name, sizeof unit->name, "1e-%d%s%s", digits % 100, *large ? " " : "", large);
    }
}

static int read_unit(const char *pmu, const char *event, struct unit *unit)
{
    char text[PAPI_MAX_STR_LEN], *end;
    long long snapshot;

    unit->is_level = file_number(&snapshot, PMU_FOLDER "/%s/events/%s.snapshot", pmu, event) && snapshot;
    file_text(unit->name, sizeof unit->name, PMU_FOLDER "/%s/events/%s.unit", pmu, event);
    if (!file_text(text, sizeof text, PMU_FOLDER "/%s/events/%s.scale", pmu, event))
        return PAPI_OK;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return fail_no_memory();
    unit->scale = strtod_l(text, &end, plain);
    freelocale(plain);
    if (*end || !(unit->scale > 1e-30 && unit->scale < 1e12))
        return fail(PAPI_ENOSUPP,
                    "the kernel scales %s/%s/ by '%s', which is no usable number; give the event's terms instead", pmu,
                    event, text);
    refine(unit);
    return PAPI_OK;
}

static int apply_event(const struct encoder *encoder, const char *event)
{
    char text[TERMS_SIZE];
    const char *terms = text, *term;
    int status = PAPI_OK;

    if (!file_text(text, sizeof text, PMU_FOLDER "/%s/events/%s", encoder->pmu->name, event))
        return fail(PAPI_ESYS, "cannot read " PMU_FOLDER "/%s/events/%s; check ulimit -n", encoder->pmu->name, event);
    for (size_t length; status == PAPI_OK && (length = next_term(&terms, &term));)
        status = apply_term(encoder, term, length);
    return status == PAPI_OK ? read_unit(encoder->pmu->name, event, encoder->unit) : status;
}

int terms_encode(struct pmu *pmu, const char *terms, struct perf_event_attr *attr, struct unit *unit)
{
    const struct encoder encoder = {pmu, attr, unit, terms};
    const char *term;
    int status = PAPI_ENOEVNT;
    uint64_t raw;

    *attr = (struct perf_event_attr){.type = pmu->type};
    *unit = (struct unit){.scale = 1};
    if (!terms[strspn(terms, ", ")])
        return refuse_term(&encoder, terms, strlen(terms));
    for (size_t length; (length = next_term(&terms, &term));) {
        int event =
            memchr(term, '=', length) || name_is_raw(term, length, &raw) ? -1 : pmu_event_index(pmu, term, length);

        status = event >= 0 ? apply_event(&encoder, pmu->events.items[event]) : apply_term(&encoder, term, length);
        if (status != PAPI_OK)
            break;
    }
    return status;
}

/* A PMU that lists no terms, or whose terms cannot be read just now, is taken to know all bits. */
static void read_formats(struct pmu *pmu)
{
    struct perf_event_attr covered = {0};
    char folder[TERMS_SIZE], format[PAPI_MAX_STR_LEN];
    struct names fields;
    struct cpu_list bits;

    snprintf(folder, sizeof folder, PMU_FOLDER "/%s/format", pmu->name);
    pmu->has_formats = names_list(folder, &fields) == PAPI_OK;
    for (int i = 0; i < fields.count; i++) {
        pmu->has_formats &= file_text(format, sizeof format, "%s/%s", folder, fields.items[i]);
        uint64_t *word = parse_format(&covered, format, &bits);
        for (int bit = 0; word && bit < 64; bit++)
            *word |= (uint64_t)cpu_list_has(&bits, bit) << bit;
    }
    bool knows_all = !pmu->has_formats || fields.count == 0;
    pmu->config_bits = knows_all ? UINT64_MAX : covered.config;
    pmu->config1_bits = knows_all ? UINT64_MAX : covered.config1;
    names_free(&fields);
}

/* Every kernel knows the low half of config; newer CPUs extend the event and its unit mask into the high one. */
bool terms_cover(struct pmu *pmu, const struct perf_event_attr *attr)
{
    if (!(attr->config >> 32) && !attr->config1)
        return true;
    if (!pmu->has_formats)
        read_formats(pmu);
    return !((attr->config & ~pmu->config_bits) >> 32) && !(attr->config1 & ~pmu->config1_bits);
}

void terms_describe(struct pmu *pmu, const char *terms, PAPI_event_info_t *info)
{
    int event = pmu_event_index(pmu, terms, strcspn(terms, ","));
    char text[TERMS_SIZE];

    if (event < 0 || !file_text(text, sizeof text, PMU_FOLDER "/%s/events/%s", pmu->name, pmu->events.items[event])) {
        snprintf(info->long_descr, sizeof info->long_descr, "An event of the kernel's PMU %s, given by its terms",
                 pmu->name);
        return;
    }
    snprintf(info->long_descr, sizeof info->long_descr, "Named by the kernel's PMU %s: %s", pmu->name, text);
}

void unit_classify(const struct unit *unit, struct event_type *type)
{
    type->kind = unit->is_level ? PAPIX_KIND_LEVEL : PAPIX_KIND_TOTAL;
    memcpy(type->unit, unit->name, sizeof type->unit);
}
