#include "components/perf_common/name.h"

#include <string.h>

#include "os/ascii.h"
#include "os/files.h"

struct parse {
    const char *text;
    struct event_name *name;
    bool has_levels;
};

static bool parse_digits(const char *text, size_t length, unsigned base, uint64_t *number)
{
    static const char digits[] = "0123456789abcdef";

    *number = 0;
    for (size_t i = 0; i < length; i++) {
        const char *digit = memchr(digits, ascii_lower(text[i]), base);

        if (!digit || *number > (UINT64_MAX - (uint64_t)(digit - digits)) / base)
            return false;
        *number = *number * base + (uint64_t)(digit - digits);
    }
    return length > 0;
}

static size_t hex_prefix(const char *text, size_t length)
{
    return length > 2 && text[0] == '0' && ascii_lower(text[1]) == 'x' ? 2 : 0;
}

bool name_number(const char *text, size_t length, uint64_t *number)
{
    size_t prefix = hex_prefix(text, length);

    return parse_digits(text + prefix, length - prefix, prefix ? 16 : 10, number);
}

bool name_is_raw(const char *text, size_t length, uint64_t *config)
{
    if (length < 2 || ascii_lower(text[0]) != 'r')
        return false;
    size_t prefix = 1 + hex_prefix(text + 1, length - 1);
    return parse_digits(text + prefix, length - prefix, 16, config);
}

/* The domain that "u", "k", "uk" and the like stand for, or 0. */
static int levels_of(const char *key, size_t length)
{
    int domain = 0;

    for (size_t i = 0; i < length; i++) {
        char letter = ascii_lower(key[i]);
        int level = letter == 'u'   ? PAPI_DOM_USER
                    : letter == 'k' ? PAPI_DOM_KERNEL
                    : letter == 'h' ? PAPI_DOM_SUPERVISOR
                                    : 0;

        if (!level || (domain & level))
            return 0;
        domain |= level;
    }
    return domain;
}

/* 1 if the token is a modifier that is ours to apply, 0 if it is not, or an error. */
static int take_modifier(struct parse *parse, const char *token, size_t length)
{
    const char *equals = memchr(token, '=', length), *value = equals ? equals + 1 : token + length;
    size_t key_length = equals ? (size_t)(equals - token) : length, value_length = (size_t)(token + length - value);
    int levels = levels_of(token, key_length);
    uint64_t cpu;

    if (levels) {
        if (equals && (value_length != 1 || !strchr("1yt0nf", ascii_lower(*value))))
            return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EATTR, "%s: the modifier '%.*s' takes 0 or 1", parse->text,
                                (int)key_length, token);
        parse->has_levels = true;
        if (!equals || strchr("1yt", ascii_lower(*value)))
            parse->name->domain |= levels;
        return 1;
    }
    if (ascii_spells(token, key_length, "cpu")) {
        if (!name_number(value, value_length, &cpu) || cpu >= MAX_CPUS)
            return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EATTR,
                                "%s: the modifier 'cpu' takes the number of a CPU, as in :cpu=0", parse->text);
        parse->name->cpu = (int)cpu;
        return 1;
    }
    parse->name->chooses_guest |= ascii_spells(token, key_length, "mg") || ascii_spells(token, key_length, "mh");
    return 0;
}

/* Copies text to the body, less our modifiers. libpfm4 takes a dot for a colon. */
static int parse_body(struct parse *parse, const char *text, const char *end)
{
    const char *prefix = memmem(text, (size_t)(end - text), "::", 2), *token = prefix ? prefix + 2 : text;
    char *body = parse->name->body;

    for (const char *start = text; start < end; start = token++) {
        const char *first = token;

        while (token < end && *token != ':' && *token != '.')
            token++;
        int taken = start == text ? 0 : take_modifier(parse, first, (size_t)(token - first));
        if (taken < 0)
            return taken;
        if (!taken)
            body = mempcpy(body, start, (size_t)(token - start));
        if (token == start && start == text)
            return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT, "'%s' names no event", parse->text);
    }
    *body = '\0';
    return PAPI_OK;
}

static int parse_kernel_form(struct parse *parse, const char *slash)
{
    const char *text = parse->text, *end = strchr(slash + 1, '/');

    if (!end || end == slash + 1 || slash == text || slash - text >= PMU_NAME_SIZE)
        return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT,
                            "'%s' is not of the form PMU/EVENT/ or PMU/TERM=VALUE,.../", text);
    memcpy(parse->name->pmu, text, (size_t)(slash - text));
    parse->name->pmu[slash - text] = '\0';
    for (const char *token = end + 1; *(token += strspn(token, ":")); token += strcspn(token, ":")) {
        int length = (int)strcspn(token, ":"), taken = take_modifier(parse, token, (size_t)length);

        if (taken <= 0)
            return taken ? taken
                         : fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT,
                                        "%s: '%.*s' is no modifier; use u, k, h or cpu=N", text, length, token);
    }
    return parse_body(parse, slash + 1, end);
}

int name_parse(const char *text, struct event_name *name)
{
    struct parse parse = {.text = text, .name = name};
    const char *slash = strchr(text, '/');
    size_t length = strnlen(text, NAME_SIZE);

    name->pmu[0] = name->body[0] = '\0';
    name->domain = 0;
    name->cpu = -1;
    name->chooses_guest = false;
    if (length == NAME_SIZE)
        return fail_because(PAPIX_CAUSE_UNKNOWN_NAME, PAPI_ENOEVNT, "an event's name is at most %d bytes long",
                            NAME_SIZE - 1);
    int status = slash ? parse_kernel_form(&parse, slash) : parse_body(&parse, text, text + length);
    if (status == PAPI_OK && parse.has_levels && !name->domain)
        return fail_because(PAPIX_CAUSE_BAD_USE, PAPI_EATTR,
                            "%s would count at no privilege level; name those to count, as in :u or :k", text);
    return status;
}
