#include "regions/report.h"

#include <string.h>
#include <unistd.h>

#include "os/clock.h"
#include "os/kernel.h"
#include "os/machine.h"
#include "os/utf8.h"

enum { COMMAND_SIZE = 4096, KEY_SIZE = 32, MILLION = 1000000 };

static const char *const fault_names[REGION_FAULTS] = {
    [FAULT_LEFT_OPEN] = "left_open",         [FAULT_CROSSED] = "crossed",
    [FAULT_INTERRUPTED] = "interrupted",     [FAULT_READS_DROPPED] = "reads_dropped",
    [FAULT_UNMATCHED_END] = "unmatched_end", [FAULT_UNMATCHED_READ] = "unmatched_read",
    [FAULT_BAD_NAME] = "bad_name",           [FAULT_LOST] = "lost",
};

/* Only whole numbers are printed, so the program's locale changes nothing. */
struct writer {
    FILE *stream;
    int depth;
    bool empty;                      /* the innermost object or array */
    bool counted[MAX_REGION_EVENTS]; /* in some entry */
};

static void write_text(struct writer *out, const char *text)
{
    fputc('"', out->stream);
    while (*text) {
        size_t length = utf8_character_length(text);

        /* The other two bytes of U+FFFD are then no character either. */
        if (length == 0 || strncmp(text, UTF8_REPLACEMENT, 3) == 0) {
            fprintf(out->stream, UTF8_REPLACEMENT "%02X", (unsigned char)*text);
            length = 1;
        } else if (*text == '"' || *text == '\\') {
            fprintf(out->stream, "\\%c", *text);
        } else if ((unsigned char)*text < ' ') {
            fprintf(out->stream, "\\u%04x", *text);
        } else {
            fwrite(text, 1, length, out->stream);
        }
        text += length;
    }
    fputc('"', out->stream);
}

/* key is NULL in an array. */
static void begin_member(struct writer *out, const char *key)
{
    fprintf(out->stream, "%s\n%*s", out->empty ? "" : ",", 2 * out->depth, "");
    out->empty = false;
    if (key) {
        write_text(out, key);
        fputc(':', out->stream);
    }
}

static void put_text(struct writer *out, const char *key, const char *text)
{
    begin_member(out, key);
    write_text(out, text);
}

static void put_number(struct writer *out, const char *key, long long number)
{
    begin_member(out, key);
    fprintf(out->stream, "\"%lld\"", number);
}

static void open_member(struct writer *out, const char *key, char bracket)
{
    begin_member(out, key);
    fputc(bracket, out->stream);
    out->depth++;
    out->empty = true;
}

static void open_numbered(struct writer *out, long long number)
{
    char key[KEY_SIZE];

    snprintf(key, sizeof key, "%lld", number);
    open_member(out, key, '{');
}

static void close_member(struct writer *out, char bracket)
{
    out->depth--;
    if (!out->empty)
        fprintf(out->stream, "\n%*s", 2 * out->depth, "");
    fputc(bracket, out->stream);
    out->empty = false;
}

static void put_command(struct writer *out)
{
    char words[COMMAND_SIZE];
    ssize_t size = kernel_read_file("/proc/self/cmdline", words, sizeof words);

    open_member(out, "command", '[');
    for (ssize_t at = 0; at < size; at += (ssize_t)strlen(words + at) + 1)
        put_text(out, NULL, words + at);
    close_member(out, ']');
}

static void put_header(struct writer *out, const struct launch *launch)
{
    char version[KEY_SIZE];
    struct cpu_model cpu;

    snprintf(version, sizeof version, "%d.%d.%d.%d", PAPI_VERSION_MAJOR(PAPI_VERSION), PAPI_VERSION_MINOR(PAPI_VERSION),
             PAPI_VERSION_REVISION(PAPI_VERSION), PAPI_VERSION_INCREMENT(PAPI_VERSION));
    machine_cpu(&cpu);
    put_text(out, "papi_version", version);
    put_text(out, "cpu_info", cpu.name);
    put_number(out, "max_cpu_rate_mhz", machine_max_mhz());
    put_number(out, "min_cpu_rate_mhz", clock_min_mhz());
    put_number(out, "tally_format", 1);
    put_text(out, "run", launch->run); /* folder.c looks for it near the start */
    put_number(out, "rank", launch->rank);
    if (launch->ranks)
        put_number(out, "ranks", launch->ranks);
    put_text(out, "host", launch->host);
    put_number(out, "pid", getpid());
    put_text(out, "started", launch->started);
    put_command(out);
}

static void put_definitions(struct writer *out)
{
    open_member(out, "event_definitions", '{');
    for (int i = 0; i < region_settings.event_count; i++) {
        const struct region_event *event = &region_settings.events[i];

        open_member(out, event->key, '{');
        put_text(out, "component", event->component_name);
        put_text(out, "type", event->instant ? "instant" : "delta");
        if (event->units[0])
            put_text(out, "units", event->units);
        if (event->multiplexed)
            put_text(out, "multiplexed", "yes");
        if (event->failed)
            put_text(out, "error", event->error ? event->error : "out of memory");
        close_member(out, '}');
    }
    close_member(out, '}');
}

