/* Gives each process of a running family a post, so that each is counted exactly once.
 *
 * A post is inherited by the children that its process starts from then on, and those must get none of their own.
 * Nothing tells whether a child has inherited one. But ids are given out in order, after the counters are copied: a
 * child whose id was given before the post opened has not, and one that was begun after it opened has. For a child in
 * between we wait a moment, as most are short-lived; if it stays, its parent's post is closed, which takes it from
 * the children too, and they all get theirs in the next round. */
#include "utils/papi_stat/attach.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/array.h"
#include "os/error.h"
#include "utils/common/command.h"
#include "utils/papi_stat/notes.h"

enum { MAX_ROUNDS = 30, LONGEST_FORK_US = 10000, PATIENCE_US = 20000, POLL_US = 1000 };
enum { LOW_DESCRIPTORS = 192, AMPLE_DESCRIPTORS = 4096 };

struct member {
    struct task task;
    int round; /* in which it was covered; 0 if it is to be again */
    bool has_post;
    long long last_id_before, last_id_after; /* 0 and LLONG_MAX where they are not known */
    struct task_list threads;                /* that have posts of their own */
};

struct family {
    struct posts *posts;
    struct task_list processes;
    struct member *members;
    int member_count;
    pid_t own_pid;
    int round;
    bool may_be_forking; /* a process of this round */
    int status;
    char failure[ERROR_SIZE]; /* the first, or that of something that the user named */
};

enum standing { OUTSIDE, COUNTED, UNCOUNTED, IN_DOUBT };

static long long last_id(long long otherwise)
{
    file_number(&otherwise, "/proc/sys/kernel/ns_last_pid");
    return otherwise;
}

static void miss(struct family *family, const char *lead, const struct task *task, const char *reason)
{
    char name[sizeof task->name + 16];

    snprintf(name, sizeof name, "%d (%s)", (int)task->id, task->name);
    note_about(lead, name, reason);
    family->posts->missed_some = true;
}

/* Gives whether the task has its post. */
static bool add_post(struct family *family, const struct task *task, struct post_order order, bool was_named)
{
    enum split split = family->posts->split;
    bool is_thread = order.place.kind == PLACE_THREAD;

    if (split == SPLIT_PROCESS || (split == SPLIT_THREAD && is_thread)) {
        struct task named = *task;

        if (split == SPLIT_PROCESS && is_thread)
            task_read(&named, order.process);
        order.row = (struct row){split, named.id, split == SPLIT_THREAD ? order.process : -1, ""};
        memcpy(order.row.name, named.name, sizeof named.name);
    }
    if (posts_add(family->posts, &order) == PAPI_OK)
        return true;
    PAPIX_cause_t cause = error_cause();
    bool is_fatal = was_named && cause != PAPIX_CAUSE_TARGET_GONE && cause != PAPIX_CAUSE_NO_DESCRIPTORS;
    if (is_fatal || !*family->failure)
        snprintf(family->failure, sizeof family->failure, "%s", error_text());
    if (is_fatal)
        family->status = PAPI_ESYS;
    /* Some refusals are of a task that is just exiting. */
    struct task now;
    if (cause == PAPIX_CAUSE_TARGET_GONE || !task_read_thread(&now, order.process, task->id) || now.has_exited)
        return false;
    miss(family, is_thread ? "Could not count thread" : "Could not count process", task, error_text());
    return false;
}

static bool cover_process(struct family *family, struct member *member)
{
    const struct target *target = family->posts->target;
    bool was_named = target_names(target, &member->task), has_post = false;
    struct post_order order = {{PLACE_PROCESS, member->task.id, target->with_children},
                               TAKES_CORES | TAKES_PROCESS,
                               .process = member->task.id,
                               .is_descendant = !was_named};

    if (family->posts->split != SPLIT_THREAD)
        return add_post(family, &member->task, order, was_named);
    order.takes = TAKES_PROCESS;
    add_post(family, &member->task, order, was_named);
    order.takes = TAKES_CORES;
    order.place.kind = PLACE_THREAD;
    tasks_list_threads(&member->threads, member->task.id);
    for (int i = 0; i < member->threads.count && family->status == PAPI_OK; i++) {
        const struct task *thread = &member->threads.items[i];

        order.place.id = thread->id;
        has_post |= !thread->has_exited && add_post(family, thread, order, was_named);
    }
    return has_post;
}

