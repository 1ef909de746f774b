#include "utils/papi_stat/posts.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "os/array.h"
#include "os/error.h"
#include "utils/common/command.h"
#include "utils/papi_stat/notes.h"

/* For /proc and the output, when the counters take all the others. */
enum { SPARE_DESCRIPTORS = 8 };

struct post_counter {
    bool is_counted;
    struct reading last;
};

struct post {
    struct meter meter;
    struct post_order order;
    struct sheet *sheet; /* or NULL */
    struct post_counter *counters;
    bool has_begun;
    char *refusal;
    PAPIX_cause_t cause;
};

/* A core's event that names its CPU goes to that CPU's post. One from outside the cores goes to the post that has no
 * CPU, unless each socket has exactly one of its source. */
static bool takes(const struct meter *meter, const struct plan_counter *counter)
{
    const struct post *post = meter->context;
    enum reach reach = meter->plan->batches[counter->batch].reach;

    if (reach == REACH_CPU && (counter->type.cpu >= 0 || counter->type.scope != PAPIX_SCOPE_SOCKET))
        reach = REACH_WHOLE;
    if (reach == REACH_PLACE && counter->type.cpu >= 0 && meter->place.kind == PLACE_CPU &&
        counter->type.cpu != meter->place.id)
        return false;
    return post->order.takes & 1U << reach;
}

static void left_out(const struct meter *meter, int counter)
{
    struct post *post = meter->context;
    const struct plan_counter *planned = &meter->plan->counters[counter];

    if (post->has_begun || post->refusal)
        return;
    /* An event of one kind of core has nothing to count on another. */
    if (meter->place.kind == PLACE_CPU && planned->type.is_tied && error_cause() == PAPIX_CAUSE_NOT_ON_THIS_CPU) {
        post->counters[counter].is_counted = false;
        return;
    }
    post->cause = error_cause();
    if (asprintf(&post->refusal, "%s", error_text()) < 0)
        die("out of memory");
}

static void free_post(struct post *post)
{
    meter_stop(&post->meter);
    meter_free(&post->meter);
    free(post->counters);
    free(post->refusal);
    free(post);
}

static void start_sparing_descriptors(struct meter *meter)
{
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur > 2 * SPARE_DESCRIPTORS)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_cur - SPARE_DESCRIPTORS, limit.rlim_max});
    meter_start(meter);
    setrlimit(RLIMIT_NOFILE, &limit);
}

int posts_add(struct posts *posts, const struct post_order *order)
{
    const struct measure_plan *plan = &posts->results->selection->plan;
    struct post *post = allocated(malloc(sizeof *post));

    *post = (struct post){.meter = {plan, order->place, posts->results->pass, takes, left_out, .context = post},
                          .order = *order,
                          .counters = allocated(calloc((size_t)plan->counter_count, sizeof *post->counters))};
    if (meter_create(&post->meter) != PAPI_OK)
        die("%s", error_text());
    if (!post->meter.set_count) {
        free_post(post);
        return PAPI_OK;
    }
    for (int counter = 0; counter < plan->counter_count; counter++)
        post->counters[counter].is_counted = meter_has(&post->meter, counter);
    start_sparing_descriptors(&post->meter);
    if (post->refusal) {
        char *refusal = post->refusal;
        PAPIX_cause_t cause = post->cause;

        post->refusal = NULL;
        free_post(post);
        if (cause == PAPIX_CAUSE_NO_DESCRIPTORS) /* the library has seen only the lowered limit */
            error_set_because(cause,
                              "no descriptor is left: the limit is %ld, and each event takes one for each thread or "
                              "CPU; raise it with ulimit -n",
                              sysconf(_SC_OPEN_MAX));
        else
            error_set_because(cause, "%s", refusal);
        free(refusal);
        return PAPI_ESYS;
    }
    posts->items = allocated(array_with_room(posts->items, posts->count, sizeof(struct post *)));
    posts->items[posts->count++] = post;
    return PAPI_OK;
}