static bool has_value(const long long *result, int slot)
{
    return slot < SLOT_EVENTS || region_result_coverage(result, slot - SLOT_EVENTS) > 0;
}

static void put_readings(struct writer *out, const struct region_reading *reading, int slot)
{
    for (long long number = 1; reading; reading = reading->next, number++) {
        char key[KEY_SIZE];

        snprintf(key, sizeof key, "read_%lld", number);
        if (has_value(reading->result, slot))
            put_number(out, key, region_result_value(reading->result, slot));
    }
}

static void put_value(struct writer *out, const char *key, const struct region_entry *entry, int slot)
{
    bool counted = has_value(entry->result, slot);
    long long value = counted ? region_result_value(entry->result, slot) : 0;

    if (counted && !entry->extremes && !entry->readings) {
        put_number(out, key, value);
        return;
    }
    open_member(out, key, '{');
    put_number(out, "region_value", value);
    if (!counted) {
        put_text(out, "counted", "no");
    } else if (entry->extremes) {
        put_number(out, "min", entry->extremes[slot].least);
        put_number(out, "max", entry->extremes[slot].greatest);
    } else {
        put_readings(out, entry->readings, slot);
    }
    close_member(out, '}');
}

static void put_entry(struct writer *out, const struct region_entry *entry)
{
    open_numbered(out, entry->id);
    put_text(out, "name", entry->path->name);
    put_number(out, "parent_region_id", entry->parent_id);
    if (entry->extremes)
        put_number(out, "region_count", entry->calls);
    put_value(out, "cycles", entry, SLOT_CYCLES);
    put_value(out, "real_time_nsec", entry, SLOT_NSEC);
    for (int event = 0; event < region_settings.countable; event++)
        if (out->counted[event])
            put_value(out, region_settings.events[event].key, entry, slot_of(ROW_COUNT, event));
    close_member(out, '}');
}

static void put_coverage(struct writer *out, const struct region_entry *entry)
{
    bool opened = false;

    for (int event = 0; event < region_settings.countable; event++) {
        double coverage = region_result_coverage(entry->result, event);
        int millionths = (int)(coverage * MILLION);

        if (coverage == 1)
            continue;
        if (!opened)
            open_numbered(out, entry->id);
        opened = true;
        begin_member(out, region_settings.events[event].key);
        fprintf(out->stream, "\"0.%06d\"", millionths + (millionths == 0 && coverage > 0));
    }
    if (opened)
        close_member(out, '}');
}

static void put_fault(struct writer *out, int kind, long long count, const struct region_entry *entry, const char *name)
{
    if (count == 0)
        return;
    open_member(out, NULL, '{');
    put_text(out, "kind", fault_names[kind]);
    if (entry)
        put_number(out, "region_id", entry->id);
    if (name)
        put_text(out, "name", name);
    put_number(out, "count", count);
    close_member(out, '}');
}

static void put_faults(struct writer *out, const struct region_record *record)
{
    open_member(out, "faults", '[');
    for (const struct region_entry *entry = record->entries; entry; entry = entry->next)
        for (int kind = 0; kind < ENTRY_FAULTS; kind++)
            put_fault(out, kind, entry->faults[kind], entry, NULL);
    for (const struct region_stray *stray = record->strays; stray; stray = stray->next)
        put_fault(out, (int)stray->kind, stray->count, NULL, stray->name);
    for (int kind = 0; kind < REGION_FAULTS; kind++)
        put_fault(out, kind, record->faults[kind], NULL, NULL);
    close_member(out, ']');
}

static void put_thread(struct writer *out, const struct region_thread *thread, long long number)
{
    open_numbered(out, number);
    put_number(out, "tid", thread->tid);
    open_member(out, "regions", '{');
    for (const struct region_entry *entry = thread->record.entries; entry; entry = entry->next)
        if (entry->calls > 0) /* else a signal handler called exit in the middle of its begin */
            put_entry(out, entry);
    close_member(out, '}');
    open_member(out, "coverage", '{');
    for (const struct region_entry *entry = thread->record.entries; entry; entry = entry->next)
        put_coverage(out, entry);
    close_member(out, '}');
    put_faults(out, &thread->record);
    close_member(out, '}');
}

void region_report_write(FILE *stream, const struct region_thread *threads, const struct launch *launch)
{
    struct writer out = {.stream = stream, .depth = 1, .empty = true};
    long long number = 0;

    for (const struct region_thread *thread = threads; thread; thread = thread->next)
        for (const struct region_entry *entry = thread->record.entries; entry; entry = entry->next)
            for (int event = 0; event < region_settings.countable; event++)
                out.counted[event] |= region_result_coverage(entry->result, event) > 0;
    fputc('{', stream);
    put_header(&out, launch);
    put_definitions(&out);
    open_member(&out, "threads", '{');
    for (const struct region_thread *thread = threads; thread; thread = thread->next)
        put_thread(&out, thread, number++);
    close_member(&out, '}');
    close_member(&out, '}');
    fputc('\n', stream);
}
