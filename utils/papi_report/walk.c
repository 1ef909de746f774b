#include "utils/papi_report/walk.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_FILE_SIZE = 1 << 30, MAX_VALUE_SIZE = 64 << 20, MAX_NESTING = 2048, CHUNK = 64 << 10, LONGEST_CUT = 16 };

bool walk_fail(struct walk *walk, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!walk_failed(walk))
        vsnprintf(walk->problem, sizeof walk->problem, format, arguments);
    va_end(arguments);
    return false;
}

bool walk_locate(struct walk *walk, const char *place, long long number)
{
    char problem[sizeof walk->problem];

    memcpy(problem, walk->problem, sizeof problem);
    snprintf(walk->problem, sizeof walk->problem, "%.20s %lld: %.400s", place, number, problem);
    return false;
}

static bool fail_syntax(struct walk *walk, const char *why)
{
    return walk_fail(walk, "it is not valid JSON: line %lld: %s", walk->line,
                     walk->at == walk->end ? "it ends too soon" : why);
}

/* Reads on, by at least as much as is unread already. A NUL follows the text. False if there is no more. */
static bool read_more(struct walk *walk)
{
    size_t spent = walk->keeps_all ? 0 : walk->at, wanted = CHUNK + walk->end - walk->at, length;

    if (walk->at_end || walk_failed(walk))
        return false;
    walk->at -= spent;
    walk->end -= spent;
    if (spent > 0)
        memmove(walk->buffer, walk->buffer + spent, walk->end);
    if (walk->size <= walk->end + wanted) {
        walk->size = walk->end + walk->end / 4 + wanted + 1;
        walk->buffer = allocated(realloc(walk->buffer, walk->size));
    }
    length = fread(walk->buffer + walk->end, 1, wanted, walk->file);
    walk->at_end = length < wanted;
    walk->bytes_read += (long long)length;
    if (ferror(walk->file))
        walk_fail(walk, "%s", strerror(errno));
    if (memchr(walk->buffer + walk->end, '\0', length))
        walk_fail(walk, "it holds a NUL byte, so it is not text in UTF-8");
    if (walk->bytes_read > MAX_FILE_SIZE)
        walk_fail(walk, "it is larger than 1 GiB; lower PAPI_HL_CALLS");
    walk->end += length;
    walk->buffer[walk->end] = '\0';
    return length > 0 && !walk_failed(walk);
}

/* The next character that is no blank; NUL at the end or after a failure. */
static char peek(struct walk *walk)
{
    do {
        const char *next = walk->buffer + walk->at;

        for (; *next == ' ' || *next == '\n' || *next == '\r' || *next == '\t'; next++)
            walk->line += *next == '\n';
        walk->at = (size_t)(next - walk->buffer);
    } while (walk->at == walk->end && read_more(walk));
    return walk_failed(walk) ? (char)'\0' : walk->buffer[walk->at];
}

static bool take(struct walk *walk, char wanted)
{
    bool found = peek(walk) == wanted;

    walk->at += found;
    return found;
}

static void pass_over(struct walk *walk, size_t length)
{
    for (; length > 0; length--)
        walk->line += walk->buffer[walk->at++] == '\n';
}

static void go_past_title(struct walk *walk, const char *title)
{
    size_t length = strlen(title);

    do {
        const char *found = strstr(walk->buffer + walk->at, title);

        if (found) {
            pass_over(walk, (size_t)(found - walk->buffer) - walk->at + length);
            return;
        }
        if (walk->end - walk->at > length)
            pass_over(walk, walk->end - walk->at - length);
    } while (read_more(walk));
    walk_fail(walk, "it is not a report: it is neither a JSON object nor a program's output with one");
}

