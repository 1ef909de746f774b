/* Domains, targets, inheritance and the library's options, on software events. */
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scenes.h"

static int set_domain(int set, int domain)
{
    return PAPI_set_opt(PAPI_DOMAIN, &(PAPI_option_t){.domain = {.eventset = set, .domain = domain}});
}

static int set_granularity(int set, int granularity)
{
    return PAPI_set_opt(PAPI_GRANUL, &(PAPI_option_t){.granularity = {.eventset = set, .granularity = granularity}});
}

static void inherit(int set)
{
    CHECK_OK(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
}

/* The kernel itself is the first to touch these. */
static void touch_pages_in_kernel(size_t count)
{
    size_t size = count * (size_t)getpagesize();
    char *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int zeros = open("/dev/zero", O_RDONLY);

    CHECK(memory != MAP_FAILED && zeros >= 0);
    madvise(memory, size, MADV_NOHUGEPAGE);
    CHECK_EQ(read(zeros, memory, size), size);
    close(zeros);
    munmap(memory, size);
}

static void a_modifier_wins_over_the_domain(void)
{
    int set = SET_OF(FAULTS, FAULTS ":u", FAULTS ":k=1", FAULTS ":uk");
    long long values[4];

    skip_under_tsan("touches a shadow of each page that read fills");
    CHECK_OK(set_domain(set, PAPI_DOM_KERNEL));
    CHECK_OK(PAPI_start(set));
    touch_pages(2000);
    touch_pages_in_kernel(400);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_RANGE(values[0], 400, 400 + FEW_FAULTS);
    CHECK_RANGE(values[1], 2000, 2000 + 10 * FEW_FAULTS);
    CHECK_EQ(values[2], values[0]);
    CHECK_EQ(values[3], values[0] + values[1]);
}

static void the_default_domain_applies_to_later_sets(void)
{
    need_event(FAULTS ":k");
    int earlier = SET_OF(FAULTS);
    CHECK_OK(PAPI_set_domain(PAPI_DOM_ALL));
    PAPI_option_t option = {.domain.eventset = SET_OF(FAULTS)};

    CHECK_EQ(PAPI_get_opt(PAPI_DEFDOM, NULL), PAPI_get_component_info(0)->available_domains);
    CHECK_OK(PAPI_get_opt(PAPI_DOMAIN, &option));
    CHECK(option.domain.domain & PAPI_DOM_KERNEL);
    option.domain.eventset = earlier;
    CHECK_OK(PAPI_get_opt(PAPI_DOMAIN, &option));
    CHECK_EQ(option.domain.domain, PAPI_DOM_USER);
    CHECK_EQ(PAPI_set_domain(PAPI_DOM_OTHER), PAPI_ENOSUPP);
}

static void all_domains_are_those_that_the_user_may_count(void)
{
    become_restricted_user();
    PAPI_option_t option = {.domain.eventset = SET_OF(FAULTS)};

    CHECK_OK(set_domain(option.domain.eventset, PAPI_DOM_ALL));
    CHECK_OK(PAPI_get_opt(PAPI_DOMAIN, &option));
    CHECK_EQ(option.domain.domain & (PAPI_DOM_USER | PAPI_DOM_KERNEL), PAPI_DOM_USER);
    CHECK_EQ(set_domain(option.domain.eventset, PAPI_DOM_KERNEL), PAPI_ENOSUPP);
    CHECK_REASON("perf_event_paranoid is 2 and must be 1 or less");
    CHECK_EQ(PAPI_set_domain(PAPI_DOM_USER | PAPI_DOM_KERNEL), PAPI_ENOSUPP);
    CHECK_REASON("CAP_PERFMON");
}

static void context_switches_count_by_default(void)
{
    int set = SET_OF("perf::CONTEXT-SWITCHES");
    long long switches;

    CHECK_OK(PAPI_start(set));
    for (int i = 0; i < 20; i++)
        usleep(1000);
    CHECK_OK(PAPI_stop(set, &switches));
    CHECK(switches >= 20);
    CHECK_EQ(set_domain(set, PAPI_DOM_USER), PAPI_EINVAL_DOM);
    CHECK_REASON("only in the kernel");
}

static void context_switches_are_refused_without_permission(void)
{
    become_restricted_user();
    CHECK_EQ(PAPI_add_named_event(SET_OF(FAULTS), "perf::CONTEXT-SWITCHES"), PAPI_EPERM);
    CHECK_REASON("perf_event_paranoid");
}

static void *touch_1000(void *unused)
{
    touch_pages(1000);
    return unused;
}

static void inherit_adds_the_workers_on_every_start(void)
{
    int set = SET_OF("perf::TASK-CLOCK", FAULTS);
    long long values[2];
    pthread_t workers[4];

    inherit(set);
    for (int round = 0; round < 20; round++) {
        CHECK_OK(PAPI_start(set));
        for (int i = 0; i < 4; i++)
            CHECK_EQ(pthread_create(&workers[i], NULL, touch_1000, NULL), 0);
        for (int i = 0; i < 4; i++)
            pthread_join(workers[i], NULL);
        CHECK_OK(PAPI_stop(set, values));
        CHECK_RANGE(values[1], 4000, 4000 + 10 * FEW_FAULTS);
    }
}

/* A child that does the work once *go is closed. */
static pid_t waiting_child(void (*work)(void), int *go)
{
    int ends[2];
    char byte;

    CHECK_OK(socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    pid_t child = fork();
    if (child == 0) {
        close(ends[1]);
        CHECK_EQ(write(ends[0], "", 1), 1);
        CHECK_EQ(read(ends[0], &byte, 1), 0);
        work();
        _exit(0);
    }
    close(ends[0]);
    /* So that the faults of its start are over. */
    CHECK_EQ(read(ends[1], &byte, 1), 1);
    *go = ends[1];
    return child;
}

static void touch_2000(void)
{
    touch_pages(2000);
}

static void an_attached_childs_count_survives_its_exit(void)
{
    int set = SET_OF(FAULTS), go, state;
    pid_t child = waiting_child(touch_2000, &go);
    PAPI_option_t option = {.attach.eventset = set};
    long long faults, later;

    CHECK_OK(PAPI_attach(set, (unsigned long)child));
    CHECK_EQ(PAPI_get_opt(PAPI_ATTACH, &option), 1);
    CHECK_EQ(option.attach.tid, child);
    CHECK_OK(PAPI_start(set));
    CHECK_OK(PAPI_state(set, &state));
    CHECK_EQ(state, PAPI_RUNNING | PAPI_ATTACHED);
    close(go);
    touch_pages(5000);
    check_child(child);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK_RANGE(faults, 2000, 2050 + FEW_FAULTS);
    CHECK_EQ(PAPI_add_named_event(set, "perf::TASK-CLOCK"), PAPI_EINVAL);
    CHECK_REASON("has exited");
    CHECK_OK(PAPI_detach(set));
    CHECK_OK(PAPI_read(set, &later));
    CHECK_EQ(later, faults);
    CHECK_EQ(PAPI_detach(set), PAPI_EINVAL);
}

static void touch_then_exec(void)
{
    touch_pages(5000);
    execlp("true", "true", (char *)NULL);
    _exit(1);
}

static void counts_from_the_targets_exec(void)
{
    int set = SET_OF(FAULTS), go;
    long long faults;
    double coverage;

    CHECK_EQ(PAPIX_start_on_exec(set), PAPI_EINVAL);
    pid_t child = waiting_child(touch_then_exec, &go);
    CHECK_OK(PAPI_attach(set, (unsigned long)child));
    CHECK_OK(PAPIX_start_on_exec(set));
    CHECK_OK(PAPIX_read_coverage(set, &coverage));
    CHECK(coverage == 0);
    close(go);
    check_child(child);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK_RANGE(faults, 1, 2000);
    CHECK_OK(PAPIX_read_coverage(set, &coverage));
    CHECK(coverage == 1);
}

/* The kernel treats a change of the effective user as it treats a set-uid program. */
static void gain_privilege_at_exec(void)
{
    CHECK_EQ(setreuid(NOBODY, 0), 0);
    touch_then_exec();
}

static void an_exec_that_drops_the_counters_has_no_coverage(void)
{
    int set = SET_OF(FAULTS), go;
    long long faults;
    double coverage;

    if (geteuid() != 0)
        skip("only root can give a process two users");
    pid_t child = waiting_child(gain_privilege_at_exec, &go);
    capture_errors();
    CHECK_OK(PAPI_attach(set, (unsigned long)child));
    CHECK_OK(PAPIX_start_on_exec(set));
    close(go);
    check_child(child);
    CHECK_OK(PAPI_stop(set, &faults));
    if (faults > 0)
        skip("fs.suid_dumpable lets the counters follow");
    CHECK(strstr(captured_errors(), "set-uid"));
    CHECK_OK(PAPIX_read_coverage(set, &coverage));
    CHECK(coverage == 0);
}

static pthread_barrier_t counting;

static void *touch_when_counting(void *unused)
{
    pthread_barrier_wait(&counting);
    return touch_1000(unused);
}

static void a_process_is_its_threads_old_and_new(void)
{
    int set = SET_OF(FAULTS);
    pthread_t earlier;
    long long faults;

    pthread_barrier_init(&counting, NULL, 2);
    CHECK_EQ(pthread_create(&earlier, NULL, touch_when_counting, NULL), 0);
    inherit(set);
    CHECK_OK(set_granularity(set, PAPI_GRN_PROC));
    CHECK_OK(PAPI_start(set));
    pthread_barrier_wait(&counting);
    pthread_join(earlier, NULL);
    in_thread(touch_1000, NULL);
    CHECK_OK(PAPI_stop(set, &faults));
    CHECK_RANGE(faults, 2000, 2000 + 10 * FEW_FAULTS);
}

static void counts_one_cpu_or_all(void)
{
    int one = SET_OF("perf::CPU-CLOCK"), all = SET_OF("perf::CPU-CLOCK");
    PAPI_option_t option = {.cpu = {one, (unsigned)sched_getcpu()}};
    long long clocks[2], start = PAPI_get_real_nsec(), cpus = sysconf(_SC_NPROCESSORS_ONLN);

    need_kernel(CAN_COUNT_WHOLE_CPUS);
    CHECK_OK(PAPI_set_opt(PAPI_CPU_ATTACH, &option));
    CHECK_EQ(PAPI_get_opt(PAPI_CPU_ATTACH, &option), 1);
    CHECK_OK(set_granularity(all, PAPI_GRN_SYS_CPU));
    CHECK_OK(PAPI_start(one));
    CHECK_OK(PAPI_start(all));
    usleep(50000);
    CHECK_OK(PAPI_stop(all, &clocks[1]));
    CHECK_OK(PAPI_stop(one, &clocks[0]));
    CHECK_RANGE(clocks[0], 45000000, (PAPI_get_real_nsec() - start) * 11 / 10);
    CHECK_RANGE(clocks[1], cpus * 45000000, cpus * (PAPI_get_real_nsec() - start) * 11 / 10);
    option.cpu.cpu_num = 8000;
    CHECK_EQ(PAPI_set_opt(PAPI_CPU_ATTACH, &option), PAPI_EINVAL);
    CHECK_REASON("offline or does not exist");
    CHECK_EQ(PAPI_attach(one, (unsigned long)getpid()), PAPI_ECOMBO);
}

static void attaching_to_0_counts_the_caller(void)
{
    int set = SET_OF(FAULTS);
    PAPI_option_t option = {.attach.eventset = set};

    CHECK_OK(PAPI_attach(set, 0));
    CHECK_EQ(PAPI_get_opt(PAPI_ATTACH, &option), 1);
    CHECK_EQ(option.attach.tid, getpid());
}

static void what_linux_cannot_serve_says_so(void)
{
    int set = SET_OF(FAULTS);
    PAPI_option_t option = {.addr.eventset = set};

    CHECK_EQ(set_granularity(set, PAPI_GRN_PROCG), PAPI_ECMP);
    CHECK_EQ(PAPI_set_opt(PAPI_DATA_ADDRESS, &option), PAPI_ENOSUPP);
    CHECK_EQ(PAPI_set_opt(PAPI_CLOCKRATE, &option), PAPI_EINVAL);
}

static void any_slice_or_timer_is_taken_and_the_real_one_read_back(void)
{
    int set = SET_OF(FAULTS);
    PAPI_option_t option = {.multiplex = {set, 123, PAPI_MULTIPLEX_DEFAULT}};

    CHECK_OK(PAPI_set_opt(PAPI_DEF_MPX_NS, &option));
    CHECK_OK(PAPI_set_opt(PAPI_MULTIPLEX, &option));
    CHECK_EQ(PAPI_get_opt(PAPI_MULTIPLEX, &option), 1);
    int tick = option.multiplex.ns;
    CHECK_RANGE(tick, 1000000, 10000000);
    CHECK_OK(PAPI_set_opt(PAPI_DEF_ITIMER, &(PAPI_option_t){.itimer = {.itimer_sig = SIGALRM, .ns = 2 * tick}}));
    CHECK_OK(PAPI_get_opt(PAPI_DEF_ITIMER, &option));
    CHECK(option.itimer.ns == 2 * tick && option.itimer.itimer_sig != SIGALRM);
    CHECK_OK(PAPI_set_opt(PAPI_DEF_ITIMER_NS, &(PAPI_option_t){.itimer.ns = 123}));
    CHECK_OK(PAPI_get_opt(PAPI_DEF_ITIMER_NS, &option));
    CHECK_EQ(option.itimer.ns, tick);
    CHECK_EQ(PAPI_set_opt(PAPI_DEF_ITIMER_NS, &(PAPI_option_t){.itimer.ns = -1}), PAPI_EINVAL);
}

static void reports_the_library_and_the_machine(void)
{
    PAPI_option_t option;

    CHECK_EQ(PAPI_get_opt(PAPI_LIB_VERSION, NULL), PAPI_VERSION);
    need_event(FAULTS);
    CHECK_EQ(PAPI_get_opt(PAPI_CLOCKRATE, NULL), PAPI_get_hardware_info()->cpu_max_mhz);
    CHECK_EQ(PAPI_get_opt(PAPI_MAX_CPUS, NULL), PAPI_get_hardware_info()->totalcpus);
    CHECK(PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL) >= 64);
    CHECK(PAPI_get_opt(PAPI_HWINFO, &option) == PAPI_OK && option.hw_info == PAPI_get_hardware_info());
    CHECK(PAPI_get_opt(PAPI_EXEINFO, &option) == PAPI_OK && option.exe_info == PAPI_get_executable_info());
    CHECK(PAPI_get_opt(PAPI_SHLIBINFO, &option) == PAPI_OK && option.shlib_info);
    CHECK(PAPI_get_opt(PAPI_COMPONENTINFO, &option) == PAPI_OK && strcmp(option.cmp_info->name, "perf_event") == 0);
    CHECK(PAPI_get_opt(PAPI_PRELOAD, &option) == PAPI_OK && strcmp(option.preload.lib_preload_env, "LD_PRELOAD") == 0);
    CHECK_OK(PAPI_set_granularity(PAPI_GRN_THR));
    CHECK_EQ(PAPI_get_opt(PAPI_DEFGRN, NULL), PAPI_GRN_THR);
}

TEST_MAIN(CASE(a_modifier_wins_over_the_domain), CASE(the_default_domain_applies_to_later_sets),
          CASE(all_domains_are_those_that_the_user_may_count), CASE(context_switches_count_by_default),
          CASE(context_switches_are_refused_without_permission), CASE(inherit_adds_the_workers_on_every_start),
          CASE(an_attached_childs_count_survives_its_exit), CASE(counts_from_the_targets_exec),
          CASE(an_exec_that_drops_the_counters_has_no_coverage), CASE(a_process_is_its_threads_old_and_new),
          CASE(counts_one_cpu_or_all), CASE(attaching_to_0_counts_the_caller), CASE(what_linux_cannot_serve_says_so),
          CASE(any_slice_or_timer_is_taken_and_the_real_one_read_back), CASE(reports_the_library_and_the_machine))
