#include "utils/papi_record/collector.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "os/clock.h"
#include "utils/common/command.h"
#include "utils/papi_record/lanes.h"
#include "utils/papi_record/rings.h"

/* Past this, the rings are left to overflow, and the kernel counts what is lost. */
enum { MAX_QUEUED_BYTES = 128 << 20 };

static pthread_t thread;
static int stop_signal;
static atomic_bool is_stopping;
static atomic_size_t queued_bytes;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct record *queue, **queue_end = &queue;

static int collect(void)
{
    uint64_t now = (uint64_t)clock_nanoseconds(CLOCK_MONOTONIC);
    struct record *list = rings_drain(now), *last = NULL;
    int milliseconds = lanes_place_samples(list, now);

    for (struct record *record = list; record; record = record->next) {
        queued_bytes += sizeof *record + record->size;
        last = record;
    }
    if (last) {
        pthread_mutex_lock(&lock);
        *queue_end = list;
        queue_end = &last->next;
        pthread_mutex_unlock(&lock);
    }
    return milliseconds;
}

static void *keep_collecting(void *unused)
{
    for (int milliseconds = 1; !is_stopping;) {
        rings_wait(stop_signal, milliseconds);
        if (queued_bytes < MAX_QUEUED_BYTES)
            milliseconds = collect();
    }
    collect();
    return unused;
}

void collector_start(void)
{
    stop_signal = eventfd(0, EFD_CLOEXEC);
    if (stop_signal < 0 || (errno = pthread_create(&thread, NULL, keep_collecting, NULL)) != 0)
        die("cannot start a thread: %s", strerror(errno));
}

struct record *collector_take(void)
{
    pthread_mutex_lock(&lock);
    struct record *list = queue;

    queue = NULL;
    queue_end = &queue;
    pthread_mutex_unlock(&lock);
    return list;
}

void collector_give_back(struct record *record)
{
    queued_bytes -= sizeof *record + record->size;
    free(record);
}

void collector_stop(void)
{
    is_stopping = true;
    eventfd_write(stop_signal, 1);
    pthread_join(thread, NULL);
}
