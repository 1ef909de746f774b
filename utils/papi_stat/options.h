/* The command line. */
#ifndef UTILS_PAPI_STAT_OPTIONS_H
#define UTILS_PAPI_STAT_OPTIONS_H

#include "utils/papi_stat/report.h"

struct options {
    struct wishes wishes;
    struct target target;
    enum split split;
    enum format format;
    const char *output, *keep;
    int repeats, interval_ms;
    bool passes, regions;
};

/* Exits after --help, and if the flags are wrong, contradict each other or name no target that exists. */
struct options *options_parse(int argc, char **argv);

#endif
