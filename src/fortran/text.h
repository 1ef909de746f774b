/* Fortran's strings: padded with blanks, with no NUL, and with a length that follows all other arguments. */
#ifndef FORTRAN_TEXT_H
#define FORTRAN_TEXT_H

/* More than any name that the library takes, so that a name which is cut here is still refused as too long. */
struct c_string {
    char text[4096 + 2];
};

/* The text up to a NUL or the padding. */
const char *from_fortran(struct c_string *copy, const char *text, int length);

/* Cuts or pads, as an assignment does. */
void to_fortran(char *text, int length, const char *source);

#endif
