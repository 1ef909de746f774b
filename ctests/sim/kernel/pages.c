/* Mapped pages, and the counters behind x86's rdpmc, which faults here and is served by a signal handler. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "arch/arch.h"
#include "sim/kernel/state.h"

enum { WIDTH = 48, GENERAL = 32, FIXED_BASE = 1 << 30, METRICS = 1 << 29, THROTTLE_WORDS = 4, A_SLEEP_NS = 1000000000 };

#define WIDTH_MASK ((UINT64_C(1) << WIDTH) - 1)

static bool user_reads;
static uint64_t general_counters[GENERAL], fixed_counters[FIXED_METRIC];

/* The kernel starts a counter below zero, and folds it into the offset each time that it wraps. */
static uint64_t raw_counter(const struct sim_event *event)
{
    uint64_t period = WIDTH_MASK >> 1;

    return (event->thousandths / 1000 % period - period) & WIDTH_MASK;
}

static uint32_t load_counter(const struct sim_event *event, struct counter_use *use)
{
    int general = use->general;

    sim_take_counter(use, event);
    if (event->fixed == FIXED_METRIC)
        return METRICS + 1;
    if (use->general == general) {
        fixed_counters[event->fixed - 1] = raw_counter(event);
        return FIXED_BASE + (uint32_t)event->fixed;
    }
    general_counters[general % GENERAL] = raw_counter(event);
    return (uint32_t)(general % GENERAL) + 1;
}

/* The index follows the event's state, whoever reads it. The timer is the real one, so its factor is 0 here, and the
 * offset gives the time since the page was written. */
static void update_page(const struct sim_event *event, struct counter_use *use)
{
    struct perf_event_mmap_page *page = event->page, fresh = *page;
    bool readable = user_reads && event->pmu->kind == PMU_INTEL && !sim_hardware.old_kernel;
    bool counts = event->enabled && event->leader->placed && !event->throttled;

    fresh.cap_bit0_is_deprecated = !sim_hardware.old_kernel;
    fresh.cap_user_rdpmc = readable;
    fresh.cap_user_time = !sim_hardware.old_kernel && !sim_scheduler.pages_lack_times;
    fresh.pmc_width = readable ? WIDTH : 0;
    fresh.index = readable && counts ? load_counter(event, use) : 0;
    /* With no index, a counting event's offset is stale. */
    if (fresh.index || !counts || page->lock == 0)
        fresh.offset = (int64_t)(event->thousandths / 1000 - (fresh.index ? raw_counter(event) | ~WIDTH_MASK : 0));
    if (page->lock == 0 || fresh.index != page->index || fresh.offset != page->offset ||
        fresh.capabilities != page->capabilities) {
        fresh.lock += 2;
        fresh.time_enabled = event->time_enabled;
        fresh.time_running = event->time_running;
    }
    /* The page of another kind of core is not written when the thread wakes. */
    fresh.time_offset = event->time_enabled - fresh.time_enabled + (sim_can_run_here(event->leader) ? 0 : A_SLEEP_NS);
    *page = fresh;
}

/* The mapping is read-only, so new records overwrite old ones. A sample has nothing but its header. */
void sim_write_record(const struct sim_event *event, uint32_t type)
{
    size_t words = type == PERF_RECORD_SAMPLE ? 1 : THROTTLE_WORDS, size = event->data_pages * (size_t)getpagesize();
    struct perf_event_header record[THROTTLE_WORDS] = {{.type = type, .size = (uint16_t)(words * sizeof *record)}};

    for (size_t i = 0; i < words && event->page && size && event->mapped_by == getpid(); i++) {
        memcpy((char *)event->page + getpagesize() + event->page->data_head % size, &record[i], sizeof *record);
        event->page->data_head += sizeof *record;
    }
}

void sim_update_pages(void)
{
    struct counter_use use = {0};
    pid_t process = getpid();

    for (size_t i = 0; i < GENERAL; i++)
        general_counters[i] = fixed_counters[i % FIXED_METRIC] = 0xbadbadbad;
    for (const struct sim_event *event = sim_events; event; event = event->next)
        if (event->page && event->mapped_by == process)
            update_page(event, &use);
}

static int map_page(struct sim_event *event, size_t data_pages)
{
    size_t size = (1 + data_pages) * (size_t)getpagesize();

    if (!event)
        return -EBADF;
    if (event->attr.inherit && event->cpu < 0)
        return -EINVAL;
    if (event->page)
        sim_panic("an event is mapped twice");
    if (sim.pages >= sim.page_limit)
        return -EPERM;
    void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        return -errno;
    madvise(page, size, MADV_DONTFORK);
    event->page = page;
    event->data_pages = data_pages;
    event->mapped_by = getpid();
    sim.pages++;
    sim_update_pages();
    return 0;
}

int kernel_map(int fd, size_t data_pages, const volatile struct perf_event_mmap_page **page)
{
    int status = sim_enter(SIM_MAP);
    struct sim_event *event = sim_event_of(fd);

    if (status == 0)
        status = map_page(event, data_pages);
    if (status == 0)
        *page = event->page;
    sim_unlock();
    return status;
}

void kernel_unmap(const volatile struct perf_event_mmap_page *page, size_t data_pages)
{
    sim_lock();
    struct sim_event *event = sim_events;
    while (event && (event->page != page || event->mapped_by != getpid()))
        event = event->next;
    if (!event || event->data_pages != data_pages)
        sim_panic("unmapping what is not an event's mapping in this process");
    munmap(event->page, (1 + data_pages) * (size_t)getpagesize());
    event->page = NULL;
    sim.pages--;
    sim_release(event);
    sim_unlock();
}

static void set_user_reads(bool allowed)
{
    sim_lock();
    user_reads = allowed;
    sim_update_pages();
    sim_unlock();
}

void sim_forbid_user_reads(void)
{
    set_user_reads(false);
}

#if defined(__x86_64__) && ARCH_USER_READS

static uint64_t counter_at(uint32_t number)
{
    if (number < GENERAL)
        return general_counters[number];
    if (number - FIXED_BASE < FIXED_METRIC)
        return fixed_counters[number - FIXED_BASE];
    if (number != METRICS)
        sim_panic("rdpmc of counter %#x, which does not exist", number);
    return 0x40404040;
}

static void serve_rdpmc(int number, siginfo_t *info, void *context)
{
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    if (info->si_code != SI_KERNEL || memcmp(arch_program_counter(context), "\x0f\x33", 2) != 0) {
        signal(number, SIG_DFL);
        return;
    }
    if (!user_reads)
        sim_panic("rdpmc while it is forbidden");
    sim.rdpmcs++;
    if (sim.before_rdpmc)
        sim.before_rdpmc();
    uint64_t value = counter_at((uint32_t)registers[REG_RCX]);
    registers[REG_RAX] = (greg_t)(value & UINT32_MAX);
    registers[REG_RDX] = (greg_t)(value >> 32);
    registers[REG_RIP] += 2;
}

bool sim_allow_user_reads(void)
{
    long before = sim.rdpmcs;

    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = serve_rdpmc, .sa_flags = SA_SIGINFO}, NULL);
    set_user_reads(true);
    __asm__ volatile("rdpmc" : : "c"(0) : "rax", "rdx", "memory");
    bool faults = sim.rdpmcs-- > before;
    set_user_reads(faults);
    return faults;
}

#else

bool sim_allow_user_reads(void)
{
    return false;
}

#endif
