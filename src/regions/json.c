#include "regions/json.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "os/utf8.h"
#include "values/reading.h"

enum { DIGITS = 40 };

static void flush(struct json_output *out)
{
    for (size_t done = 0; done < out->used && !out->error;) {
        ssize_t written = write(out->file, out->buffer + done, out->used - done);

        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            out->error = written == 0 ? EIO : errno;
    }
    out->used = 0;
}

static void add(struct json_output *out, char byte)
{
    if (out->used == sizeof out->buffer)
        flush(out);
    out->buffer[out->used++] = byte;
}

static void add_plain(struct json_output *out, const char *text)
{
    while (*text)
        add(out, *text++);
}

static void add_hex(struct json_output *out, const char *prefix, unsigned char byte)
{
    add_plain(out, prefix);
    add(out, "0123456789ABCDEF"[byte >> 4]);
    add(out, "0123456789ABCDEF"[byte & 15]);
}

static void add_string(struct json_output *out, const char *text, size_t size)
{
    add(out, '"');
    for (const char *end = text + size; text < end;) {
        size_t length = (unsigned char)*text < 0x80 ? 1 : utf8_character_length(text);

        /* The other two bytes of U+FFFD are then no character either. */
        if (length == 0 || (length == 3 && memcmp(text, UTF8_REPLACEMENT, 3) == 0)) {
            add_hex(out, UTF8_REPLACEMENT, (unsigned char)*text++);
        } else if ((unsigned char)*text < ' ') {
            add_hex(out, "\\u00", (unsigned char)*text++);
        } else {
            if (*text == '"' || *text == '\\')
                add(out, '\\');
            while (length-- > 0)
                add(out, *text++);
        }
    }
    add(out, '"');
}

static void add_digits(struct json_output *out, long long number, bool is_signed)
{
    unsigned long long rest = is_signed && number < 0 ? -(unsigned long long)number : (unsigned long long)number;
    char digits[DIGITS], *first = digits + sizeof digits;

    *--first = '\0';
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (is_signed && number < 0)
        *--first = '-';
    add_plain(out, first);
}

/* The locale's decimal sign may be any bytes. */
static void add_real(struct json_output *out, double number)
{
    char digits[DIGITS];
    bool has_point = false;

    snprintf(digits, sizeof digits, "%.15g", number);
    for (const char *at = digits; *at; at++) {
        if (strchr("0123456789+-einfa", *at)) {
            add(out, *at);
        } else if (!has_point) {
            add(out, '.');
            has_point = true;
        }
    }
}

static void break_line(struct json_output *out, int depth)
{
    add(out, '\n');
    for (int i = 0; i < 2 * depth; i++)
        add(out, ' ');
}

/* In the innermost level that has been begun. */
static void add_key(struct json_output *out, const char *key, long long number)
{
    const struct json_level *level = &out->levels[out->written_depth - 1];

    if (!out->is_empty)
        add(out, ',');
    if (!level->on_one_line)
        break_line(out, out->written_depth);
    out->is_empty = false;
    if (level->bracket == '[')
        return;
    if (key) {
        add_string(out, key, strlen(key));
    } else {
        add(out, '"');
        add_digits(out, number, true);
        add(out, '"');
    }
    add(out, ':');
}

void json_keep(struct json_output *out)
{
    while (out->written_depth < out->depth) {
        const struct json_level *level = &out->levels[out->written_depth];

        if (out->written_depth > 0)
            add_key(out, level->key, level->number);
        add(out, level->bracket);
        out->written_depth++;
        out->is_empty = true;
    }
}

static void begin_value(struct json_output *out, const char *key, long long number)
{
    json_keep(out);
    add_key(out, key, number);
}

static void open_level(struct json_output *out, struct json_level level)
{
    level.on_one_line |= out->depth > 0 && out->levels[out->depth - 1].on_one_line;
    out->levels[out->depth++] = level;
}

void json_open(struct json_output *out, const char *key, char bracket)
{
    open_level(out, (struct json_level){key, 0, bracket, false});
}

void json_open_line(struct json_output *out, const char *key, char bracket)
{
    open_level(out, (struct json_level){key, 0, bracket, true});
}

void json_open_numbered(struct json_output *out, long long number, bool on_one_line)
{
    open_level(out, (struct json_level){NULL, number, '{', on_one_line});
}

void json_close(struct json_output *out)
{
    const struct json_level *level = &out->levels[--out->depth];

    if (out->written_depth <= out->depth)
        return;
    out->written_depth--;
    if (!out->is_empty && !level->on_one_line)
        break_line(out, out->depth);
    add(out, level->bracket == '[' ? ']' : '}');
    out->is_empty = false;
}

void json_output_begin(struct json_output *out, int file)
{
    out->file = file;
    out->error = out->depth = out->written_depth = 0;
    out->used = 0;
    json_open(out, NULL, '{');
}

int json_output_end(struct json_output *out)
{
    json_close(out);
    add(out, '\n');
    flush(out);
    return out->error;
}

void json_put_part(struct json_output *out, const char *key, const char *text, size_t length)
{
    begin_value(out, key, 0);
    add_string(out, text, length);
}

void json_put_text(struct json_output *out, const char *key, const char *text)
{
    json_put_part(out, key, text, strlen(text));
}

void json_put_bits(struct json_output *out, const char *key, const char *prefix, long long bits, int number)
{
    begin_value(out, key, 0);
    add(out, '"');
    add_plain(out, prefix);
    if (number == PAPI_DATATYPE_FP64)
        add_real(out, number_to_double(bits, number));
    else
        add_digits(out, bits, number != PAPI_DATATYPE_UINT64);
    add(out, '"');
}

void json_put_whole(struct json_output *out, const char *key, long long number)
{
    json_put_bits(out, key, "", number, PAPI_DATATYPE_INT64);
}

void json_put_real(struct json_output *out, const char *key, double number)
{
    json_put_bits(out, key, "", number_from_double(number, PAPI_DATATYPE_FP64), PAPI_DATATYPE_FP64);
}

void json_put_numbered(struct json_output *out, long long key, long long number)
{
    begin_value(out, NULL, key);
    add(out, '"');
    add_digits(out, number, true);
    add(out, '"');
}
