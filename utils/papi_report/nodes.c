/* Sums a thread's entries by call path. */
#include "utils/papi_report/entries.h"

#include <stdlib.h>
#include <string.h>

/* What a node needs only while its entries are being added. */
struct tally {
    long double unwatched_nsec, own_nsec;
    long long first_entry;
    size_t successor; /* the node of the entry that last followed one of this node */
    int depth;
};

struct summing {
    struct thread *thread;
    struct entries *entries;
    struct report *report;
    struct read_options *options;
    struct tally *tallies; /* for each node */
    struct sum *sums; /* for each node and column. A level's `scaled` is its last value; a mean's weight is its calls */
    size_t last_node;
    json_t *node_indexes;
};

struct packed_value *add_call(struct calls *calls, struct call call, size_t width)
{
    calls->calls = with_room(calls->calls, calls->count, sizeof call);
    calls->values = with_room(calls->values, calls->count, (width ? width : 1) * sizeof *calls->values);
    calls->calls[calls->count] = call;
    return calls->values + width * calls->count++;
}

void calls_free(struct calls *calls)
{
    if (calls) {
        free(calls->calls);
        free(calls->values);
        free(calls);
    }
}

static long long extra_of(const struct entries *entries, const struct entry *entry, enum extra extra,
                          long long otherwise)
{
    long long number = entries->extras[extra] ? entries->extras[extra][entry->row] : NO_EXTRA;

    return number == NO_EXTRA ? otherwise : number;
}

/* Any of thread 0's entries with one call path will do, so workers' calls under different ones share a node. */
static long long entry_above(const struct summing *summing, const struct entry *entry)
{
    const struct report *report = summing->report;
    long long id = summing->thread->number == 0 ? -1 : extra_of(summing->entries, entry, EXTRA_UNDER, -1);
    const struct entry_node *found =
        id >= 0 && report->main_entry_count > 0
            ? bsearch(&id, report->main_entries, report->main_entry_count, sizeof *found, by_entry_number)
            : NULL;

    return found ? found->first_id : id;
}

static struct sum *sums_of(const struct summing *summing, size_t node)
{
    return summing->sums + node * summing->report->column_count;
}

static size_t node_for(struct summing *summing, const struct entry *entry, size_t parent)
{
    struct thread *thread = summing->thread;
    long long under = parent == NO_NODE ? entry_above(summing, entry) : -1;
    size_t index = summing->tallies[summing->last_node].successor;
    size_t row_size = summing->report->column_count * sizeof(struct sum);
    const struct node *guess = index < thread->node_count ? &thread->nodes[index] : NULL;
    char key[64];

    if (guess && guess->name == entry->name && guess->parent == parent && guess->under == under) /* as in a loop */
        return index;
    snprintf(key, sizeof key, "%zx %llx %p", parent + 1, (unsigned long long)under + 1, (const void *)entry->name);
    if ((index = index_at(summing->node_indexes, key)))
        return index - 1;
    index = thread->node_count++;
    set_index(summing->node_indexes, key, index + 1);
    thread->nodes = with_room(thread->nodes, index, sizeof *thread->nodes);
    thread->nodes[index] = (struct node){
        .name = entry->name,
        .parent = parent,
        .under = under,
        .timed = summing->entries->extras[EXTRA_BEGIN] ? array_of(1, sizeof(struct calls)) : NULL,
    };
    summing->tallies = with_room(summing->tallies, index, sizeof *summing->tallies);
    summing->tallies[index] = (struct tally){
        .first_entry = entry->id,
        .depth = parent == NO_NODE ? 0 : summing->tallies[parent].depth + 1,
    };
    summing->sums = with_room(summing->sums, index, row_size);
    memset(sums_of(summing, index), 0, row_size);
    return index;
}

static void add_level(struct sum *sums, const struct packed_value *values, const struct entry *entry)
{
    struct value last = unpack_value(values[0]), mean = unpack_value(values[1]);

    if (is_counted(last))
        sums[0].scaled = 0;
    sum_add(&sums[0], last, (double)entry->nsec);
    if (!is_counted(mean) && entry->calls == 1)
        mean = last;
    last.number = mean.number * (long double)entry->calls; /* NAN, and so no mean, after a folded entry without one */
    sum_add(&sums[1], last, (double)entry->calls);
}

static void keep_times(struct summing *summing, struct node *node, const struct entry *entry)
{
    size_t width = summing->report->column_count;
    long long begin = extra_of(summing->entries, entry, EXTRA_BEGIN, NO_EXTRA);
    struct packed_value *values;

    if (begin == NO_EXTRA || entry->calls != 1 || summing->options->timed_values_left < width) {
        calls_free(node->timed);
        node->timed = NULL;
        return;
    }
    summing->options->timed_values_left -= width;
    values = add_call(node->timed, (struct call){begin, entry->nsec, 0}, width);
    for (size_t column = 0; column < width; column++)
        values[column] = column < FIRST_EVENT_COLUMN ? pack_value(NO_VALUE)
                                                     : *entry_value(summing->entries, summing->report, entry, column);
}

