/* A profile in memory: what papi_record gathers, and what papi_report loads from one file or many.
 *
 * It is a pool of parts of each kind, and the file has a kind of line for each (see docs/papi-record.md). A part is
 * some whole numbers that identify it, most of them the numbers of other parts, and for three kinds also sums. So
 * whatever occurs twice is held once, and to merge two profiles is to add the parts of one to the other. */
#ifndef UTILS_PROFILE_PROFILE_H
#define UTILS_PROFILE_PROFILE_H

#include <stdbool.h>

#include "utils/profile/pool.h"

/* A part refers only to parts of an earlier kind, or to earlier ones of its own. */
enum kind { TEXT, RUN, EVENT, NOTE, PROGRESS, TOTALS, SOURCE, FUNCTION, PLACE, STACK, REGION, SAMPLES, KINDS };
enum { MAX_KEYS = 8, MAX_SUMS = 4, MAX_STACK_DEPTH = 4096, MAX_TEXT = 1 << 17 };

#define PROFILE_MAGIC "tally-profile\t"
#define PROFILE_VERSION "1"
#define PROFILE_DEFAULT_PATH "papi.prof"

/* Functions and regions that stand for what is not known. */
#define CUT_STACK "[stack cut]"
#define UNKNOWN_REGION "[unknown region]"

struct recording {
    uint32_t command, host, started, job, rate; /* texts */
    uint32_t rank, ranks, stack_bytes;
};

struct sampled_event {
    uint32_t name, unit;
};

struct recording_progress {
    uint32_t run, unused;
    double elapsed_ns, lost;
};

struct event_totals {
    uint32_t event, unused;
    double count, throttles, wanted_ns, running_ns;
};

struct source {
    uint32_t path, hash; /* of its bytes; 0 if they could not be read */
};

struct function {
    uint32_t name, object, file; /* texts; the file tells static functions of one name apart */
};

struct place {
    uint32_t function, source, line, is_inlined;
};

/* A stack is its caller's stack and a place; a region is its parent and a name. */
struct stack {
    uint32_t caller, place;
};

struct region {
    uint32_t parent, name;
};

/* A sample weighs as many events as it stands for. The squares of the weights give the error. */
struct tally {
    double samples, weight, squares;
};

struct samples {
    uint32_t event, region, stack, unused;
    struct tally tally;
};

/* For the writer and the reader. */
struct layout {
    const char *word;
    int keys, sums;
    enum kind refers_to[MAX_KEYS]; /* KINDS for a plain number */
};
extern const struct layout layouts[KINDS];

struct profile {
    struct pool parts[KINDS];
};

void profile_init(struct profile *profile);
void profile_free(struct profile *profile);

/* Each gives the part's number. The empty text, like NULL, is number 0. */
uint32_t profile_add_part(struct profile *profile, enum kind kind, const void *key);
uint32_t profile_add_text(struct profile *profile, const char *text);
void profile_add_note(struct profile *profile, const char *sentence);

static inline void *profile_part(const struct profile *profile, enum kind kind, uint32_t number)
{
    return pool_member(&profile->parts[kind], number);
}

static inline uint32_t profile_count(const struct profile *profile, enum kind kind)
{
    return profile->parts[kind].count;
}

const char *profile_text(const struct profile *profile, uint32_t number);
double *profile_sums(const struct profile *profile, enum kind kind, uint32_t number);

static inline void tally_add(struct tally *sum, const struct tally *more)
{
    sum->samples += more->samples;
    sum->weight += more->weight;
    sum->squares += more->squares;
}

/* The bytes of a regular file of up to 16 MiB, with a NUL after them, to be freed; or NULL. The hash is never 0. */
char *source_read(const char *path, size_t *size, uint32_t *hash);

#endif
