#include "components/sde/tracks.h"

#include <sys/mman.h>

#include "os/error.h"
#include "sde_lib.h"
#include "values/reading.h"

struct track {
    uint64_t sample; /* the last that read it */
    uint64_t time;   /* libsde's, before its facts were last asked for */
    struct sde_facts facts;
    struct sde_value value;
    long long raw, baseline;
    long long carried; /* from before it was registered again */
};

static int number_of(bool is_floating)
{
    return is_floating ? PAPI_DATATYPE_FP64 : PAPI_DATATYPE_INT64;
}

static long long converted(struct sde_value value, bool to_floating)
{
    if (value.is_floating == to_floating)
        return value.count;
    return number_from_double(number_to_double(value.count, number_of(value.is_floating)), number_of(to_floating));
}

static struct sde_value type_from(struct sde_facts facts)
{
    return (struct sde_value){.presence = facts.shape == SDE_ABSENT ? AWAITED : PRESENT,
                              .is_floating = facts.is_floating,
                              .is_level = facts.shape == SDE_GROUP ? facts.operation != PAPI_SDE_SUM : facts.is_instant,
                              .is_collection = facts.shape == SDE_COLLECTION};
}

static struct sde_value type_at_depth(const struct sde_tool_table *table, int id, int depth)
{
    struct sde_facts facts = table->facts(id);
    struct sde_value whole = type_from(facts);
    const void *position = NULL;

    for (int member;
         facts.shape == SDE_GROUP && depth < SDE_MAX_NESTING && (member = table->member(id, &position)) >= 0;) {
        struct sde_value part = type_at_depth(table, member, depth + 1);

        whole.is_floating |= part.is_floating;
        whole.is_level |= part.is_level && !part.is_collection;
    }
    return whole;
}

struct sde_value sde_type_of(const struct sde_tool_table *table, int id)
{
    return id < 0 ? (struct sde_value){.presence = AWAITED} : type_at_depth(table, id, 0);
}