/* A process of one thread that sleeps, and can be woken, is not in the middle of a fork. */
static bool is_at_rest(pid_t pid)
{
    struct task now;

    return task_read(&now, pid) && now.state == 'S' && now.thread_count == 1;
}

static void add_member(struct family *family, const struct task *task)
{
    struct member member = {.task = *task, .round = family->round, .last_id_before = last_id(0)};

    member.has_post = cover_process(family, &member);
    member.last_id_after = is_at_rest(task->id) ? last_id(LLONG_MAX) : LLONG_MAX;
    family->may_be_forking |= member.last_id_after == LLONG_MAX;
    family->members = allocated(array_with_room(family->members, family->member_count, sizeof member));
    family->members[family->member_count++] = member;
}

static struct member *find_member(const struct family *family, const struct task *task)
{
    for (int i = 0; i < family->member_count; i++)
        if (family->members[i].task.id == task->id && family->members[i].task.birth == task->birth)
            return &family->members[i];
    return NULL;
}

static enum standing standing_of_child(const struct family *family, const struct member *parent, pid_t child)
{
    if (!parent->has_post)
        return UNCOUNTED;
    if (parent->round < family->round)
        return COUNTED;
    if (last_id(0) < parent->last_id_before) /* the ids have wrapped around */
        return IN_DOUBT;
    if (child <= parent->last_id_before)
        return UNCOUNTED;
    return child > parent->last_id_after ? COUNTED : IN_DOUBT;
}

/* A process that is no member stands as its eldest ancestor that is none does. papi_stat and its command stay out. */
static enum standing standing_of(const struct family *family, const struct task *task)
{
    const struct target *target = family->posts->target;

    if (task->has_exited || find_member(family, task))
        return COUNTED;
    if (!target->with_children)
        return target_names(target, task) ? UNCOUNTED : OUTSIDE;
    for (int steps = 0; task && task->id != family->own_pid && steps < family->processes.count; steps++) {
        const struct task *parent = tasks_find(&family->processes, task->parent);
        const struct member *member = parent ? find_member(family, parent) : NULL;

        if (target_names(target, task))
            return UNCOUNTED;
        if (member)
            return standing_of_child(family, member, task->id);
        task = parent;
    }
    return OUTSIDE;
}

static bool ends_soon(const struct task *task, pid_t process, int *patience_us)
{
    struct task now;

    while (task_read_thread(&now, process, task->id) && !now.has_exited) {
        if (*patience_us <= 0)
            return false;
        *patience_us -= POLL_US;
        usleep(POLL_US);
    }
    return true;
}

static bool is_sure(const struct family *family, const struct member *member, int *patience_us)
{
    struct task_list threads = {0};
    bool sure = true;

    for (int i = 0; i < family->processes.count && sure; i++) {
        const struct task *child = &family->processes.items[i];

        if (child->parent == member->task.id && standing_of(family, child) == IN_DOUBT)
            sure = ends_soon(child, child->id, patience_us);
    }
    if (member->threads.count && sure && last_id(-1) != member->last_id_before)
        tasks_list_new_threads(&threads, member->task.id, &member->threads);
    for (int i = 0; i < threads.count && sure; i++)
        sure = ends_soon(&threads.items[i], member->task.id, patience_us);
    tasks_free(&threads);
    return sure;
}

