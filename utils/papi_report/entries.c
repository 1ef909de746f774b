#include "utils/papi_report/entries.h"

#include <stdlib.h>
#include <string.h>

/* The tables beside the entries. The first have a number for each entry; the others one for each event of it. */
enum table { COVERAGE = EXTRAS, LOWER_BOUNDS, MEANS, FRACTIONS, TABLES };
static const char *const table_names[TABLES] = {"begins",   "wanted",       "under", "unwatched", "own_cpu",
                                                "coverage", "lower_bounds", "means", "fractions"};

/* A cell of such a table. It waits until the thread's end, since tables may come before the entries. */
struct remark {
    long long id;
    union {
        long long whole;
        double real;
    };
    uint32_t table, column;
};

struct reader {
    struct thread *thread;
    struct report *report;
    struct walk *walk;
    struct entries entries;
    struct remark *remarks;
    size_t remark_count;
    json_t *faults;
    long long *traced_entries; /* for each call of the trace */
    size_t last_column;
};

int by_entry_number(const void *left, const void *right)
{
    long long a = *(const long long *)left, b = *(const long long *)right;

    return (a > b) - (a < b);
}

const struct entry *find_entry(const struct entries *entries, long long id)
{
    if (id >= 0 && (unsigned long long)id < entries->count && entries->entries[id].id == id)
        return &entries->entries[id];
    return entries->count ? bsearch(&id, entries->entries, entries->count, sizeof(struct entry), by_entry_number)
                          : NULL;
}

/* 0 if there is no such event. Events mostly come in the order of their definitions, which spares the hashing. */
static size_t column_named(struct reader *reader, const char *name)
{
    const struct report *report = reader->report;
    size_t next = reader->last_column + 1 < report->column_count ? reader->last_column + 1 : FIRST_EVENT_COLUMN;
    bool is_next = next < report->column_count && report->columns[next].role != ROLE_MEAN &&
                   strcmp(report->columns[next].name, name) == 0;
    size_t column = is_next ? next : index_at(report->column_indexes, name);

    if (column)
        reader->last_column = column;
    return column;
}

static const char *shared_name(json_t *names, const char *name)
{
    if (!json_object_get(names, name))
        json_object_set_new(names, name, json_string(name));
    return text_at(names, name);
}

/* False if it is no whole number. One that version 1 marks as not counted is NAN. */
static bool read_number(struct walk *walk, long double *number)
{
    bool found = false, counted = true;
    struct walk_level parts;

    if (!walk_enter(walk, '{', &parts))
        return parse_whole(walk_scalar(walk), number);
    while (walk_next(walk, &parts)) {
        counted &= strcmp(walk->text, "counted") != 0;
        if (strcmp(walk->text, "region_value") == 0)
            found = parse_whole(walk_scalar(walk), number);
        else
            walk_skip(walk);
    }
    if (!counted)
        *number = NAN;
    return found || !counted;
}

static void read_event(struct reader *reader, const struct entry *entry)
{
    size_t column = column_named(reader, reader->walk->text);
    long double number = NAN;

    if (!column)
        walk_fail(reader->walk, "the event %.100s is not in event_definitions", reader->walk->text);
    else if (!read_number(reader->walk, &number))
        walk_fail(reader->walk, "the value of %.100s is not a whole number", reader->report->columns[column].name);
    else
        *entry_value(&reader->entries, reader->report, entry, column) = pack_value(exact_value(number));
}

