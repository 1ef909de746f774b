/* Mapped pages, and the counters behind x86's rdpmc, which faults here and is served by a signal handler. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "arch/arch.h"
#include "sim/kernel/state.h"

enum { WIDTH = 48, GENERAL = 32, FIXED_BASE = 1 << 30, METRICS = 1 << 29, MODERN_CAPABILITIES = 2 };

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

/* The index follows the event's state, whoever reads it. Without one, the offset and the times are stale. */
static void update_page(const struct sim_event *event, struct counter_use *use)
{
    struct perf_event_mmap_page *page = event->page, fresh = *page;
    bool readable = user_reads && event->pmu->kind == PMU_INTEL && !sim_hardware.old_kernel;

    fresh.capabilities = sim_hardware.old_kernel ? 0 : MODERN_CAPABILITIES | (readable ? CAPABILITY_USER_READ : 0);
    fresh.pmc_width = readable ? WIDTH : 0;
    fresh.index = readable && event->enabled && event->leader->placed ? load_counter(event, use) : 0;
    if (fresh.index)
        fresh.offset = (int64_t)(event->thousandths / 1000 - (raw_counter(event) | ~WIDTH_MASK));
    if (fresh.index == page->index && fresh.offset == page->offset && fresh.capabilities == page->capabilities)
        return;
    fresh.lock += 2;
    fresh.time_enabled = event->time_enabled;
    fresh.time_running = event->time_running;
    *page = fresh;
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

static int map_page(struct sim_event *event)
{
    if (!event)
        return -EBADF;
    if (event->attr.inherit && event->cpu < 0)
        return -EINVAL;
    if (event->page)
        sim_panic("an event is mapped twice");
    if (sim.pages >= sim.page_limit)
        return -EPERM;
    void *page = mmap(NULL, sizeof *event->page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        return -errno;
    madvise(page, sizeof *event->page, MADV_DONTFORK);
    event->page = page;
    event->mapped_by = getpid();
    sim.pages++;
    sim_update_pages();
    return 0;
}

int kernel_map(int fd, const volatile struct perf_event_mmap_page **page)
{
    int status = sim_enter(SIM_MAP);
    struct sim_event *event = sim_event_of(fd);

    if (status == 0)
        status = map_page(event);
    if (status == 0)
        *page = event->page;
    sim_unlock();
    return status;
}

void kernel_unmap(const volatile struct perf_event_mmap_page *page)
{
    sim_lock();
    struct sim_event *event = sim_events;
    while (event && (event->page != page || event->mapped_by != getpid()))
        event = event->next;
    if (!event)
        sim_panic("unmapping an address that is not an event's page in this process");
    munmap(event->page, sizeof *page);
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
