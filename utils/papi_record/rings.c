/* An event that is inherited must be bound to a CPU, so there is one for each followed thread, CPU and term, and a
 * tracker beside them. A ring belongs to an idle event on papi_record itself, so that it outlives any thread. */
#include "utils/papi_record/rings.h"

#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/array.h"
#include "utils/common/command.h"

enum { KIB = 1024, MAX_RECORD = 64 * KIB };

struct ring {
    int cpu, fd;
    struct perf_event_mmap_page *page;
    const char *data;
    size_t size;
};

struct writer {
    uint64_t identifier;
    int fd;
    const struct term *term; /* NULL for a tracker, which the terms of its thread and CPU follow */
    bool is_first_of_thread;
};

static const struct sampling *sampling;
static struct ring *rings;
static struct pollfd *waiting; /* one more than there are rings */
static int ring_count;
static struct pool writers;
static size_t page_size;

static size_t power_of_two_above(size_t least)
{
    size_t size = page_size;

    while (size < least)
        size *= 2;
    return size;
}

/* Locked memory is scarce, and each rank of a node has rings of its own. So the CPUs that the command is not meant to
 * run on get small ones, and all together get no more than a budget. */
static size_t ring_size(int cpu, unsigned halvings)
{
    enum { BUDGET = 32 * KIB * KIB };
    size_t least = power_of_two_above(4 * (size_t)sampling->stack_bytes);
    size_t size = sampling->stack_bytes ? 4096 * KIB : 512 * KIB;
    cpu_set_t allowed[MAX_CPUS / CPU_SETSIZE];

    if (sched_getaffinity(0, sizeof allowed, allowed) != 0)
        memset(allowed, 0xff, sizeof allowed);
    while (size > 512 * KIB && size * (size_t)CPU_COUNT_S(sizeof allowed, allowed) > BUDGET)
        size /= 2;
    if (!CPU_ISSET_S((size_t)cpu, sizeof allowed, allowed))
        size = sampling->stack_bytes ? 128 * KIB : 32 * KIB;
    return size >> halvings > least ? size >> halvings : least;
}

static _Noreturn void die_of_refusal(const char *name, int tid)
{
    if (errno == EMFILE || errno == ENFILE)
        die("each thread needs a descriptor for each CPU and event, and there are too few; raise ulimit -n");
    if (tid && (errno == EACCES || errno == EPERM))
        die("cannot sample thread %d: it is another user's, or privileged; run as its user, or with CAP_PERFMON", tid);
    die("cannot sample %s: %s", name, strerror(errno));
}

static bool map_ring(struct ring *ring, size_t size)
{
    struct perf_event_attr attr = sampling->tracker;

    attr.inherit = 0;
    attr.watermark = 1;
    attr.wakeup_watermark = (uint32_t)size / 4;
    ring->size = size;
    ring->fd = open_event(&attr, 0, ring->cpu);
    if (ring->fd < 0)
        die_of_refusal("mappings and threads", 0);
    ring->page = mmap(NULL, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0);
    if (ring->page == MAP_FAILED) {
        if (errno != EPERM && errno != ENOMEM)
            die("cannot map a ring buffer: %s", strerror(errno));
        close(ring->fd);
        return false;
    }
    ring->data = (const char *)ring->page + page_size;
    return true;
}

static bool map_rings(unsigned halvings)
{
    int count = 0;

    while (count < ring_count && map_ring(&rings[count], ring_size(rings[count].cpu, halvings)))
        count++;
    if (count == ring_count)
        return true;
    while (count-- > 0) {
        munmap(rings[count].page, page_size + rings[count].size);
        close(rings[count].fd);
    }
    return false;
}

void rings_create(const struct sampling *chosen)
{
    enum { MAX_HALVINGS = 10 };

    sampling = chosen;
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    writers = pool_create(sizeof(struct writer), sizeof(uint64_t));
    for (int cpu = -1; (cpu = cpu_list_next(&sampling->online, cpu)) >= 0;) {
        rings = allocated(array_with_room(rings, ring_count, sizeof *rings));
        rings[ring_count++] = (struct ring){.cpu = cpu};
    }
    for (unsigned halvings = 0; !map_rings(halvings); halvings++)
        if (halvings == MAX_HALVINGS)
            die("too little memory may be locked for the ring buffers; raise ulimit -l or kernel.perf_event_mlock_kb%s",
                sampling->stack_bytes ? ", or lower --stack-size" : "");
    waiting = allocated(calloc((size_t)ring_count + 1, sizeof *waiting));
    for (int i = 0; i < ring_count; i++)
        waiting[i] = (struct pollfd){.fd = rings[i].fd, .events = POLLIN};
}

