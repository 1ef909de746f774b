/* What an event's value is. A component says so for a native event, and a formula's follows from its terms. */
#ifndef CORE_FACTS_H
#define CORE_FACTS_H

#include "core/natives.h"
#include "definitions/formula.h"

struct term {
    const struct native_event *native;
    bool complemented; /* as in struct native_request */
};

struct facts {
    struct event_type type;
    char *formula; /* infix, over the terms */
    int *numbers;  /* their PAPI_DATATYPE_* */
    int codes[];
};

int native_classify(const struct native_event *native, struct event_type *type);

/* A NULL formula is the first term. */
int facts_create(const struct formula *formula, long long clock_hz, const struct term *terms, int count,
                 struct facts **facts);
void facts_free(struct facts *facts);

#endif