/* Takes the post from each process of this round that has a child or a thread in doubt. */
static void drop_the_unsure(struct family *family)
{
    int patience_us = PATIENCE_US;

    for (int i = family->member_count - 1; i >= 0 && family->members[i].round == family->round; i--) {
        struct member *member = &family->members[i];

        if (!member->has_post || is_sure(family, member, &patience_us))
            continue;
        if (family->round == MAX_ROUNDS) {
            miss(family, "Some children may be missing of process", &member->task, "it never paused in starting them");
            continue;
        }
        posts_drop_process(family->posts, member->task.id);
        member->has_post = false;
        member->round = 0;
    }
}

/* Those that are found first are covered afterwards, since a new member changes how its children stand. */
static int cover_the_uncounted(struct family *family)
{
    bool *is_due = allocated(calloc((size_t)family->processes.count + 1, sizeof *is_due));
    int covered = 0, kept = 0;

    for (int i = 0; i < family->processes.count; i++) {
        const struct member *member = find_member(family, &family->processes.items[i]);

        is_due[i] = member ? member->round == 0 : standing_of(family, &family->processes.items[i]) == UNCOUNTED;
    }
    for (int i = 0; i < family->member_count; i++) {
        if (family->members[i].round)
            family->members[kept++] = family->members[i];
        else
            tasks_free(&family->members[i].threads);
    }
    family->member_count = kept;
    family->round++;
    family->may_be_forking = false;
    for (int i = 0; i < family->processes.count && family->status == PAPI_OK; i++) {
        if (is_due[i])
            add_member(family, &family->processes.items[i]);
        covered += is_due[i];
    }
    free(is_due);
    return covered;
}

static void cover_processes(struct family *family)
{
    const struct target *target = family->posts->target;

    tasks_list_processes(&family->processes);
    while (cover_the_uncounted(family) && family->status == PAPI_OK && target->with_children &&
           family->round <= MAX_ROUNDS) {
        if (family->may_be_forking)
            usleep(LONGEST_FORK_US);
        tasks_list_processes(&family->processes);
        drop_the_unsure(family);
    }
    for (int i = 0; i < family->member_count; i++)
        tasks_free(&family->members[i].threads);
    free(family->members);
    tasks_free(&family->processes);
}

static void cover_threads(struct family *family)
{
    const struct target *target = family->posts->target;

    for (int i = 0; i < target->task_count && family->status == PAPI_OK; i++) {
        const struct named_task *named = &target->tasks[i];
        struct post_order order = {
            {.kind = PLACE_THREAD, .id = named->task.id}, TAKES_CORES, .process = named->process};
        int first = 0;

        add_post(family, &named->task, order, true);
        while (target->tasks[first].process != named->process)
            first++;
        order.place = (struct place_to_count){.kind = PLACE_PROCESS, .id = named->process};
        order.takes = TAKES_PROCESS;
        struct task process;
        if (first == i && task_read(&process, named->process))
            add_post(family, &process, order, true);
    }
}

/* The library moves each counter off the low descriptors, which takes two system calls. While those are all taken, it
 * need not. They are borrowed only where the limit leaves ample room. */
static int borrow_low_descriptors(int *borrowed)
{
    int count = 0;

    if (sysconf(_SC_OPEN_MAX) < AMPLE_DESCRIPTORS)
        return 0;
    while (count < LOW_DESCRIPTORS && (borrowed[count] = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0)
        count++;
    return count;
}

int attach_to_tasks(struct posts *posts)
{
    struct family family = {.posts = posts, .own_pid = getpid()};
    int borrowed[LOW_DESCRIPTORS], borrowed_count = borrow_low_descriptors(borrowed);

    if (posts->target->kind == TARGET_THREADS)
        cover_threads(&family);
    else
        cover_processes(&family);
    while (borrowed_count)
        close(borrowed[--borrowed_count]);
    if (family.status != PAPI_OK || (!posts->count && *family.failure))
        return fail(PAPI_ESYS, "%s", family.failure);
    if (target_has_ended(posts->target) && !posts->count)
        return fail(PAPI_ESYS, "it has exited");
    return posts_add(posts, &(struct post_order){.takes = TAKES_SOCKET | TAKES_WHOLE});
}
