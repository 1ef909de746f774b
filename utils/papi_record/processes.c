#include "utils/papi_record/processes.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"
#include "utils/papi_record/objects.h"
#include "utils/profile/notes.h"

struct mapping {
    struct code_range range;
    uint32_t object;
};

struct process {
    uint32_t pid;
    int threads;
    uint64_t losses_seen;
    char program[16];         /* since its last exec */
    struct mapping *mappings; /* in order, and apart */
    size_t count;
};

static void *processes;
static uint64_t losses;

static int by_pid(const void *first, const void *second)
{
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;

    return (a > b) - (a < b);
}

static struct process *find(uint32_t pid)
{
    struct process **found = tfind(&pid, &processes, by_pid);

    return found ? *found : NULL;
}

struct process *process_numbered(uint32_t pid)
{
    struct process *process = find(pid);

    if (!process) {
        process = allocated(calloc(1, sizeof *process));
        process->pid = pid;
        allocated(tsearch(process, &processes, by_pid));
    }
    return process;
}

/* The kernel reports no unmapping, so a new mapping replaces whatever it overlaps. */
static void add_mapping(struct process *process, struct mapping added)
{
    struct mapping *kept = allocated(calloc(process->count + 2, sizeof *kept));
    size_t count = 0;

    for (size_t i = 0; i < process->count && process->mappings[i].range.start < added.range.start; i++) {
        kept[count] = process->mappings[i];
        if (kept[count].range.end > added.range.start)
            kept[count].range.end = added.range.start;
        count++;
    }
    kept[count++] = added;
    for (size_t i = 0; i < process->count; i++) {
        struct mapping old = process->mappings[i];
        uint64_t covered = old.range.start < added.range.end ? added.range.end - old.range.start : 0;

        if (old.range.end > added.range.end)
            kept[count++] =
                (struct mapping){{old.range.start + covered, old.range.end, old.range.offset + covered}, old.object};
    }
    free(process->mappings);
    process->mappings = kept;
    process->count = count;
}

/* The first thread may have ended, and then shows none. */
static void read_mappings(struct process *process, uint32_t tid)
{
    char *path = formatted("/proc/%" PRIu32 "/maps", tid), *line = NULL;
    FILE *stream = fopen(path, "re");
    size_t size = 0;

    while (stream && getline(&line, &size, stream) > 0) {
        struct code_range range;
        struct file_identity identity = {0};
        char rights[5];
        int name = 0;

        line[strcspn(line, "\n")] = '\0';
        if (sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %" SCNu64 " %n", &range.start, &range.end, rights,
                   &range.offset, &identity.inode, &name) == 5 &&
            strchr(rights, 'x'))
            add_mapping(process, (struct mapping){range, object_open(line + name, &identity, tid)});
    }
    if (stream)
        fclose(stream);
    free(line);
    free(path);
}

void process_adopt_thread(uint32_t pid, uint32_t tid)
{
    struct process *process = process_numbered(pid);

    if (process->threads++ == 0)
        read_mappings(process, tid);
}

static void follow_fork(const struct record *record)
{
    struct process *process = process_numbered(record->pid);
    const struct process *parent = find(record->parent);

    if (record->pid != record->tid) {
        process->threads++;
        return;
    }
    free(process->mappings);
    *process = (struct process){.pid = record->pid, .threads = 1};
    if (parent && parent->count) {
        size_t size = parent->count * sizeof *parent->mappings;

        process->mappings = memcpy(allocated(malloc(size)), parent->mappings, size);
        process->count = parent->count;
    }
}

/* When a process gains privileges in an exec, the kernel reports its exit before it has mapped anything. */
static void follow_exit(const struct record *record, struct profile *profile)
{
    struct process *process = find(record->pid);

    if (!process || --process->threads > 0)
        return;
    if (*process->program && process->count == 0 && !losses)
        profile_note(profile, "%s was not sampled: the kernel hides programs that are set-uid or unreadable.",
                     process->program);
    tdelete(process, &processes, by_pid);
    free(process->mappings);
    free(process);
}

void processes_follow(const struct record *record, struct profile *profile)
{
    const char *text = (const char *)record->data;

    if (record->kind == RECORD_MAPPING) {
        add_mapping(process_numbered(record->pid),
                    (struct mapping){record->mapping.range, object_open(text, &record->mapping.identity, record->pid)});
    } else if (record->kind == RECORD_EXEC) {
        struct process *process = process_numbered(record->pid);

        process->count = 0;
        process->threads = 1;
        snprintf(process->program, sizeof process->program, "%s", text);
    } else if (record->kind == RECORD_FORK) {
        follow_fork(record);
    } else if (record->kind == RECORD_EXIT) {
        follow_exit(record, profile);
    } else if (record->kind == RECORD_LOST) {
        losses++;
    }
}

static int holds_address(const void *address, const void *mapping)
{
    const struct code_range *range = &((const struct mapping *)mapping)->range;

    return (*(const uint64_t *)address >= range->end) - (*(const uint64_t *)address < range->start);
}

static const struct mapping *mapping_at(const struct process *process, uint64_t address)
{
    if (process->count == 0)
        return NULL;
    return bsearch(&address, process->mappings, process->count, sizeof *process->mappings, holds_address);
}

uint64_t process_locate(const struct process *process, uint64_t address)
{
    const struct mapping *mapping = mapping_at(process, address);

    if (!mapping || !mapping->object)
        return address;
    return object_location(mapping->object, address - mapping->range.start + mapping->range.offset);
}

bool process_has_code_at(struct process *process, uint64_t address)
{
    if (!mapping_at(process, address) && process->losses_seen != losses) {
        process->losses_seen = losses;
        read_mappings(process, process->pid);
    }
    return mapping_at(process, address) != NULL;
}
