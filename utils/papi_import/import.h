/* What papi_import has read so far. A reader for each format adds events and metrics as the vendor wrote them; once all
 * files are in, translate.c rewrites each formula in our syntax, and output.c writes the two files. */
#ifndef PAPI_IMPORT_IMPORT_H
#define PAPI_IMPORT_IMPORT_H

#include "utils/common/json.h"

/* Whom a definition is for. Both are "" where the file does not say. */
struct audience {
    const char *cpus; /* as in a CPU line: "GenuineIntel,6,0x8f" */
    const char *kind; /* of a hybrid CPU's cores: "cpu_atom" */
};

struct vendor_event {
    const char *name, *about;
    struct audience audience;
    const char *pmu;     /* NULL for a core on which the code alone is the event, as on Arm */
    const char *terms;   /* "event=0xc4,umask=0x1", or with no PMU "rc4" */
    const char *refusal; /* NULL, or why it cannot be converted */
    bool is_core;
};

enum dialect { DIALECT_PERF, DIALECT_INTEL, DIALECT_ARM, DIALECT_LIKWID };

struct vendor_metric {
    const char *name, *label, *unit, *about; /* only the name must be set */
    struct audience audience;
    enum dialect dialect;
    const char *written;
    const char *factor; /* or NULL */
    json_t
        *aliases;   /* Intel's and LIKWID's: what each name in the formula stands for. Intel's constants begin with # */
    json_t *groups; /* the set of their names */

    const char *formula; /* after translation, this or the refusal is set */
    const char *refusal;
    json_t *uses; /* the lines that define its events, by name */
    bool is_open;
};

struct import {
    struct vendor_event **events;
    struct vendor_metric **metrics;
    int event_count, metric_count;
    bool has_core_events;
    bool is_x86; /* the events of its cores have masks */
    json_t *group_abouts;
    json_t *kernel_entries; /* each [entry, cpus]: they wait, as one may complete another in a later file */
};

extern struct import import;

void import_begin(void);
void import_end(void);

/* Each gives what lasts until import_end. */
char *text(const char *format, ...) PRINTF_LIKE(1, 2);
json_t *held(json_t *value);

/* A field's text, a whole number as text, or "". */
const char *field(const json_t *object, const char *key);

/* With _ for each run of what a name cannot hold. */
const char *name_from(const char *words);

/* A name that is there already with another meaning is added with a refusal. */
void add_event(struct vendor_event event);
struct vendor_metric *add_metric(struct vendor_metric metric);
void join_groups(struct vendor_metric *metric, const char *semicolon_list);

/* In any letter case, and for events with _ for a dot. NULL if there is none that is not refused as a duplicate. */
const struct vendor_event *find_event(const char *name, struct audience audience);
struct vendor_metric *find_metric(const char *name, struct audience audience);

/* Takes any of the formats. A failure leaves its sentence in error_text(). The text is changed. */
int read_contents(char *contents, size_t size, const char *path, struct audience audience);

int read_likwid(const char *contents, const char *path, struct audience audience);
void read_vendor_event(const json_t *entry, struct audience audience);

/* After the last file. */
void finish_reading(void);
void translate_metrics(void);

void write_events(FILE *stream);
void write_metrics(FILE *stream);

#endif
