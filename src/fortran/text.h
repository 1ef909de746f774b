/* Fortran's strings: padded with blanks, with no NUL, and with a length that follows all other arguments. */
#ifndef FORTRAN_TEXT_H
#define FORTRAN_TEXT_H

#include <stddef.h>

/* The size of a C copy of the text up to a NUL or the padding. It is bounded, so the copy may be on the stack. */
size_t room_for(const char *text, int length);
const char *from_fortran(char *copy, size_t room, const char *text);

/* Cuts or pads, as an assignment does. */
void to_fortran(char *text, int length, const char *source);

#endif
