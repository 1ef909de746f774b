/* Arrays that grow one item at a time. */
#ifndef OS_ARRAY_H
#define OS_ARRAY_H

#include <stdlib.h>

/* The array with room for one more item; it doubles whenever the count is a power of two. NULL leaves it as it was. */
static inline void *array_with_room(void *items, int count, size_t size)
{
    return count & (count - 1) ? items : realloc(items, (count ? 2 * (size_t)count : 1) * size);
}

#endif
