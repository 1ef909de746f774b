#include "regions/entries.h"

#include <stdio.h>

#include "regions/paths.h"

/* Less than this may be the noise of the CPU clocks. */
enum { LEAST_UNWATCHED_NS = 200000 };

static const char *const fault_names[REGION_FAULTS] = {
    [FAULT_LEFT_OPEN] = "left_open",         [FAULT_CROSSED] = "crossed",
    [FAULT_INTERRUPTED] = "interrupted",     [FAULT_READS_DROPPED] = "reads_dropped",
    [FAULT_UNMATCHED_END] = "unmatched_end", [FAULT_UNMATCHED_READ] = "unmatched_read",
    [FAULT_BAD_NAME] = "bad_name",           [FAULT_LOST] = "lost",
};

struct writer {
    struct json_output *out;
    const struct region_view *view;
    const struct region_thread *thread;
};

typedef void entry_writer(const struct writer *writer, const struct region_entry *entry);
typedef void value_writer(const struct writer *writer, const struct region_entry *entry, int column);

static long long nanoseconds(const struct writer *writer, long long ticks)
{
    return ticks_times(ticks, writer->view->scale.nsec);
}

static long long since_origin(const struct writer *writer, long long ticks)
{
    return nanoseconds(writer, ticks - writer->view->scale.origin);
}

static void for_each_entry(const struct writer *writer, entry_writer *write)
{
    for (const struct region_entry *kept = writer->thread->record.entries; kept; kept = kept->next) {
        const struct region_entry *entry = region_view_entry(writer->view, writer->thread, kept);

        if (entry)
            write(writer, entry);
    }
}

static void put_table(const struct writer *writer, const char *name, entry_writer *write)
{
    json_open(writer->out, name, '{');
    for_each_entry(writer, write);
    json_close(writer->out);
}

static void put_values(const struct writer *writer, const struct region_entry *entry, value_writer *write)
{
    for (int i = 0; i < writer->view->width; i++)
        if (writer->view->is_counted[i])
            write(writer, entry, i);
}

static void put_row(const struct writer *writer, const struct region_entry *entry, value_writer *write)
{
    json_open_numbered(writer->out, entry->id, true);
    put_values(writer, entry, write);
    json_close(writer->out);
}

/* An entry holds only whole numbers, and a 0 for no count. */
static void put_whole(const struct writer *writer, const char *key, struct reading reading, int number)
{
    long long bits = 0;

    reading_value(reading, number, &bits);
    if (number == PAPI_DATATYPE_FP64)
        json_put_whole(writer->out, key, number_from_double(number_to_double(bits, number), PAPI_DATATYPE_INT64));
    else
        json_put_bits(writer->out, key, "", bits, number);
}

/* `column` is -1 for a clock, of which a tick is `worth` that much. */
static void put_with_reads(const struct writer *writer, const char *key, const struct region_entry *entry, int column,
                           double worth)
{
    int number = column < 0 ? PAPI_DATATYPE_INT64 : writer->view->columns[column].type.number;
    struct reading reading = column < 0 ? (struct reading){.count = ticks_times(entry->ticks, worth)}
                                        : region_view_reading(writer->view, entry, column);
    long long serial = 1;

    if (!entry->reads) {
        put_whole(writer, key, reading, number);
        return;
    }
    json_open(writer->out, key, '{');
    put_whole(writer, "region_value", reading, number);
    for (const struct region_read *read = entry->reads; read; read = read->next) {
        char read_key[32];

        snprintf(read_key, sizeof read_key, "read_%lld", serial++);
        reading = column < 0 ? (struct reading){.count = ticks_times(read->ticks, worth)} : read->values[column];
        if (reading_quality(reading) != QUALITY_NOT_COUNTED)
            put_whole(writer, read_key, reading, number);
    }
    json_close(writer->out);
}

static void put_value(const struct writer *writer, const struct region_entry *entry, int column)
{
    put_with_reads(writer, writer->view->columns[column].key, entry, column, 0);
}

