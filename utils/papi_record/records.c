/* A sample begins with the identifier, ip, pid and tid, and time. Every other record ends with the pid and tid, time
 * and identifier. perf_event_open(2) has the rest. */
#include "utils/papi_record/records.h"

#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"
#include "utils/papi_record/registers.h"

enum { MISC_MMAP_BUILD_ID = 1 << 14 };

struct task_body {
    uint32_t pid, parent, tid, parent_tid;
};

struct mapping_body {
    uint32_t pid, tid;
    uint64_t start, length, offset;
    union {
        struct {
            uint64_t device, inode, generation;
        };
        struct {
            unsigned char build_id_size, unused[3], build_id[MAX_BUILD_ID];
        };
    };
    uint32_t protection, flags;
    char path[];
};

static const uint64_t *body_of(const struct perf_event_header *header)
{
    return (const uint64_t *)(header + 1);
}

static const uint64_t *end_of(const struct perf_event_header *header)
{
    return (const uint64_t *)header + header->size / sizeof(uint64_t);
}

uint64_t record_identifier(const struct perf_event_header *header)
{
    return header->type == PERF_RECORD_SAMPLE ? body_of(header)[0] : end_of(header)[-1];
}

uint64_t record_time(const struct perf_event_header *header)
{
    return header->type == PERF_RECORD_SAMPLE ? body_of(header)[3] : end_of(header)[-2];
}

static struct record *create(enum record_kind kind, const uint64_t *pid_and_tid, size_t size)
{
    struct record *record = allocated(malloc(sizeof *record + size));
    uint32_t ids[2];

    memcpy(ids, pid_and_tid, sizeof ids);
    *record = (struct record){.kind = kind, .pid = ids[0], .tid = ids[1], .size = size};
    return record;
}

static struct record *create_with_text(enum record_kind kind, const uint64_t *pid_and_tid, const char *text)
{
    struct record *record = create(kind, pid_and_tid, strlen(text) + 1);

    memcpy(record->data, text, record->size);
    return record;
}

static struct record *decode_sample(const struct perf_event_header *header, const struct perf_event_attr *attr)
{
    const uint64_t *body = body_of(header), *next = body + 4;
    uint64_t weight = attr->freq ? *next++ : attr->sample_period;
    bool has_registers = (attr->sample_type & PERF_SAMPLE_REGS_USER) && *next++ == PERF_SAMPLE_REGS_ABI_64;
    const uint64_t *stack = next + (has_registers ? REGISTER_COUNT : 0);
    size_t registers_size = (size_t)(stack - next) * sizeof *next, stack_size = 0;

    /* The stack's room comes first, and how much of it is used last. */
    if (has_registers && (attr->sample_type & PERF_SAMPLE_STACK_USER) && *stack)
        stack_size = (size_t)stack[1 + *stack / sizeof *stack];

    struct record *record = create(RECORD_SAMPLE, &body[2], registers_size + stack_size);

    record->sample.ip = body[1];
    record->sample.weight = weight;
    record->sample.is_in_kernel = (header->misc & PERF_RECORD_MISC_CPUMODE_MASK) != PERF_RECORD_MISC_USER;
    record->sample.has_registers = has_registers;
    memcpy(mempcpy(record->data, next, registers_size), stack + 1, stack_size);
    return record;
}

static struct record *decode_mapping(const struct perf_event_header *header)
{
    const struct mapping_body *body = (const void *)body_of(header);
    struct record *record = create_with_text(RECORD_MAPPING, body_of(header), body->path);
    struct file_identity *identity = &record->mapping.identity;

    record->mapping.range = (struct code_range){body->start, body->start + body->length, body->offset};
    if (header->misc & MISC_MMAP_BUILD_ID) {
        *identity = (struct file_identity){.build_id_size = body->build_id_size};
        memcpy(identity->build_id, body->build_id, MAX_BUILD_ID);
    } else {
        *identity = (struct file_identity){.inode = body->inode, .generation = body->generation};
    }
    return record;
}

static struct record *decode_task(const struct perf_event_header *header, enum record_kind kind)
{
    struct record *record = create(kind, body_of(header), 0);
    struct task_body body;

    memcpy(&body, body_of(header), sizeof body);
    record->tid = body.tid;
    record->parent = body.parent;
    return record;
}

static struct record *decode(const struct perf_event_header *header, const struct term *term)
{
    const uint64_t *body = body_of(header);
    struct record *record;

    switch (header->type) {
    case PERF_RECORD_SAMPLE:
        return term ? decode_sample(header, &term->attr) : NULL;
    case PERF_RECORD_MMAP2:
        return decode_mapping(header);
    case PERF_RECORD_COMM:
        return header->misc & PERF_RECORD_MISC_COMM_EXEC ? create_with_text(RECORD_EXEC, body, (const char *)&body[1])
                                                         : NULL;
    case PERF_RECORD_FORK:
        return decode_task(header, RECORD_FORK);
    case PERF_RECORD_EXIT:
        return decode_task(header, RECORD_EXIT);
    case PERF_RECORD_LOST:
        record = create(RECORD_LOST, end_of(header) - 3, 0);
        record->lost = body[1];
        return record;
    case PERF_RECORD_THROTTLE:
        return term ? create(RECORD_THROTTLE, end_of(header) - 3, 0) : NULL;
    default:
        return NULL;
    }
}

struct record *record_decode(const struct perf_event_header *header, const struct term *term)
{
    struct record *record = decode(header, term);

    if (record) {
        record->time = record_time(header);
        record->event = term ? term->event : 0;
    }
    return record;
}
