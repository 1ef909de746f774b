/* Letter case as in the C locale: in a Turkish one, libc would not match "i" with "I". */
#ifndef OS_ASCII_H
#define OS_ASCII_H

#include <stdbool.h>
#include <stddef.h>

static inline char ascii_lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

/* Whether the first `length` bytes of text spell the whole of word. */
static inline bool ascii_spells(const char *text, size_t length, const char *word)
{
    for (size_t i = 0; i < length; i++)
        if (!word[i] || ascii_lower(text[i]) != ascii_lower(word[i]))
            return false;
    return !word[length];
}

static inline bool ascii_equal(const char *one, const char *other)
{
    while (*one && ascii_lower(*one) == ascii_lower(*other))
        one++, other++;
    return ascii_lower(*one) == ascii_lower(*other);
}

#endif
