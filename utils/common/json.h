/* JSON output, through jansson. Code that builds a document stands under #ifdef HAVE_JANSSON. */
#ifndef UTILS_COMMON_JSON_H
#define UTILS_COMMON_JSON_H

#include "utils/common/command.h"

/* The row of --json in a table of flags. In a build without jansson the flag is refused with the remedy. */
#define JSON_FLAG(wanted)                                                                                              \
    {                                                                                                                  \
        0, "json", NULL, "print JSON", .given = (wanted), .take = json_prepare                                         \
    }

/* Has jansson die when memory runs out, so that no result needs a check. JSON_FLAG calls it. */
void json_prepare(const char *unused);

#ifdef HAVE_JANSSON
#include <jansson.h>

/* Use these, and "o" in json_pack, for any text or key from outside: jansson itself drops text that is not UTF-8. */
json_t *json_text(const char *text);                           /* null for NULL */
void json_put(json_t *object, const char *key, json_t *value); /* takes over value */

/* Writes the document and a newline, and releases it. */
void json_print(FILE *stream, json_t *document);

/* For a call to code that exists only with jansson. */
#define WITH_JSON(call) (call)
#else
#define WITH_JSON(call) json_prepare(NULL)
#endif

#endif