static void put_entry(const struct writer *writer, const struct region_entry *entry)
{
    json_open_numbered(writer->out, entry->id, true);
    json_put_text(writer->out, "name", entry->path->name);
    json_put_whole(writer->out, "parent_region_id", entry->parent_id);
    if (entry->spreads)
        json_put_whole(writer->out, "region_count", entry->calls);
    put_with_reads(writer, "cycles", entry, -1, writer->view->scale.cycles);
    put_with_reads(writer, "real_time_nsec", entry, -1, writer->view->scale.nsec);
    put_values(writer, entry, put_value);
    json_close(writer->out);
}

static void put_share(const struct writer *writer, const struct region_entry *entry, int column)
{
    enum { MILLION = 1000000 };
    double coverage = reading_coverage(region_view_reading(writer->view, entry, column));
    int millionths = (int)(coverage * MILLION);
    char text[16];

    if (coverage == 1)
        return;
    snprintf(text, sizeof text, coverage > 0 ? "0.%06d" : "0", millionths + (millionths == 0));
    json_put_text(writer->out, writer->view->columns[column].key, text);
}

static void put_coverage(const struct writer *writer, const struct region_entry *entry)
{
    put_row(writer, entry, put_share);
}

static void put_reason(const struct writer *writer, const struct region_entry *entry, int column)
{
    struct reading reading = region_view_reading(writer->view, entry, column);

    if (reading_quality(reading) == QUALITY_LOWER_BOUND)
        json_put_text(writer->out, writer->view->columns[column].key,
                      reading.flags & PAPIX_READING_THROTTLED     ? "throttled"
                      : reading.flags & PAPIX_READING_UNFOLLOWED  ? "unfollowed"
                      : reading.flags & PAPIX_READING_WRAPPED     ? "wrapped"
                      : reading.flags & PAPIX_READING_INTERRUPTED ? "interrupted"
                                                                  : "tied");
}

static void put_lower_bounds(const struct writer *writer, const struct region_entry *entry)
{
    put_row(writer, entry, put_reason);
}

static void put_pair(const struct writer *writer, const char *key, long long least, long long greatest, int number)
{
    json_open(writer->out, key, '[');
    json_put_bits(writer->out, NULL, "", least, number);
    json_put_bits(writer->out, NULL, "", greatest, number);
    json_close(writer->out);
}

/* A total's are of the counts as they were read, so they hold only if every call was exact. */
static void put_spread(const struct writer *writer, const struct region_entry *entry, int column)
{
    const struct region_column *event = &writer->view->columns[column];
    const struct region_spread *spread = &entry->spreads[1 + column];

    if (!region_spread_is_empty(spread) &&
        (event->type.kind == PAPIX_KIND_LEVEL ||
         (!event->multiplexed && reading_quality(entry->values[column]) == QUALITY_EXACT)))
        put_pair(writer, event->key, spread->least, spread->greatest, event->type.number);
}

static void put_extremes(const struct writer *writer, const struct region_entry *entry)
{
    const struct region_spread *time = entry->spreads;
    double cycles = writer->view->scale.cycles;

    if (!time)
        return;
    json_open_numbered(writer->out, entry->id, true);
    put_pair(writer, "cycles", ticks_times(time->least, cycles), ticks_times(time->greatest, cycles),
             PAPI_DATATYPE_INT64);
    put_pair(writer, "real_time_nsec", nanoseconds(writer, time->least), nanoseconds(writer, time->greatest),
             PAPI_DATATYPE_INT64);
    put_values(writer, entry, put_spread);
    json_close(writer->out);
}

static void put_mean(const struct writer *writer, const struct region_entry *entry, int column)
{
    const struct region_column *event = &writer->view->columns[column];
    const struct region_spread *spread = &entry->spreads[1 + column];

    if (event->type.kind == PAPIX_KIND_LEVEL && spread->count > 0)
        json_put_real(writer->out, event->key, spread->sum / (double)spread->count);
}

