/* Tables of address ranges, which are filled, sorted once, and then searched. */
#ifndef UTILS_PAPI_RECORD_SPANS_H
#define UTILS_PAPI_RECORD_SPANS_H

#include <stdint.h>

struct address_span {
    uint64_t start, end;
    int rank;  /* among those with one start, the highest comes last */
    int index; /* the user's */
};

struct spans {
    struct address_span *list;
    int count;
};

void spans_add(struct spans *spans, struct address_span span);
void spans_sort(struct spans *spans);

/* The position of the last that starts at or before the address, or -1. It may well end before it. */
int spans_search(const struct spans *spans, uint64_t address);

#endif
