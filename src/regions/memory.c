#include "regions/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { ALIGNMENT = 128, OPENING_STEP = 64 * 1024, SHARE_OF_ADDRESS_LIMIT = 32 };
#define MAPPING_SIZE ((size_t)(sizeof(void *) > 4 ? 256 : 16) << 20)

struct mapping {
    size_t size;
    atomic_size_t used;
    _Atomic(struct family_link *) children;
};

static _Atomic(struct mapping *) mapping;
static atomic_size_t opened; /* the part that this process may touch. The rest is closed, or mlockall would fill it */
static bool is_child;
static atomic_bool is_partly_private;
static struct family_link *own_link;

void region_memory_prepare(void)
{
    struct mapping *made, *none = NULL;
    struct rlimit limit;
    size_t size = MAPPING_SIZE;

    if (mapping)
        return;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur / SHARE_OF_ADDRESS_LIMIT < size)
        size = (size_t)limit.rlim_cur / SHARE_OF_ADDRESS_LIMIT / OPENING_STEP * OPENING_STEP;
    made = mmap(NULL, size, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (made == MAP_FAILED)
        return;
    madvise(made, size, MADV_DONTDUMP);
    if (mprotect(made, OPENING_STEP, PROT_READ | PROT_WRITE) == 0) {
        made->size = size;
        atomic_init(&made->used, ALIGNMENT);
        if (atomic_compare_exchange_strong(&mapping, &none, made))
            return;
    }
    munmap(made, size);
}

static bool open_up_to(struct mapping *shared, size_t end)
{
    if (end <= opened)
        return true;
    end = (end + OPENING_STEP - 1) / OPENING_STEP * OPENING_STEP;
    if (mprotect(shared, end, PROT_READ | PROT_WRITE) != 0)
        return false;
    opened = end;
    return true;
}

static char *take_shared(size_t size)
{
    struct mapping *shared = mapping;
    size_t start = shared ? shared->used : 0;

    do {
        if (!shared || size > shared->size - start)
            return NULL;
    } while (!atomic_compare_exchange_weak(&shared->used, &start, start + size));
    return open_up_to(shared, start + size) ? (char *)shared + start : NULL;
}

static void *allocate(size_t size, bool shared)
{
    char *memory;

    size = size / ALIGNMENT * ALIGNMENT + ALIGNMENT;
    memory = shared ? take_shared(size) : NULL;
    if (shared && !memory) {
        is_partly_private = true;
        if (own_link)
            own_link->is_whole = false;
    }
    if (!memory && !(memory = aligned_alloc(ALIGNMENT, size)))
        return NULL;
    return memset(memory, 0, size);
}

void *region_memory_for_settings(size_t size)
{
    return allocate(size, true);
}

char *region_memory_for_text(const char *text, size_t length)
{
    char *copy = allocate(length + 1, true);

    return copy ? memcpy(copy, text, length) : NULL;
}

void *region_memory_for_records(size_t size)
{
    return allocate(size, is_child);
}

void region_memory_note_fork(void)
{
    is_child = true;
    own_link = NULL;
    /* In a pid namespace of its own, its pid would tell the family nothing. */
    if (getppid() == 0)
        is_partly_private = true;
}

void region_family_join(struct family_link *link)
{
    struct mapping *shared = mapping;

    if (!is_child || is_partly_private)
        return;
    own_link = link;
    link->is_whole = true;
    link->next = shared->children;
    while (!atomic_compare_exchange_weak(&shared->children, &link->next, link))
        continue;
}

struct family_link *region_family(void)
{
    struct mapping *shared = mapping;
    struct family_link *first = shared ? shared->children : NULL;

    return first && open_up_to(shared, shared->used) ? first : NULL;
}