static bool read_entry(struct reader *reader, struct entry *entry)
{
    struct walk *walk = reader->walk;
    bool has_parent = false;
    long double nsec = NAN;
    struct walk_level keys;

    if (!walk_enter(walk, '{', &keys))
        return walk_fail(walk, "it is not an object");
    while (walk_next(walk, &keys)) {
        const char *key = walk->text;

        if (strcmp(key, "name") == 0) {
            entry->name = walk_scalar(walk) ? shared_name(reader->report->names, walk->text) : NULL;
        } else if (strcmp(key, "parent_region_id") == 0) {
            has_parent = parse_integer(walk_scalar(walk), &entry->parent);
        } else if (strcmp(key, "cycles") == 0) {
            walk_skip(walk);
        } else if (strcmp(key, "real_time_nsec") == 0) {
            nsec = read_number(walk, &nsec) ? nsec : NAN;
        } else if (strcmp(key, "region_count") != 0) {
            read_event(reader, entry);
        } else if (!parse_integer(walk_scalar(walk), &entry->calls) || entry->calls < 0) {
            walk_fail(walk, "region_count is not a count");
        }
    }
    if (!entry->name)
        return walk_fail(walk, "it has no name");
    if (!has_parent)
        return walk_fail(walk, "parent_region_id is missing or not a whole number");
    if (!(nsec < 0x1p63L))
        return walk_fail(walk, "real_time_nsec is missing or not a whole number");
    entry->nsec = (long long)nsec;
    return !walk_failed(walk);
}

static void read_entries(struct reader *reader, struct walk_level *level, unsigned long long *values)
{
    struct entries *all = &reader->entries;
    size_t width = reader->report->column_count - FIRST_EVENT_COLUMN;
    const struct packed_value none = pack_value(NO_VALUE);
    struct walk *walk = reader->walk;

    while (walk_next(walk, level)) {
        struct entry *entry;

        all->entries = with_room(all->entries, all->count, sizeof *all->entries);
        all->values = with_room(all->values, all->count, (width ? width : 1) * sizeof *all->values);
        for (size_t i = 0; i < width; i++)
            all->values[all->count * width + i] = none;
        entry = &all->entries[all->count];
        *entry = (struct entry){.calls = 1, .row = (uint32_t)all->count++};
        if ((*values += json_object_size(reader->report->column_indexes)) > MAX_VALUES)
            walk_fail(walk, "it has more than %d values; lower PAPI_HL_CALLS", MAX_VALUES);
        else if (!parse_integer(walk->text, &entry->id) || entry->id < 0)
            walk_fail(walk, "the key of the entry \"%.20s\" is not a whole number", walk->text);
        else if (!read_entry(reader, entry))
            walk_locate(walk, "entry", entry->id);
    }
}

static void add_remark(struct reader *reader, struct remark remark)
{
    reader->remarks = with_room(reader->remarks, reader->remark_count, sizeof remark);
    reader->remarks[reader->remark_count++] = remark;
}

static void read_event_remarks(struct reader *reader, struct remark remark)
{
    struct walk *walk = reader->walk;
    struct walk_level events;

    if (!walk_enter(walk, '{', &events))
        walk_fail(walk, "its \"%s\" is not an object", table_names[remark.table]);
    while (walk_next(walk, &events)) {
        bool is_number;

        remark.column = (uint32_t)column_named(reader, walk->text);
        is_number = parse_real(walk_scalar(walk), &remark.real);
        if (!remark.column) /* one that was counted nowhere */
            continue;
        if (remark.table == COVERAGE && !(is_number && remark.real >= 0 && remark.real <= 1))
            walk_fail(walk, "the coverage of %.100s is not a number from 0 to 1",
                      reader->report->columns[remark.column].name);
        else if (remark.table != LOWER_BOUNDS && !is_number)
            walk_fail(walk, "its \"%s\" holds something other than a number", table_names[remark.table]);
        add_remark(reader, remark);
    }
}

static void read_table(struct reader *reader, uint32_t table)
{
    struct walk *walk = reader->walk;
    struct remark remark = {.table = table};
    struct walk_level rows;

    reader->report->marks_entries |= table == EXTRA_UNWATCHED;
    if (!walk_enter(walk, '{', &rows))
        walk_fail(walk, "\"%s\" is not an object", table_names[table]);
    while (walk_next(walk, &rows)) {
        if (!parse_integer(walk->text, &remark.id))
            walk_fail(walk, "\"%s\" has a key that is no entry's number", table_names[table]);
        else if (table >= EXTRAS)
            read_event_remarks(reader, remark);
        else if (parse_integer(walk_scalar(walk), &remark.whole))
            add_remark(reader, remark);
        else
            walk_fail(walk, "\"%s\" holds something other than a whole number", table_names[table]);
    }
}

