/* The files of --config. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#ifdef HAVE_EXPAT
#include <expat.h>
#endif

#include "definitions/text_file.h"
#include "os/error.h"
#include "utils/papi_stat/event_list.h"

#define UTF8_BOM "\xef\xbb\xbf"

int domain_named(const char *word)
{
    if (!strcasecmp(word, "user"))
        return PAPI_DOM_USER;
    if (!strcasecmp(word, "kernel"))
        return PAPI_DOM_KERNEL;
    return strcasecmp(word, "all") ? 0 : PAPI_DOM_ALL;
}

static int fail_at(struct origin origin)
{
    return fail(PAPI_EINVAL, "%s:%d: %s", origin.file, origin.line, error_text());
}

static int parse_lines(struct event_list *list, struct span text, const char *path)
{
    int before = list->count;

    for (struct origin origin = {.file = path, .line = 1}; span_length(text); origin.line++) {
        struct span line = text_take_line(&text);
        const char *comment = memchr(line.start, '#', span_length(line));

        origin.may_be_title = list->count == before;
        if (event_list_add(list, line.start, (size_t)((comment ? comment : line.end) - line.start), origin) != PAPI_OK)
            return fail_at(origin);
    }
    return PAPI_OK;
}

static int parse_plain(struct event_list *list, const char *text, size_t size, const char *path)
{
    char *tidy = malloc(size + 1);

    if (!tidy)
        return fail_no_memory();
    memcpy(tidy, text, size);
    int status = text_tidy(tidy, &size);
    if (status == PAPI_OK)
        status = parse_lines(list, (struct span){tidy, tidy + size}, path);
    else
        error_set("%s: %s", path, error_text());
    free(tidy);
    return status;
}

#ifdef HAVE_EXPAT
struct xml_reader {
    XML_Parser parser;
    struct event_list *list;
    struct origin origin;
    bool in_list;
    bool failed;
};

/* Newer expats deprecate the call for one that older ones lack. Its 32 bits are plenty for our files. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
static void note_line(struct xml_reader *reader)
{
    reader->origin.line = (int)XML_GetCurrentLineNumber(reader->parser);
}
#pragma GCC diagnostic pop

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (!strcasecmp(attributes[0], name))
            return attributes[1];
    return NULL;
}

static int read_root(struct xml_reader *reader, const char *element, const char **attributes)
{
    const char *class = attribute(attributes, "class");
    const char *domain = attribute(attributes, "domain");

    if (strcasecmp(element, "ps_hwpc_eventlist") != 0)
        return fail(PAPI_EINVAL, "<%s> is not a list of events; the file must begin with <ps_hwpc_eventlist>", element);
    if (class && strcasecmp(class, "PAPI") != 0)
        return fail(PAPI_EINVAL, "the class is '%s'; only lists of class PAPI can be counted", class);
    if (domain && !domain_named(domain))
        return fail(PAPI_EINVAL, "the domain is '%s'; use user, kernel or all", domain);
    if (domain && reader->list->domain && reader->list->domain != domain_named(domain))
        return fail(PAPI_EINVAL, "the domain is '%s', but an earlier file names another", domain);
    if (domain)
        reader->list->domain = domain_named(domain);
    reader->in_list = true;
    return PAPI_OK;
}

static int read_event(const struct xml_reader *reader, const char *element, const char **attributes)
{
    const char *name = attribute(attributes, "name");
    int before = reader->list->count;

    if (strcasecmp(element, "ps_hwpc_event") != 0)
        return fail(PAPI_EINVAL, "<%s> is unknown; a list holds only <ps_hwpc_event>", element);
    if (name && event_list_add(reader->list, name, strlen(name), reader->origin) != PAPI_OK)
        return PAPI_EINVAL;
    return reader->list->count > before ? PAPI_OK : fail(PAPI_EINVAL, "<%s> has no name=\"EVENT\"", element);
}

static void note_status(struct xml_reader *reader, int status)
{
    reader->failed = status != PAPI_OK;
    if (reader->failed)
        XML_StopParser(reader->parser, XML_FALSE);
}

static void on_element(void *context, const char *element, const char **attributes)
{
    struct xml_reader *reader = context;

    note_line(reader);
    note_status(reader,
                (reader->in_list ? read_event(reader, element, attributes) : read_root(reader, element, attributes)));
}

/* Entities can grow without bound, and no list of events needs them. */
static void on_doctype(void *context, const char *name, const char *system_id, const char *public_id, int declares)
{
    struct xml_reader *reader = context;

    (void)system_id;
    (void)public_id;
    note_line(reader);
    if (declares)
        note_status(reader, fail(PAPI_EINVAL, "<!DOCTYPE %s> holds declarations; remove them", name));
}

static int parse_xml(struct event_list *list, const char *text, size_t size, const char *path)
{
    struct xml_reader reader = {.parser = XML_ParserCreate(NULL), .list = list, .origin.file = path};

    if (!reader.parser)
        return fail_no_memory();
    XML_SetUserData(reader.parser, &reader);
    XML_SetStartElementHandler(reader.parser, on_element);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    bool parsed = XML_Parse(reader.parser, text, (int)size, XML_TRUE) == XML_STATUS_OK;
    if (!parsed && !reader.failed) {
        note_line(&reader);
        error_set("bad XML: %s", XML_ErrorString(XML_GetErrorCode(reader.parser)));
    }
    XML_ParserFree(reader.parser);
    return parsed ? PAPI_OK : fail_at(reader.origin);
}
#endif

/* No event's name has a '<', and the bytes passed over are blanks and those of byte-order marks and of UTF-16. */
static bool is_xml(const char *text, size_t size)
{
    size_t first = 0;

    while (first < size && strchr(" \t\r\n\xfe\xff" UTF8_BOM, text[first]))
        first++;
    return first < size && text[first] == '<';
}

static int parse_either(struct event_list *list, const char *text, size_t size, const char *path)
{
    if (!is_xml(text, size))
        return parse_plain(list, text, size, path);
#ifdef HAVE_EXPAT
    return parse_xml(list, text, size, path);
#else
    return fail(PAPI_ENOSUPP,
                "%s is XML, and this build has no expat; give a plain list of names, or install libexpat1-dev and "
                "build again",
                path);
#endif
}

int config_parse(struct event_list *list, const char *text, size_t size, const char *path)
{
    int before = list->count;

    int status = parse_either(list, text, size, path);
    if (status == PAPI_OK && list->count == before)
        return fail(PAPI_EINVAL, "%s names no event", path);
    return status;
}

int config_load(struct event_list *list, const char *path)
{
    char *text;
    size_t size;
    int status = text_file_read(path, PIPES_TOO, MAX_CONFIG_SIZE, &text, &size);

    if (status != PAPI_OK)
        return fail(status, "%s: %s", path, error_text());
    status = config_parse(list, text, size, path);
    free(text);
    return status;
}
