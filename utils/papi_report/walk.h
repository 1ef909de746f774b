/* Steps through a JSON document that is too large to hold. Only objects and arrays are walked here; Jansson parses
 * every value in them, except a string that is plain ASCII and so needs no parsing. The first failure stays, and all
 * later calls give nothing, so a caller checks once, at the end. */
#ifndef PAPI_REPORT_WALK_H
#define PAPI_REPORT_WALK_H

#include "utils/common/json.h"

struct walk {
    FILE *file;
    char *buffer;
    size_t size, at, end;
    long long bytes_read, line;
    bool at_end, keeps_all;
    char *text; /* the last key or scalar */
    size_t text_size;
    char problem[512]; /* "" while all is well */
};

/* An object or array that has been entered. */
struct walk_level {
    char closer;
    bool begun;
};

struct walk_mark {
    size_t at;
    long long line;
};

/* Goes to the document, which may follow a byte order mark, or other text and then the title. */
void walk_open(struct walk *walk, FILE *file, const char *title);
bool walk_has_more(struct walk *walk);
void walk_expect_end(struct walk *walk);
void walk_close(struct walk *walk);

static inline bool walk_failed(const struct walk *walk)
{
    return walk->problem[0];
}

/* Both give false. The second puts "PLACE NUMBER: " before the problem. */
bool walk_fail(struct walk *walk, const char *format, ...) PRINTF_LIKE(2, 3);
bool walk_locate(struct walk *walk, const char *place, long long number);

/* Enters the next value if it begins with opener, '{' or '['. */
bool walk_enter(struct walk *walk, char opener, struct walk_level *level);

/* Goes to the next member or element, which must then be taken. A member's key is in walk->text. */
bool walk_next(struct walk *walk, struct walk_level *level);

/* Each takes the next value. The first gives walk->text for a string or a number, and else NULL. */
const char *walk_scalar(struct walk *walk);
json_t *walk_value(struct walk *walk);
void walk_skip(struct walk *walk);

/* To come back to a value later. From the mark on, the text stays in memory. */
struct walk_mark walk_mark(struct walk *walk);
void walk_return(struct walk *walk, struct walk_mark mark);

#endif
