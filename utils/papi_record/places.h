/* From locations to the profile's places and stacks. Each location is looked up once. */
#ifndef UTILS_PAPI_RECORD_PLACES_H
#define UTILS_PAPI_RECORD_PLACES_H

#include "utils/profile/profile.h"

/* A stack on its way from the outermost frame inwards. Start from zero. */
struct growing_stack {
    uint32_t number;
    int depth;
};

/* Adds the function at a location of objects.h, and those inlined in it there. */
void stack_add_location(struct profile *profile, struct growing_stack *stack, uint64_t location);

/* Adds a frame that stands for something other than a function, such as "[kernel]". */
void stack_add_label(struct profile *profile, struct growing_stack *stack, const char *label);

#endif
