#include "utils/common/json.h"

#include <stdlib.h>
#include <unistd.h>

#include "utils/common/escape.h"

#ifdef HAVE_JANSSON
static void *allocate(size_t size)
{
    return allocated(malloc(size));
}

void json_prepare(const char *unused)
{
    (void)unused;
    json_set_alloc_funcs(allocate, free);
}

json_t *json_text(const char *text)
{
    if (!text)
        return json_null();

    char *valid = utf8_repaired(text);
    json_t *string = json_string(valid);

    free(valid);
    return string;
}

void json_put(json_t *object, const char *key, json_t *value)
{
    char *valid = utf8_repaired(key);

    json_object_set_new(object, valid, value);
    free(valid);
}

void json_print(FILE *stream, json_t *document)
{
    size_t for_terminal = isatty(fileno(stream)) ? JSON_ENSURE_ASCII : 0; /* some controls lie beyond ASCII */

    if (!document)
        die("cannot make the JSON document");
    json_dumpf(document, stream, JSON_INDENT(2) | JSON_PRESERVE_ORDER | JSON_REAL_PRECISION(15) | for_terminal);
    fputc('\n', stream);
    json_decref(document);
}
#else
void json_prepare(const char *unused)
{
    (void)unused;
    die("this build has no JSON output; install libjansson-dev or jansson-devel, and configure and build again");
}
#endif