static void set_extra(struct entries *entries, const struct entry *entry, const struct remark *remark)
{
    long long **extra = &entries->extras[remark->table];

    if (!*extra) {
        *extra = array_of(entries->count, sizeof **extra);
        for (size_t row = 0; row < entries->count; row++)
            (*extra)[row] = NO_EXTRA;
    }
    (*extra)[entry->row] = remark->whole;
}

static void apply_remark(struct reader *reader, const struct entry *entry, const struct remark *remark)
{
    struct packed_value *packed = entry_value(&reader->entries, reader->report, entry, remark->column);
    struct value value = unpack_value(*packed);

    if (remark->table == COVERAGE && remark->real < 1)
        value = value_at_best(value, remark->real > 0 ? QUALITY_ESTIMATE : QUALITY_NOT_COUNTED, remark->real);
    else if (remark->table == LOWER_BOUNDS)
        value = value_at_best(value, QUALITY_LOWER_BOUND, 1);
    else if (remark->table == FRACTIONS && is_counted(value))
        value.number = remark->real;
    else if (remark->table == MEANS && reader->report->columns[remark->column].role == ROLE_LEVEL)
        packed[1] = pack_value(exact_value(remark->real));
    *packed = pack_value(value);
}

static void apply_remarks(struct reader *reader)
{
    for (size_t i = 0; i < reader->remark_count; i++) {
        const struct remark *remark = &reader->remarks[i];
        const struct entry *entry = find_entry(&reader->entries, remark->id);

        if (entry && remark->table < EXTRAS)
            set_extra(&reader->entries, entry, remark);
        else if (entry)
            apply_remark(reader, entry, remark);
    }
}

static struct value traced_value(const char *text)
{
    enum quality quality = *text == '~' ? QUALITY_ESTIMATE : *text == '>' ? QUALITY_LOWER_BOUND : QUALITY_EXACT;
    long double whole;
    double real;

    text += quality != QUALITY_EXACT;
    if (!parse_whole(text, &whole))
        whole = parse_real(text, &real) ? real : NAN;
    return value_at_best(exact_value(whole), quality, 1);
}

static void read_traced_call(struct reader *reader)
{
    struct thread *thread = reader->thread;
    struct packed_value values[MAX_EVENTS];
    struct walk *walk = reader->walk;
    struct walk_level row;
    long long numbers[3] = {0};
    size_t width = 0;
    bool good = walk_enter(walk, '[', &row);

    for (size_t i = 0; good && i < 3; i++)
        good = walk_next(walk, &row) && parse_integer(walk_scalar(walk), &numbers[i]);
    while (good && walk_next(walk, &row))
        if ((good = width < MAX_EVENTS && walk_scalar(walk)))
            values[width++] = pack_value(traced_value(walk->text));
    if (!good || (thread->trace.count > 0 && width != thread->trace_width)) {
        walk_fail(walk, "call %zu of its trace is not like [ENTRY, BEGIN, NSEC, VALUE...]", thread->trace.count);
        return;
    }
    thread->trace_width = width;
    reader->traced_entries = with_room(reader->traced_entries, thread->trace.count, sizeof(long long));
    reader->traced_entries[thread->trace.count] = numbers[0];
    memcpy(add_call(&thread->trace, (struct call){numbers[1], numbers[2], 0}, width), values, width * sizeof *values);
}

static void link_trace(struct reader *reader)
{
    for (size_t i = 0; reader->traced_entries && i < reader->thread->trace.count; i++) {
        const struct entry *entry = find_entry(&reader->entries, reader->traced_entries[i]);

        if (entry)
            reader->thread->trace.calls[i].node = entry->node;
        else
            walk_fail(reader->walk, "call %zu of its trace is of no entry", i);
    }
}