static void put_means(const struct writer *writer, const struct region_entry *entry)
{
    if (entry->spreads)
        put_row(writer, entry, put_mean);
}

static void put_fraction(const struct writer *writer, const struct region_entry *entry, int column)
{
    const struct region_column *event = &writer->view->columns[column];
    long long bits;

    if (event->type.number == PAPI_DATATYPE_FP64 &&
        reading_value(region_view_reading(writer->view, entry, column), event->type.number, &bits))
        json_put_bits(writer->out, event->key, "", bits, event->type.number);
}

static void put_fractions(const struct writer *writer, const struct region_entry *entry)
{
    put_row(writer, entry, put_fraction);
}

static void put_begin(const struct writer *writer, const struct region_entry *entry)
{
    if (entry->calls == 1)
        json_put_numbered(writer->out, entry->id, since_origin(writer, entry->began));
}

static void put_wanted(const struct writer *writer, const struct region_entry *entry)
{
    long long wanted = -1;

    for (int i = 0; i < writer->view->width; i++) {
        struct reading reading = region_view_reading(writer->view, entry, i);

        if (writer->view->columns[i].multiplexed && reading.wanted_ns > wanted)
            wanted = reading.wanted_ns;
    }
    if (wanted > 0)
        json_put_numbered(writer->out, entry->id, wanted);
}

static void put_under(const struct writer *writer, const struct region_entry *entry)
{
    const struct region_path *place =
        entry->path->anchor ? region_path_place(&writer->thread->record, entry->path) : NULL;

    if (place)
        json_put_numbered(writer->out, entry->id, place->first_entry_id);
}

/* The probes saw all other threads, of whose time only a part was that of threads without regions. */
static void put_unwatched(const struct writer *writer, const struct region_entry *entry)
{
    const struct region_view *view = writer->view;
    const struct region_path *path = entry->path;
    double share = (double)view->unwatched_cpu_ns / (double)view->others_cpu_ns;
    double others = (double)path->others_cpu_ns, probed = (double)path->probed_ticks;

    if (path->is_shown_open && path->is_probed) {
        others += (double)(view->others_cpu_ns - path->probe_start);
        probed += (double)(view->now_ticks - path->began);
    }
    if (probed > 0 && others * share >= LEAST_UNWATCHED_NS)
        json_put_numbered(writer->out, entry->id, ticks_times(entry->ticks, others * share / probed));
}

/* A region that mostly sleeps is judged by its own work, and not by its time. */
static void put_own_cpu(const struct writer *writer, const struct region_entry *entry)
{
    const struct region_path *path = entry->path;
    long long probed_ns = ticks_times(path->probed_ticks, writer->view->scale.nsec);

    if (path->others_cpu_ns >= LEAST_UNWATCHED_NS && path->own_cpu_ns < probed_ns / 2)
        json_put_numbered(writer->out, entry->id,
                          ticks_times(entry->ticks, (double)path->own_cpu_ns / (double)path->probed_ticks));
}

static void put_fault(const struct writer *writer, int kind, long long count, const struct region_entry *entry,
                      const char *name)
{
    if (count == 0)
        return;
    json_open_line(writer->out, NULL, '{');
    json_put_text(writer->out, "kind", fault_names[kind]);
    if (entry)
        json_put_whole(writer->out, "region_id", entry->id);
    if (name)
        json_put_text(writer->out, "name", name);
    json_put_whole(writer->out, "count", count);
    json_close(writer->out);
}

static void put_entry_faults(const struct writer *writer, const struct region_entry *entry)
{
    for (int kind = 0; kind < ENTRY_FAULTS; kind++)
        put_fault(writer, kind, entry->faults[kind], entry, NULL);
}

static void put_faults(const struct writer *writer)
{
    const struct region_record *record = &writer->thread->record;

    json_open(writer->out, "faults", '[');
    for_each_entry(writer, put_entry_faults);
    for (const struct region_stray *stray = record->strays; stray; stray = stray->next)
        put_fault(writer, (int)stray->kind, stray->count, NULL, stray->name);
    for (int kind = 0; kind < REGION_FAULTS; kind++)
        put_fault(writer, kind, record->faults[kind], NULL, NULL);
    json_close(writer->out);
}