/* Not malloc, which a signal handler may not call. Pages of ids that the set never meets take no memory. */
static int make_room(struct tracks *tracks, int id)
{
    size_t room = 2 * (size_t)id + 32;

    if ((size_t)id < tracks->room)
        return PAPI_OK;
    void *larger =
        tracks->room
            ? mremap(tracks->by_id, tracks->room * sizeof(struct track), room * sizeof(struct track), MREMAP_MAYMOVE)
            : mmap(NULL, room * sizeof(struct track), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (larger == MAP_FAILED)
        return fail_no_memory();
    tracks->by_id = larger;
    tracks->room = room;
    return PAPI_OK;
}

void tracks_free(struct tracks *tracks)
{
    if (tracks->room)
        munmap(tracks->by_id, tracks->room * sizeof(struct track));
}

void tracks_next_sample(struct tracks *tracks, bool is_baseline)
{
    tracks->sample++;
    if (is_baseline)
        tracks_took(tracks);
}

void tracks_took(struct tracks *tracks)
{
    tracks->baseline_sample = tracks->sample;
    tracks->baseline_time = tracks->table->time();
}

static bool is_first_sight(const struct tracks *tracks, const struct track *track)
{
    return track->sample < tracks->baseline_sample || track->value.presence == AWAITED;
}

/* A total keeps what it had counted. */
static void note_absence(const struct tracks *tracks, struct track *track, struct sde_facts facts)
{
    if (is_first_sight(tracks, track))
        track->value = (struct sde_value){.presence = facts.changed > tracks->baseline_time ? GONE : AWAITED};
    else
        track->value.presence = GONE;
    track->value.is_too_low = track->value.presence == GONE;
}

static inline void note_raw(struct track *track, long long raw)
{
    uint64_t whole = (uint64_t)raw - (uint64_t)track->baseline + (uint64_t)track->carried;

    track->raw = raw;
    if (track->value.is_level)
        track->value.count = raw;
    else if (!track->value.is_floating)
        track->value.count = (long long)whole;
    else
        track->value.count =
            number_sum(track->carried, number_difference(raw, track->baseline, PAPI_DATATYPE_FP64), PAPI_DATATYPE_FP64);
}

/* A counter that is registered while the set runs counts from 0. One that only joins a group then has no baseline. */
static void note_number(const struct tracks *tracks, struct track *track, struct sde_facts facts, long long raw)
{
    struct sde_value value = type_from(facts);
    bool is_baseline = tracks->sample == tracks->baseline_sample, is_new = facts.changed > tracks->baseline_time;

    if (is_first_sight(tracks, track)) {
        track->carried = 0;
        track->baseline = facts.shape == SDE_OPAQUE || (is_new && !is_baseline) ? 0 : raw;
        value.is_too_low = !is_baseline && !is_new;
    } else if (facts.changed != track->facts.changed) {
        track->carried = track->value.is_level ? 0 : converted(track->value, value.is_floating);
        track->baseline = 0;
        value.is_too_low = true;
    } else {
        value.is_too_low = track->value.is_too_low || facts.restarts != track->facts.restarts;
    }
    value.is_too_low &= !value.is_level;
    track->value = value;
    note_raw(track, raw);
}

static void combine(struct sde_value *whole, struct sde_value part, int operation, bool is_first)
{
    bool is_floating = whole->is_floating || part.is_floating;
    long long one = converted(*whole, is_floating), other = converted(part, is_floating);
    bool is_less = is_floating ? number_to_double(other, PAPI_DATATYPE_FP64) < number_to_double(one, PAPI_DATATYPE_FP64)
                               : other < one;

    whole->is_floating = is_floating;
    whole->is_level |= part.is_level;
    whole->count = operation == PAPI_SDE_SUM                            ? number_sum(one, other, number_of(is_floating))
                   : is_first || is_less == (operation == PAPI_SDE_MIN) ? other
                                                                        : one;
}

static int value_at_depth(struct tracks *tracks, int id, int depth, struct sde_value *value);

static int value_of_group(struct tracks *tracks, int id, struct sde_facts facts, int depth, struct sde_value *whole)
{
    const void *position = NULL;
    bool is_first = true, has_lost_one = false;

    if (depth == SDE_MAX_NESTING)
        return fail(PAPI_EINVAL, "sde:::%s lies in groups that are nested over %d deep; flatten them",
                    tracks->table->name(id), SDE_MAX_NESTING);
    *whole = type_from(facts);
    for (int member; (member = tracks->table->member(id, &position)) >= 0;) {
        struct sde_value part;
        int status = value_at_depth(tracks, member, depth + 1, &part);

        if (status != PAPI_OK)
            return status;
        has_lost_one |= part.presence == GONE;
        if (part.is_collection || part.presence == AWAITED || (part.presence == GONE && part.is_level))
            continue;
        combine(whole, part, facts.operation, is_first);
        whole->is_too_low |= part.is_too_low;
        is_first = false;
    }
    if (is_first)
        whole->presence = has_lost_one ? GONE : AWAITED;
    return PAPI_OK;
}

static int sample_counter(struct tracks *tracks, int id, int depth)
{
    const struct sde_tool_table *table = tracks->table;
    bool is_baseline = tracks->sample == tracks->baseline_sample;
    uint64_t time = table->time();
    long long raw = 0;

    if (is_baseline && table->facts(id).shape != SDE_ABSENT)
        table->restart(id);
    struct sde_facts facts = table->facts(id);
    struct sde_value value = type_from(facts);
    int status = facts.shape == SDE_GROUP ? value_of_group(tracks, id, facts, depth, &value) : PAPI_OK;
    if (status != PAPI_OK)
        return status;

    /* Only now: a member may have moved the tracks. */
    struct track *track = &tracks->by_id[id];
    bool must_read = facts.shape == SDE_NUMBER || (facts.shape == SDE_OPAQUE && !is_baseline);
    if (facts.shape == SDE_ABSENT || (must_read && table->read(id, &raw) != PAPI_OK))
        note_absence(tracks, track, facts);
    else if (facts.shape == SDE_NUMBER || facts.shape == SDE_OPAQUE)
        note_number(tracks, track, facts, raw);
    else
        track->value = value;
    if (track->value.presence == PRESENT)
        track->facts = facts;
    track->time = time;
    track->sample = tracks->sample;
    return PAPI_OK;
}

static int value_at_depth(struct tracks *tracks, int id, int depth, struct sde_value *value)
{
    int status = make_room(tracks, id);

    if (status == PAPI_OK && tracks->by_id[id].sample != tracks->sample)
        status = sample_counter(tracks, id, depth);
    if (status == PAPI_OK)
        *value = tracks->by_id[id].value;
    return status;
}

/* The usual read: a plain number, with nothing registered or unregistered since the last one. */
static bool sample_unchanged(struct tracks *tracks, int id, struct track *track)
{
    long long raw;

    if (track->sample == tracks->sample || is_first_sight(tracks, track) || track->value.presence != PRESENT ||
        track->facts.shape != SDE_NUMBER || track->time != tracks->table->time() ||
        tracks->table->read(id, &raw) != PAPI_OK)
        return false;
    note_raw(track, raw);
    track->sample = tracks->sample;
    return true;
}

int tracks_value(struct tracks *tracks, int id, struct sde_value *value)
{
    if ((size_t)id >= tracks->room || !sample_unchanged(tracks, id, &tracks->by_id[id]))
        return value_at_depth(tracks, id, 0, value);
    *value = tracks->by_id[id].value;
    return PAPI_OK;
}

static void take_at_depth(struct tracks *tracks, int id, int depth)
{
    const struct sde_tool_table *table = tracks->table;
    const void *position = NULL;

    if ((size_t)id >= tracks->room || tracks->by_id[id].sample != tracks->sample)
        return;
    struct track *track = &tracks->by_id[id];
    if (track->value.presence != PRESENT) {
        track->value = (struct sde_value){.presence = AWAITED};
        return;
    }
    table->restart(id);
    track->facts.restarts = table->facts(id).restarts;
    track->baseline = track->facts.shape == SDE_OPAQUE ? 0 : track->raw;
    track->carried = track->value.count = 0;
    track->value.is_too_low = false;
    for (int member;
         track->facts.shape == SDE_GROUP && depth < SDE_MAX_NESTING && (member = table->member(id, &position)) >= 0;)
        take_at_depth(tracks, member, depth + 1);
}

void tracks_take(struct tracks *tracks, int id)
{
    take_at_depth(tracks, id, 0);
}

void tracks_rebase(struct tracks *tracks, int id)
{
    if ((size_t)id < tracks->room)
        tracks->table->read(id, &tracks->by_id[id].baseline);
}

long long tracks_baseline(const struct tracks *tracks, int id)
{
    return tracks->by_id[id].value.is_level ? 0 : tracks->by_id[id].baseline;
}
