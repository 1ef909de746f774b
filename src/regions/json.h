/* Writes a report's JSON to a descriptor with no allocation, stream or lock, so that a signal handler may do it. Every
 * number is a string, and the program's locale changes nothing. */
#ifndef REGIONS_JSON_H
#define REGIONS_JSON_H

#include <stdbool.h>
#include <stddef.h>

enum { JSON_MAX_DEPTH = 8 };

struct json_output {
    int file, error;
    int depth;         /* of the objects and arrays that are open, */
    int written_depth; /* and of those among them that have been begun in the file */
    bool is_empty;     /* the innermost of the latter */
    struct json_level {
        const char *key; /* NULL in an array, or if `number` is the key */
        long long number;
        char bracket;
        bool on_one_line;
    } levels[JSON_MAX_DEPTH];
    size_t used;
    char buffer[64 * 1024];
};

void json_output_begin(struct json_output *out, int file);
int json_output_end(struct json_output *out); /* gives 0 or an errno */

/* An object ('{') or array ('[') is left out if it stays empty, unless json_keep is called in it. A key is NULL in an
 * array. */
void json_open(struct json_output *out, const char *key, char bracket);
void json_open_line(struct json_output *out, const char *key, char bracket);
void json_open_numbered(struct json_output *out, long long number, bool on_one_line);
void json_keep(struct json_output *out);
void json_close(struct json_output *out);

void json_put_text(struct json_output *out, const char *key, const char *text);
void json_put_part(struct json_output *out, const char *key, const char *text, size_t length);
void json_put_whole(struct json_output *out, const char *key, long long number);
void json_put_numbered(struct json_output *out, long long key, long long number);
void json_put_real(struct json_output *out, const char *key, double number);

/* `bits` are of the PAPI_DATATYPE_* `number`, and follow the prefix. */
void json_put_bits(struct json_output *out, const char *key, const char *prefix, long long bits, int number);

#endif
