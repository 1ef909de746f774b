/* The meters of one run. A post is a meter, with the row that it adds to beside the total. Each source has one post,
 * so what is wider than a thread or a CPU, such as a process's I/O or a socket's energy, is counted once. */
#ifndef UTILS_PAPI_STAT_POSTS_H
#define UTILS_PAPI_STAT_POSTS_H

#include "measure/meter.h"
#include "utils/papi_stat/results.h"
#include "utils/papi_stat/target.h"

/* The counters that a post takes, by the reach of their batch. */
enum {
    TAKES_CORES = 1 << REACH_PLACE,
    TAKES_PROCESS = 1 << REACH_PROCESS,
    TAKES_SOCKET = 1 << REACH_CPU,
    TAKES_WHOLE = 1 << REACH_WHOLE,
    TAKES_ALL = TAKES_CORES | TAKES_PROCESS | TAKES_SOCKET | TAKES_WHOLE
};

struct post_order {
    struct place_to_count place;
    unsigned takes;
    struct row row;     /* zeros for none */
    pid_t process;      /* that it belongs to, or 0 */
    bool is_descendant; /* of a process that the user named */
};

struct post;

struct posts {
    struct target *target;
    struct results *results;
    enum split split;

    struct post **items;
    int count;
    bool missed_some; /* threads or processes of the target have no post */
};

/* Starts a post. A failure leaves none, and its reason in error_text(). */
int posts_add(struct posts *posts, const struct post_order *order);
void posts_drop_process(struct posts *posts, pid_t process);

/* Once all are added: the run counts from here. */
void posts_begin(struct posts *posts);

/* Adds to the results what has been counted since the last time. */
void posts_read(struct posts *posts);

void posts_close(struct posts *posts);

#endif
