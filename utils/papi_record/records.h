/* The kernel's records, taken apart. */
#ifndef UTILS_PAPI_RECORD_RECORDS_H
#define UTILS_PAPI_RECORD_RECORDS_H

#include "utils/papi_record/events.h"

enum record_kind { RECORD_SAMPLE, RECORD_MAPPING, RECORD_EXEC, RECORD_FORK, RECORD_EXIT, RECORD_LOST, RECORD_THROTTLE };
enum { MAX_BUILD_ID = 20 };

/* Tells a file from another that has since taken its path. */
struct file_identity {
    uint64_t inode, generation; /* 0 where there is a build id */
    unsigned char build_id[MAX_BUILD_ID];
    uint32_t build_id_size;
};

struct code_range {
    uint64_t start, end, offset;
};

struct record {
    struct record *next;
    enum record_kind kind;
    uint32_t pid, tid, event;
    uint64_t time, order; /* of arrival, among records of one time */
    size_t size;          /* of data */
    union {
        struct {
            uint64_t ip, weight;
            uint32_t region; /* as os/sampler_memory.h numbers them */
            bool is_in_kernel, has_registers;
        } sample;
        struct {
            struct code_range range;
            struct file_identity identity;
        } mapping;
        uint32_t parent;
        uint64_t lost;
    };
    uint64_t data[]; /* a sample's registers and then its stack; a mapping's path; a program's name */
};

/* Which event wrote the record, and when. The header is followed by the body. */
uint64_t record_identifier(const struct perf_event_header *header);
uint64_t record_time(const struct perf_event_header *header);

/* To be freed; NULL for a record of no interest. term is NULL for the tracker's. */
struct record *record_decode(const struct perf_event_header *header, const struct term *term);

#endif
