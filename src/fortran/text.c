#include "fortran/text.h"

#include <string.h>

const char *from_fortran(struct c_string *copy, const char *text, int length)
{
    size_t used = length > 0 ? strnlen(text, (size_t)length) : 0;

    while (used > 0 && text[used - 1] == ' ')
        used--;
    if (used >= sizeof copy->text)
        used = sizeof copy->text - 1;
    if (used > 0)
        memcpy(copy->text, text, used);
    copy->text[used] = '\0';
    return copy->text;
}

void to_fortran(char *text, int length, const char *source)
{
    if (length <= 0)
        return;
    size_t used = strnlen(source, (size_t)length);
    memcpy(text, source, used);
    memset(text + used, ' ', (size_t)length - used);
}