/* Its length is that between its two ends, with the library's own work, so that the calls nest. */
static void open_traced_call(const struct writer *writer, long long id, long long began, long long ended)
{
    json_open_line(writer->out, NULL, '[');
    json_put_whole(writer->out, NULL, id);
    json_put_whole(writer->out, NULL, since_origin(writer, began));
    json_put_whole(writer->out, NULL, ended > began ? since_origin(writer, ended) - since_origin(writer, began) : 0);
}

static void put_traced_value(const struct writer *writer, int column, long long bits, enum quality quality)
{
    static const char *const marks[] = {[QUALITY_EXACT] = "", [QUALITY_ESTIMATE] = "~", [QUALITY_LOWER_BOUND] = ">"};

    if (!writer->view->is_counted[column])
        return;
    if (quality == QUALITY_NOT_COUNTED)
        json_put_text(writer->out, NULL, "");
    else
        json_put_bits(writer->out, NULL, marks[quality], bits, writer->view->columns[column].type.number);
}

static void put_unfinished_call(const struct writer *writer, const struct region_entry *entry)
{
    const struct region_view *view = writer->view;
    struct unfinished_call call;

    if (entry->id != entry->path->entry->id || !region_view_unfinished(view, writer->thread, entry->path, &call))
        return;
    open_traced_call(writer, entry->id, entry->path->began, call.ended);
    for (int i = 0; i < view->width; i++) {
        long long bits = 0;

        reading_value(call.values[i], view->columns[i].type.number, &bits);
        put_traced_value(writer, i, bits, reading_quality(call.values[i]));
    }
    json_close(writer->out);
}

static void put_trace(const struct writer *writer)
{
    const struct region_record *record = &writer->thread->record;
    int width = writer->view->width;

    json_open(writer->out, "trace", '[');
    for (const struct region_call *call = record->trace; call; call = call->next) {
        open_traced_call(writer, call->entry->id, call->began, call->ended);
        for (int i = 0; i < width; i++)
            put_traced_value(writer, i, call->values[i], ((const unsigned char *)(call->values + width))[i]);
        json_close(writer->out);
    }
    for_each_entry(writer, put_unfinished_call);
    json_close(writer->out);
    if (record->trace_dropped)
        json_put_whole(writer->out, "trace_dropped", record->trace_dropped);
}

static bool has_shared_source(const struct region_view *view)
{
    for (int i = 0; i < view->width; i++)
        if (view->columns[i].type.scope != PAPIX_SCOPE_THREAD)
            return true;
    return view->process->settings->counts_process;
}

void region_write_thread(struct json_output *out, const struct region_view *view, const struct region_thread *thread)
{
    const struct writer writer = {out, view, thread};

    json_put_whole(out, "tid", thread->tid);
    json_open(out, "regions", '{');
    json_keep(out);
    for_each_entry(&writer, put_entry);
    json_close(out);
    put_table(&writer, "coverage", put_coverage);
    put_table(&writer, "lower_bounds", put_lower_bounds);
    put_table(&writer, "extremes", put_extremes);
    put_table(&writer, "means", put_means);
    put_table(&writer, "fractions", put_fractions);
    put_table(&writer, "wanted", put_wanted);
    if (has_shared_source(view))
        put_table(&writer, "begins", put_begin);
    put_table(&writer, "under", put_under);
    if (thread->record.is_main && view->unwatched_cpu_ns > 0 && view->others_cpu_ns > 0) {
        json_open(out, "unwatched", '{');
        json_keep(out);
        for_each_entry(&writer, put_unwatched);
        json_close(out);
        if (view->unwatched_cpu_ns >= view->cpu_ns / 10)
            put_table(&writer, "own_cpu", put_own_cpu);
    }
    put_faults(&writer);
    if (view->process->settings->trace_bytes)
        put_trace(&writer);
}