static void add_entry(struct summing *summing, const struct entry *entry)
{
    const struct report *report = summing->report;
    struct node *node = &summing->thread->nodes[entry->node];
    struct tally *tally = &summing->tallies[entry->node];
    struct sum *sums = sums_of(summing, entry->node);
    double wanted = (double)extra_of(summing->entries, entry, EXTRA_WANTED, entry->nsec);

    node->calls += (double)entry->calls;
    tally->unwatched_nsec += (long double)extra_of(summing->entries, entry, EXTRA_UNWATCHED, 0);
    tally->own_nsec += (long double)extra_of(summing->entries, entry, EXTRA_OWN_CPU, entry->nsec);
    sums[TIME_COLUMN].scaled += (long double)entry->nsec;
    sums[EXCLUSIVE_COLUMN].scaled += (long double)entry->nsec;
    if (node->parent != NO_NODE)
        sums_of(summing, node->parent)[EXCLUSIVE_COLUMN].scaled -= (long double)entry->nsec;
    for (size_t column = FIRST_EVENT_COLUMN; column < report->column_count; column++) {
        const struct packed_value *value = entry_value(summing->entries, report, entry, column);

        if (report->columns[column].role == ROLE_TOTAL)
            sum_add(&sums[column], unpack_value(*value), wanted);
        else if (report->columns[column].role == ROLE_LEVEL)
            add_level(&sums[column], value, entry);
    }
    if (node->timed)
        keep_times(summing, node, entry);
}

static struct value column_value(const struct definition *column, const struct sum *sum)
{
    switch (column->role) {
    case ROLE_TOTAL:
        return sum_total(sum, column->gaps, column->floating);
    case ROLE_LEVEL:
        return sum_grade(sum, sum->scaled);
    case ROLE_MEAN:
        return sum_grade(sum, sum->scaled / fmax(sum->counted_time, 1));
    default:
        return exact_value(sum->scaled);
    }
}

static void finish_node(struct node *node, const struct tally *tally, struct sum *sums, const struct report *report)
{
    struct sum *exclusive = &sums[EXCLUSIVE_COLUMN];

    exclusive->scaled = fmaxl(exclusive->scaled, 0); /* crossed regions outlast their parents */
    node->partial = tally->unwatched_nsec > 0 && tally->unwatched_nsec >= REAL_SHARE * tally->own_nsec;
    for (size_t column = 0; column < report->column_count; column++)
        node->values[column] = pack_value(column_value(&report->columns[column], &sums[column]));
}

static void remember_main_entries(const struct summing *summing)
{
    struct report *report = summing->report;
    const struct entries *entries = summing->entries;

    report->main_entries = array_of(entries->count, sizeof *report->main_entries);
    report->main_entry_count = entries->count;
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry *entry = &entries->entries[i];

        report->main_entries[i] =
            (struct entry_node){entry->id, summing->tallies[entry->node].first_entry, entry->node};
    }
}

void sum_entries(struct thread *thread, struct entries *entries, struct report *report, struct walk *walk,
                 struct read_options *options)
{
    struct summing summing = {thread, entries, report,       options, array_of(1, sizeof(struct tally)),
                              NULL,   0,       json_object()};

    for (size_t i = 0; i < entries->count && !walk_failed(walk); i++) {
        struct entry *entry = &entries->entries[i];
        const struct entry *parent = find_entry(entries, entry->parent);

        if (entry->parent != -1 && (!parent || parent >= entry)) {
            walk_fail(walk, "entry %lld: its parent %lld is not an earlier entry", entry->id, entry->parent);
            break;
        }
        entry->node = (uint32_t)node_for(&summing, entry, parent ? parent->node : NO_NODE);
        if (summing.tallies[entry->node].depth >= MAX_DEPTH)
            walk_fail(walk, "regions nest more than %d deep", MAX_DEPTH);
        add_entry(&summing, entry);
        summing.last_node = summing.tallies[summing.last_node].successor = entry->node;
    }
    if (thread->number == 0 && !report->main_entries && !walk_failed(walk))
        remember_main_entries(&summing);
    thread->values = array_of(thread->node_count * report->column_count, sizeof *thread->values);
    for (size_t i = 0; summing.sums && i < thread->node_count; i++) {
        thread->nodes[i].values = thread->values + i * report->column_count;
        finish_node(&thread->nodes[i], &summing.tallies[i], sums_of(&summing, i), report);
    }
    free(summing.tallies);
    free(summing.sums);
    json_decref(summing.node_indexes);
}
