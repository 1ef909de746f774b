/* The machine that definitions are chosen for, and the constants that formulas may ask of it. */
#ifndef METRICS_MACHINE_H
#define METRICS_MACHINE_H

#include <stdio.h>

#include "metrics/catalog.h"

int machine_identify(struct machine *machine);

/* The first line of stored definitions: "# machine VENDOR", then ", FAMILY MODEL KERNEL_PMU LIBPFM4_PMU" for each kind
 * of core, with - for what is not known. Any other line leaves the machine unknown. */
void machine_print(const struct machine *machine, FILE *stream);
void machine_parse(struct machine *machine, struct span line);

/* The index of the constant that has this name, or -1. */
int constant_named(struct span name);
const char *constant_name(int index); /* NULL after the last */

/* Of the machine that this runs on, found out at the first asking; -1 for want of memory. */
long long constant_value(struct metrics *metrics, int index);

#endif
