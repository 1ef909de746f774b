#include "fortran/text.h"

#include <string.h>

#include "regions/record.h"

/* No call takes a name this long, so one that is cut here is still refused. */
enum { TOO_LONG = MAX_REGION_NAME + 1 };

size_t room_for(const char *text, int length)
{
    size_t used = length > 0 ? strnlen(text, (size_t)length) : 0;

    while (used > 0 && text[used - 1] == ' ')
        used--;
    return (used < TOO_LONG ? used : TOO_LONG) + 1;
}

const char *from_fortran(char *copy, size_t room, const char *text)
{
    if (room > 1)
        memcpy(copy, text, room - 1);
    copy[room - 1] = '\0';
    return copy;
}

void to_fortran(char *text, int length, const char *source)
{
    if (length <= 0)
        return;
    size_t used = strnlen(source, (size_t)length);
    memcpy(text, source, used);
    memset(text + used, ' ', (size_t)length - used);
}