static bool add_writer(const struct term *term, int tid, const struct ring *ring, bool from_exec)
{
    struct perf_event_attr attr = term ? term->attr : sampling->tracker;
    struct writer writer = {.term = term, .is_first_of_thread = !term && ring == rings};

    attr.enable_on_exec = from_exec;
    writer.fd = open_event(&attr, tid, ring->cpu);
    if (writer.fd < 0 && errno == ESRCH)
        return false;
    if (writer.fd < 0 || ioctl(writer.fd, PERF_EVENT_IOC_SET_OUTPUT, ring->fd) != 0 ||
        ioctl(writer.fd, PERF_EVENT_IOC_ID, &writer.identifier) != 0 ||
        (!from_exec && ioctl(writer.fd, PERF_EVENT_IOC_ENABLE, 0) != 0))
        die_of_refusal(term ? term->name : "mappings and threads", tid);

    uint32_t number = pool_add(&writers, &writer);

    *(struct writer *)pool_member(&writers, number) = writer;
    return true;
}

bool rings_follow(int tid, bool from_exec)
{
    for (const struct ring *ring = rings; ring < rings + ring_count; ring++) {
        if (!add_writer(NULL, tid, ring, from_exec))
            return false;
        for (const struct term *term = sampling->terms; term < sampling->terms + sampling->term_count; term++)
            if (cpu_list_has(&term->cpus, ring->cpu) && !add_writer(term, tid, ring, from_exec))
                return false;
    }
    return true;
}

static const struct writer *writer_at(uint32_t number)
{
    return pool_member(&writers, number);
}

/* An event hangs up once its thread and all that inherited it have gone. */
bool rings_are_deserted(void)
{
    static uint32_t first_alive = 1;

    for (; first_alive <= writers.count; first_alive++) {
        struct pollfd event = {.fd = writer_at(first_alive)->fd};

        if (writer_at(first_alive)->is_first_of_thread && (poll(&event, 1, 0) != 1 || !(event.revents & POLLHUP)))
            return false;
    }
    return true;
}

void rings_wait(int other, int milliseconds)
{
    waiting[ring_count] = (struct pollfd){.fd = other, .events = POLLIN};
    poll(waiting, (nfds_t)ring_count + 1, milliseconds);
}

/* A record may wrap around the end, but its header cannot. */
static const struct perf_event_header *record_at(const struct ring *ring, uint64_t position)
{
    static uint64_t whole[MAX_RECORD / sizeof(uint64_t)];
    size_t offset = (size_t)(position % ring->size), room = ring->size - offset;
    const struct perf_event_header *header = (const void *)(ring->data + offset);

    if (header->size <= room)
        return header;
    memcpy(mempcpy(whole, header, room), ring->data, header->size - room);
    return (const void *)whole;
}

struct batch {
    struct record **records;
    int count;
};

static void drain_ring(const struct ring *ring, uint64_t horizon, struct batch *batch)
{
    uint64_t head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE), tail = ring->page->data_tail;

    while (tail < head) {
        const struct perf_event_header *header = record_at(ring, tail);
        uint64_t identifier = record_identifier(header);

        if (record_time(header) > horizon)
            break;

        struct record *record = record_decode(header, writer_at(pool_find(&writers, &identifier))->term);

        if (record) {
            record->order = (uint64_t)batch->count;
            batch->records = allocated(array_with_room(batch->records, batch->count, sizeof(struct record *)));
            batch->records[batch->count++] = record;
        }
        tail += header->size;
    }
    __atomic_store_n(&ring->page->data_tail, tail, __ATOMIC_RELEASE);
}

static int by_time(const void *first, const void *second)
{
    const struct record *a = *(struct record *const *)first, *b = *(struct record *const *)second;

    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* Whatever a record from before the horizon depends on, such as its mapping, was written before the horizon too, in
 * whichever ring. So batches never need mixing. */
struct record *rings_drain(uint64_t horizon)
{
    struct batch batch = {0};
    struct record *list = NULL;

    for (int i = 0; i < ring_count; i++)
        drain_ring(&rings[i], horizon, &batch);
    if (batch.count)
        qsort(batch.records, (size_t)batch.count, sizeof(struct record *), by_time);
    while (batch.count-- > 0) {
        batch.records[batch.count]->next = list;
        list = batch.records[batch.count];
    }
    free(batch.records);
    return list;
}

void rings_stop(void)
{
    for (uint32_t number = 1; number <= writers.count; number++)
        ioctl(writer_at(number)->fd, PERF_EVENT_IOC_DISABLE, 0);
}

/* A tracker needs no counter, so it ran whenever the events beside it wanted to. */
uint64_t rings_read_totals(struct profile *profile)
{
    uint64_t lost = 0, wanted_ns = 0;

    for (uint32_t number = 1; number <= writers.count; number++) {
        const struct term *term = writer_at(number)->term;
        struct {
            uint64_t count, running_ns, lost;
        } values = {0};

        if (read(writer_at(number)->fd, &values, sizeof values) <= 0)
            continue;
        lost += values.lost;
        if (!term) {
            wanted_ns = values.running_ns;
            continue;
        }

        struct event_totals *totals = profile_part(profile, TOTALS, profile_add_part(profile, TOTALS, &term->event));

        totals->count += (double)values.count;
        if (term->attr.type != PERF_TYPE_SOFTWARE) {
            totals->wanted_ns += (double)wanted_ns;
            totals->running_ns += (double)values.running_ns;
        }
    }
    return lost;
}