void posts_drop_process(struct posts *posts, pid_t process)
{
    int kept = 0;

    for (int i = 0; i < posts->count; i++) {
        if (posts->items[i]->order.process == process)
            free_post(posts->items[i]);
        else
            posts->items[kept++] = posts->items[i];
    }
    posts->count = kept;
}

static void enrol(struct sheet *sheet, const struct post *post, int counter)
{
    struct tally *tally = &sheet->tallies[counter];

    tally->sources++;
    tally->was_watched = true;
    tally->took_turns |= meter_multiplexes(&post->meter, counter);
}

static void take_baseline(struct post *post)
{
    for (int counter = 0; counter < post->meter.plan->counter_count; counter++)
        post->counters[counter].last = reading_from(&post->meter.sample[counter]);
}

void posts_begin(struct posts *posts)
{
    struct results *results = posts->results;

    for (int i = 0; i < posts->count; i++) {
        struct post *post = posts->items[i];

        post->has_begun = true;
        post->sheet = post->order.row.split == SPLIT_NONE ? NULL : results_sheet(results, &post->order.row);
        for (int counter = 0; counter < post->meter.plan->counter_count; counter++) {
            if (post->counters[counter].is_counted)
                enrol(results->sheets[0], post, counter);
            if (post->counters[counter].is_counted && post->sheet)
                enrol(post->sheet, post, counter);
        }
    }
    /* The posts started one after another. A command's has yet to see its exec. */
    for (int i = 0; i < posts->count && posts->target->kind != TARGET_COMMAND; i++) {
        meter_sample(&posts->items[i]->meter);
        take_baseline(posts->items[i]);
    }
}

/* The kernel adds all that a process ever read and wrote to the parent that collects it. */
static void spoil(const struct results *results, int counter)
{
    for (int i = 0; i < results->sheet_count; i++)
        results->sheets[i]->tallies[counter].is_spoilt = true;
    note_about("No count of", results->selection->plan.counters[counter].name,
               "a child ended, and the kernel then adds its whole past to its parent's; use --no-children");
}

static void add_counter(const struct posts *posts, const struct post *post, int counter)
{
    const struct measure_plan *plan = post->meter.plan;
    const struct event_type *type = &plan->counters[counter].type;
    enum reach reach = plan->batches[plan->counters[counter].batch].reach;
    struct reading now = reading_from(&post->meter.sample[counter]);
    struct reading step = meter_between(post->counters[counter].last, now, type);

    if (reach == REACH_PROCESS && type->kind == PAPIX_KIND_TOTAL && post->order.is_descendant &&
        (now.flags & PAPIX_READING_LOST))
        spoil(posts->results, counter);
    /* A command also looks unfollowed until it is under way. If it really is, every later sample says so again. */
    if (posts->target->kind == TARGET_COMMAND)
        posts->results->sheets[0]->tallies[counter].run.flags &= ~(unsigned)PAPIX_READING_UNFOLLOWED;
    if (post->sheet)
        results_add(posts->results, post->sheet, counter, step);
    if (posts->missed_some && reach <= REACH_PROCESS)
        step.flags |= PAPIX_READING_UNFOLLOWED;
    results_add(posts->results, posts->results->sheets[0], counter, step);
}

void posts_read(struct posts *posts)
{
    for (int i = 0; i < posts->count; i++)
        meter_sample(&posts->items[i]->meter);
    for (int i = 0; i < posts->count; i++) {
        struct post *post = posts->items[i];

        for (int counter = 0; counter < post->meter.plan->counter_count; counter++)
            if (post->counters[counter].is_counted)
                add_counter(posts, post, counter);
        meter_recover(&post->meter);
        take_baseline(post);
    }
}

void posts_close(struct posts *posts)
{
    while (posts->count)
        free_post(posts->items[--posts->count]);
    free(posts->items);
    posts->items = NULL;
    posts->missed_some = false;
}
