/* The file that papi_roofline saves: a machine's ceilings, as JSON. papi_roofline(1) describes it. */
#ifndef UTILS_ROOFLINE_CEILINGS_H
#define UTILS_ROOFLINE_CEILINGS_H

#include <stdio.h>

enum { MAX_CEILINGS = 64 };

enum ceiling_kind { CEILING_FLOPS, CEILING_BANDWIDTH };

struct ceiling {
    enum ceiling_kind kind;
    char name[32]; /* "double" or "single"; "L1", "L2", "L3" or "memory" */
    int threads;   /* each ceiling is there for 1, and for all of the CPUs that could be used */
    double value;  /* GFLOP/s or GB/s for those threads together; above 0 */
};

struct ceilings {
    char cpu[128];
    char instructions[32]; /* such as "AVX-512 FMA" */
    int count;
    struct ceiling items[MAX_CEILINGS];
};

/* A failure's sentence, in error_text(), names the file. */
int ceilings_load(struct ceilings *ceilings, const char *path);
int ceilings_parse(struct ceilings *ceilings, const char *text, size_t size);

void ceilings_print(const struct ceilings *ceilings, FILE *stream);

#endif