static void link_faults(struct reader *reader)
{
    struct thread *thread = reader->thread;

    thread->faults = array_of(json_array_size(reader->faults), sizeof *thread->faults);
    for (size_t i = 0; i < json_array_size(reader->faults); i++) {
        const json_t *fault = json_array_get(reader->faults, i), *name = json_object_get(fault, "name");
        long double count = json_object_get(fault, "count") ? number_in(json_object_get(fault, "count")) : 1;
        long double id = json_object_get(fault, "region_id") ? number_in(json_object_get(fault, "region_id")) : -1;
        const struct entry *entry;

        if (!text_at(fault, "kind")[0] || !(count >= 0 && count < 0x1p63L && fabsl(id) < 0x1p63L)) {
            walk_fail(reader->walk, "fault %zu has no kind, or a bad count or region_id", i);
            return;
        }
        entry = find_entry(&reader->entries, (long long)id);
        thread->faults[thread->fault_count++] = (struct fault){
            text_copy(text_at(fault, "kind")), json_is_string(name) ? text_copy(json_string_value(name)) : NULL,
            entry ? entry->node : NO_NODE, (long long)count};
    }
}

/* Any but "regions". */
static void read_member(struct reader *reader, bool wants_trace)
{
    struct thread *thread = reader->thread;
    struct walk *walk = reader->walk;
    const char *key = walk->text;
    struct walk_level calls;
    uint32_t table = 0;

    while (table < TABLES && strcmp(key, table_names[table]) != 0)
        table++;
    if (table < TABLES) {
        read_table(reader, table);
    } else if (strcmp(key, "faults") == 0 && !reader->faults) {
        reader->faults = walk_value(walk);
    } else if (strcmp(key, "tid") == 0) {
        parse_integer(walk_scalar(walk), &thread->tid);
    } else if (strcmp(key, "trace_dropped") == 0) {
        parse_integer(walk_scalar(walk), &thread->calls_not_traced);
    } else if (strcmp(key, "label") == 0 && !thread->label) {
        thread->label = walk_scalar(walk) ? text_copy(walk->text) : NULL;
    } else if (strcmp(key, "trace") == 0 && wants_trace && walk_enter(walk, '[', &calls)) {
        while (walk_next(walk, &calls))
            read_traced_call(reader);
    } else {
        walk_skip(walk);
    }
}

static void sort_entries(struct entries *entries, struct walk *walk)
{
    for (size_t i = 1; i < entries->count; i++) {
        if (entries->entries[i - 1].id > entries->entries[i].id) {
            qsort(entries->entries, entries->count, sizeof *entries->entries, by_entry_number);
            break;
        }
    }
    for (size_t i = 1; i < entries->count; i++)
        if (entries->entries[i - 1].id == entries->entries[i].id)
            walk_fail(walk, "it has entry %lld twice", entries->entries[i].id);
}

bool thread_read(struct thread *thread, struct report *report, struct walk *walk, struct read_options *options,
                 unsigned long long *values)
{
    struct reader reader = {.thread = thread, .report = report, .walk = walk, .last_column = TIME_COLUMN + 1};
    struct walk_level keys, regions;
    bool is_object = walk_enter(walk, '{', &keys), has_regions = false;

    while (is_object && walk_next(walk, &keys)) {
        if (strcmp(walk->text, "regions") == 0 && walk_enter(walk, '{', &regions)) {
            has_regions = true;
            read_entries(&reader, &regions, values);
        } else {
            read_member(&reader, options->trace);
        }
    }
    if (!has_regions)
        walk_fail(walk, "it has no regions");
    sort_entries(&reader.entries, walk);
    if (!walk_failed(walk)) {
        apply_remarks(&reader);
        sum_entries(thread, &reader.entries, report, walk, options);
        link_faults(&reader);
        link_trace(&reader);
    }
    for (size_t i = 0; i < EXTRAS; i++)
        free(reader.entries.extras[i]);
    free(reader.entries.entries);
    free(reader.entries.values);
    free(reader.remarks);
    free(reader.traced_entries);
    json_decref(reader.faults);
    return !walk_failed(walk);
}

void thread_free(struct thread *thread)
{
    for (size_t i = 0; i < thread->node_count; i++)
        calls_free(thread->nodes[i].timed);
    for (size_t i = 0; i < thread->fault_count; i++) {
        free(thread->faults[i].kind);
        free(thread->faults[i].name);
    }
    free(thread->nodes);
    free(thread->values);
    free(thread->faults);
    free(thread->label);
    free(thread->trace.calls);
    free(thread->trace.values);
    *thread = (struct thread){0};
}
