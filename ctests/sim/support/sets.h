/* Fixtures for machines whose abilities are known: where those of support/fixtures.h skip a case, these fail it. */
#ifndef CTESTS_SIM_SUPPORT_SETS_H
#define CTESTS_SIM_SUPPORT_SETS_H

#include "support/scenes.h"

#define MILLION 1000000LL

/* All of these initialise the library. */
int empty_set(void);
int filled_set(const char *const *names);
#define FILLED_SET(...) filled_set((const char *const[]){__VA_ARGS__, NULL})

/* The code that a query and an add both refuse the event with. The add's reason stays in PAPIX_last_error. */
int refusal_of(const char *name);

PAPI_event_info_t *info_of(const char *name); /* valid until the next call */
const PAPI_component_info_t *info_of_component(const char *name);

/* How often the walk over a component's events and their unit masks gives a name that holds the text. */
int times_listed(const char *component, const char *text);

int set_domain_of(int set, int domain);
int set_granularity_of(int set, int granularity);
int attach_to_cpu(int set, int cpu);
int inherit_all(int set);
int multiplex(int set);

/* The coverage of one event, in thousandths. */
int coverage_of(int set, int position);

/* A locale with a decimal comma, in which "I" is not the capital of "i". Skips the case if it cannot be built. */
void use_turkish_locale(void);

#endif