void walk_open(struct walk *walk, FILE *file, const char *title)
{
    *walk = (struct walk){.file = file, .line = 1};
    read_more(walk);
    if (strncmp(walk->buffer, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        walk->at = strlen(BYTE_ORDER_MARK);
    if (!peek(walk))
        walk_fail(walk, "it is empty");
    else if (peek(walk) != '{')
        go_past_title(walk, title);
}

bool walk_has_more(struct walk *walk)
{
    return peek(walk) != '\0';
}

void walk_expect_end(struct walk *walk)
{
    if (peek(walk))
        fail_syntax(walk, "there is more after its end");
}

void walk_close(struct walk *walk)
{
    free(walk->buffer);
    free(walk->text);
}

json_t *walk_value(struct walk *walk)
{
    json_error_t error;

    while (peek(walk)) {
        size_t length = walk->end - walk->at;
        json_t *value = json_loadb(walk->buffer + walk->at, length, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &error);

        if (walk->at_end || (size_t)error.position + LONGEST_CUT < length) {
            pass_over(walk, (size_t)error.position);
            if (!value)
                fail_syntax(walk, error.text);
            return value;
        }
        json_decref(value); /* the buffer's end may have cut it */
        if (length > MAX_VALUE_SIZE)
            walk_fail(walk, "line %lld has a value of more than 64 MiB", walk->line);
        read_more(walk);
    }
    fail_syntax(walk, "a value is missing");
    return NULL;
}

static const char *keep_text(struct walk *walk, const char *text, size_t length)
{
    if (length >= walk->text_size) {
        walk->text_size = 2 * length + 1;
        walk->text = allocated(realloc(walk->text, walk->text_size));
    }
    *(char *)mempcpy(walk->text, text, length) = '\0';
    return walk->text;
}

const char *walk_scalar(struct walk *walk)
{
    const char *text = NULL;
    json_t *value;
    char digits[32];

    if (peek(walk) == '"') {
        const char *first = walk->buffer + walk->at + 1, *next = first;

        while (*next >= ' ' && *next <= '~' && *next != '"' && *next != '\\')
            next++;
        if (*next == '"') {
            walk->at = (size_t)(next + 1 - walk->buffer);
            return keep_text(walk, first, (size_t)(next - first));
        }
    }
    value = walk_value(walk);
    if (json_is_integer(value))
        snprintf(digits, sizeof digits, "%lld", (long long)json_integer_value(value));
    if (json_is_real(value))
        snprintf(digits, sizeof digits, "%.17g", json_real_value(value));
    if (json_is_number(value))
        text = keep_text(walk, digits, strlen(digits));
    if (json_is_string(value))
        text = keep_text(walk, json_string_value(value), json_string_length(value));
    json_decref(value);
    return text;
}

bool walk_enter(struct walk *walk, char opener, struct walk_level *level)
{
    *level = (struct walk_level){.closer = opener == '{' ? '}' : ']'};
    return take(walk, opener);
}

bool walk_next(struct walk *walk, struct walk_level *level)
{
    if (take(walk, level->closer))
        return false;
    if (level->begun && !take(walk, ','))
        return fail_syntax(walk, "a comma or a closing bracket is missing");
    level->begun = true;
    if (level->closer == '}' && (peek(walk) != '"' || !walk_scalar(walk) || !take(walk, ':')))
        return fail_syntax(walk, "a key or its colon is missing");
    return !walk_failed(walk);
}

static void skip_within(struct walk *walk, int depth)
{
    struct walk_level level;

    if (depth > MAX_NESTING)
        fail_syntax(walk, "it nests too deeply");
    else if (walk_enter(walk, '{', &level) || walk_enter(walk, '[', &level))
        while (walk_next(walk, &level))
            skip_within(walk, depth + 1);
    else
        walk_scalar(walk);
}

void walk_skip(struct walk *walk)
{
    skip_within(walk, 0);
}

struct walk_mark walk_mark(struct walk *walk)
{
    walk->keeps_all = true;
    return (struct walk_mark){walk->at, walk->line};
}

void walk_return(struct walk *walk, struct walk_mark mark)
{
    walk->at = mark.at;
    walk->line = mark.line;
}
