/* The vmware component on a scripted VMware guest, with a stand-in for the guest library. */
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "components/vmware/guestlib.h"
#include "components/vmware/pseudo.h"
#include "sim/kernel/sim.h"
#include "support/fixtures.h"
#include "vmware/stand_in.h"

#define TODAYS "libguestlib.so.0"
#define OLD_SDKS "libvmGuestLib.so"

static struct stand_in *vm;
static char library_path[PATH_MAX];

/* The linker sends the component's calls here. Unless a case turns the pseudo-counters on, the real probe runs. */
static bool pseudo_on;
static uint64_t pseudo_values[PSEUDO_COUNTERS];
bool __real_pseudo_counters_work(void);

bool __wrap_pseudo_counters_work(void)
{
    return pseudo_on || __real_pseudo_counters_work();
}

uint64_t __wrap_pseudo_counter(int event)
{
    CHECK(pseudo_on);
    return pseudo_values[event];
}

/* Once it is loaded, the loader finds a library by its soname, as if it were installed. */
static void boot(const char *machine, const char *library)
{
    const char *build = getenv("TALLY_BUILD");

    sim_boot(machine);
    snprintf(library_path, sizeof library_path, "%s/obj/ctests/vmware/%s", build ? build : ".", library);
    void *file = dlopen(library_path, RTLD_NOW);
    CHECK(file);
    vm = dlsym(file, "stand_in");
}

static const PAPI_component_info_t *component(void)
{
    PAPI_shutdown();
    init_library();
    return PAPI_get_component_info(PAPI_get_component_index("vmware"));
}

static void check_off(const char *reason)
{
    CHECK(component()->disabled);
    CHECK_CONTAINS(component()->disabled_reason, reason);
    CHECK(PAPI_query_named_event("vmware:::MEM_USED") < 0);
    CHECK_REASON(reason);
}

static int start(const char *first, const char *second)
{
    int set = PAPI_NULL;

    init_library();
    CHECK_OK(PAPI_create_eventset(&set));
    CHECK_OK(PAPI_add_named_event(set, first));
    CHECK_OK(PAPI_add_named_event(set, second));
    CHECK_OK(PAPI_start(set));
    return set;
}

static void check_read(int set, long long first, long long second)
{
    long long values[2];

    CHECK_OK(PAPI_read(set, values));
    CHECK_EQ(values[0], first);
    CHECK_EQ(values[1], second);
}

static void every_event_is_listed_and_reads_its_own_statistic(void)
{
    static const struct {
        const char *name, *units;
        long long value;
    } expected[] = {
        {"CPU_LIMIT", "MHz", 4294967295}, {"CPU_RESERVATION", "MHz", 2},
        {"CPU_SHARES", "shares", 3},      {"CPU_STOLEN", "ms", 4LL << 32},
        {"CPU_USED", "ms", 5LL << 32},    {"ELAPSED", "ms", 6LL << 32},
        {"MEM_ACTIVE", "MB", 7},          {"MEM_BALLOONED", "MB", 8},
        {"MEM_LIMIT", "MB", 9},           {"MEM_MAPPED", "MB", 10},
        {"MEM_OVERHEAD", "MB", 11},       {"MEM_RESERVATION", "MB", 12},
        {"MEM_SHARED", "MB", 13},         {"MEM_SHARES", "shares", 15LL << 32},
        {"MEM_SWAPPED", "MB", 16},        {"MEM_TARGET_SIZE", "MB", 17LL << 32},
        {"MEM_USED", "MB", 18},           {"HOST_CPU", "MHz", 19},
    };
    enum { COUNT = sizeof expected / sizeof *expected };
    int code = PAPI_NATIVE_MASK, set = PAPI_NULL;
    long long values[COUNT];
    PAPI_event_info_t info;

    boot("vmware", TODAYS);
    CHECK_EQ(component()->num_native_events, COUNT);
    int index = component()->CmpIdx;
    CHECK_OK(PAPI_create_eventset(&set));
    for (int i = 0; i < COUNT; i++) {
        CHECK_OK(PAPI_enum_cmp_event(&code, i ? PAPI_ENUM_EVENTS : PAPI_ENUM_FIRST, index));
        CHECK_OK(PAPI_get_event_info(code, &info));
        CHECK(strncmp(info.symbol, "vmware:::", 9) == 0 && strcmp(info.symbol + 9, expected[i].name) == 0);
        CHECK(strcmp(info.units, expected[i].units) == 0 && *info.long_descr);
        CHECK_OK(PAPI_add_event(set, code));
    }
    CHECK_EQ(PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, index), PAPI_ENOEVNT);

    CHECK_OK(PAPI_start(set));
    vm->host = (struct statistics){0,  4294967295, 2,  3,  4LL << 32, 5LL << 32,  6LL << 32, 7,          8,  9,
                                   10, 11,         12, 13, 14,        15LL << 32, 16,        17LL << 32, 18, 19};
    vm->updates = 0;
    CHECK_OK(PAPI_read(set, values));
    CHECK_EQ(vm->updates, 1);
    for (int i = 0; i < COUNT; i++)
        CHECK_EQ(values[i], expected[i].value);
    PAPI_shutdown();
    CHECK_EQ(vm->handles, 0);
}

static void reset_and_write_move_totals_but_not_levels(void)
{
    long long values[2] = {40, 0};

    boot("vmware", TODAYS);
    vm->host = (struct statistics){.CpuUsedMs = 9000, .CpuStolenMs = 70};
    int set = start("vmware:::cpu_used", "vmware:::CPU_STOLEN");
    vm->host.CpuUsedMs += 500;
    check_read(set, 500, 70);
    CHECK_OK(PAPI_reset(set));
    vm->host.CpuUsedMs += 30;
    check_read(set, 30, 70);
    CHECK_OK(PAPI_write(set, values));
    vm->host.CpuUsedMs += 2;
    check_read(set, 42, 70);
    CHECK_OK(PAPI_accum(set, values));
    CHECK_EQ(values[0], 82);
    vm->host.CpuUsedMs += 5;
    CHECK_OK(PAPI_stop(set, values));
    CHECK(values[0] == 5 && values[1] == 70);
}

static void overflow_is_refused(void)
{
    unsigned short bucket;
    int code;

    boot("vmware", TODAYS);
    int set = start("vmware:::CPU_USED", "vmware:::CPU_STOLEN");
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK_OK(PAPI_event_name_to_code("vmware:::CPU_USED", &code));
    CHECK_EQ(PAPI_profil(&bucket, sizeof bucket, NULL, 2, set, code, 1, PAPI_PROFIL_FORCE_SW), PAPI_ECMP);
    CHECK_REASON("signal handler");
}

static void migration_causes_no_jump_and_lowers_the_coverage(void)
{
    double coverage[2];

    boot("vmware", TODAYS);
    vm->host = (struct statistics){.SessionId = 1, .CpuUsedMs = 9000, .ElapsedMs = 50000};
    int set = start("vmware:::CPU_USED", "vmware:::ELAPSED");
    vm->host = (struct statistics){.SessionId = 1, .CpuUsedMs = 9100, .ElapsedMs = 50200};
    check_read(set, 100, 200);
    CHECK_OK(PAPIX_read_coverage(set, coverage));
    CHECK(coverage[0] == 1 && coverage[1] == 1);

    vm->host = (struct statistics){.SessionId = 2, .CpuUsedMs = 777000, .ElapsedMs = 3};
    check_read(set, 100, 200);
    vm->host = (struct statistics){.SessionId = 2, .CpuUsedMs = 777010, .ElapsedMs = 23};
    check_read(set, 110, 220);
    CHECK_OK(PAPIX_read_coverage(set, coverage));
    CHECK(coverage[0] > 0 && coverage[0] < 1);
    CHECK_OK(PAPI_reset(set));
    CHECK_OK(PAPIX_read_coverage(set, coverage));
    CHECK(coverage[0] == 1);
}

static void failed_update_is_an_error_and_loses_nothing(void)
{
    long long values[2];

    boot("vmware", TODAYS);
    int set = start("vmware:::CPU_USED", "vmware:::MEM_USED");
    for (unsigned error = GUESTLIB_OTHER; error <= GUESTLIB_UNSUPPORTED_VERSION + 1; error++) {
        vm->host.CpuUsedMs++;
        vm->update_error = error;
        CHECK(PAPI_read(set, values) < 0 && *PAPIX_last_error());
        CHECK(PAPI_reset(set) < 0);
        vm->update_error = GUESTLIB_SUCCESS;
        check_read(set, error, 0);
    }
    vm->host.MemUsedMB = WITHHELD;
    CHECK_EQ(PAPI_read(set, values), PAPI_ENOEVNT);
}

static void read_again(void)
{
    vm->during_update = NULL;
    CHECK_EQ(PAPI_read(0, (long long[2]){0}), PAPI_ECNFLCT);
}

static void a_handle_never_serves_two_reads_at_once(void)
{
    boot("vmware", TODAYS);
    int set = start("vmware:::CPU_USED", "vmware:::MEM_USED");
    vm->during_update = read_again;
    check_read(set, 0, 0);
    CHECK(!vm->during_update);
}

static void old_library_lacks_single_statistics(void)
{
    boot("vmware", OLD_SDKS);
    vm->host = (struct statistics){.MemShares = 20480, .MemUsedMB = 512, .MemSwappedMB = WITHHELD};
    int set = start("vmware:::MEM_SHARES", "vmware:::MEM_USED");
    CHECK_EQ(PAPI_query_named_event("vmware:::CPU_STOLEN"), PAPI_ENOEVNT);
    CHECK_REASON("library lacks CPU_STOLEN");
    CHECK_EQ(PAPI_query_named_event("vmware:::MEM_SWAPPED"), PAPI_ENOEVNT);
    CHECK_REASON("host does not give MEM_SWAPPED");
    CHECK_EQ(PAPI_query_named_event("vmware:::MEM_TYPO"), PAPI_ENOEVNT);
    check_read(set, 20480, 512);
}

static void off_elsewhere_unless_the_library_is_named(void)
{
    boot("kvm", TODAYS);
    check_off("not a VMware guest");
    CHECK_EQ(vm->updates, 0);
    setenv("PAPI_VMWARE_LIB", "/no/such/library.so", 1);
    check_off("/no/such/library.so");
    setenv("PAPI_VMWARE_LIB", "libm.so.6", 1);
    check_off("library");
    setenv("PAPI_VMWARE_LIB", library_path, 1);
    CHECK(!component()->disabled);
    vm->open_error = GUESTLIB_NOT_RUNNING_IN_VM;
    check_off("not a VMware guest");
}

static void missing_library_names_the_package(void)
{
    if (dlopen(TODAYS, RTLD_LAZY) || dlopen(OLD_SDKS, RTLD_LAZY))
        skip("VMware's guest library is installed here");
    sim_boot("vmware");
    check_off("open-vm-tools");
}

static void disabled_api_names_the_setting(void)
{
    boot("vmware", TODAYS);
    vm->update_error = GUESTLIB_NOT_ENABLED;
    check_off("isolation.tools.guestlibGetInfo.disable");
    CHECK_EQ(vm->handles, 0);
    CHECK_OK(PAPI_query_named_event("perf::PAGE-FAULTS"));
}

static void scopes_that_mean_nothing_are_refused(void)
{
    boot("vmware", TODAYS);
    int set = start("vmware:::CPU_USED", "vmware:::MEM_USED");
    CHECK_OK(PAPI_stop(set, NULL));
    CHECK(PAPI_attach(set, (unsigned long)getppid()) < 0);
    CHECK(PAPI_set_opt(PAPI_DOMAIN, &(PAPI_option_t){.domain = {.eventset = set, .domain = PAPI_DOM_KERNEL}}) < 0);
}

static void on_signal(int signal_number)
{
    check_failed(__FILE__, __LINE__, "the program got signal %d", signal_number);
}

static void pseudo_counters_that_are_off_disturb_nothing(void)
{
    boot("vmware", TODAYS);
    init_library();
    CHECK_EQ(PAPI_query_named_event("vmware:::HOST_TSC"), PAPI_ENOEVNT);
    CHECK_REASON("PAPI_VMWARE_PSEUDOPERFORMANCE");

    setenv("PAPI_VMWARE_PSEUDOPERFORMANCE", "1", 1);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = on_signal}, NULL);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_signal}, NULL);
    if (__real_pseudo_counters_work())
        skip("this machine has the pseudo-counters on");
    CHECK_CONTAINS(component()->partially_disabled_reason, "monitor_control.pseudo_perfctr");
    CHECK_EQ(PAPI_query_named_event("vmware:::HOST_TSC"), PAPI_ENOEVNT);
    CHECK_REASON("monitor_control.pseudo_perfctr");
    CHECK_OK(PAPI_query_named_event("vmware:::MEM_USED"));
    CHECK_EQ(waitpid(-1, NULL, (int)(__WALL | WNOHANG)), -1);
}

static void pseudo_counters_count_even_without_the_guest_api(void)
{
    boot("vmware", TODAYS);
    setenv("PAPI_VMWARE_PSEUDOPERFORMANCE", "1", 1);
    pseudo_on = true;
    vm->update_error = GUESTLIB_NOT_ENABLED;
    CHECK_EQ(component()->num_native_events, PSEUDO_COUNTERS);
    pseudo_values[0] = pseudo_values[2] = 1ULL << 50;
    int set = start("vmware:::HOST_TSC", "vmware:::ELAPSED_APPARENT");
    pseudo_values[0] += 2400;
    pseudo_values[2] += 1000;
    check_read(set, 2400, 1000);
    CHECK(PAPI_query_named_event("vmware:::MEM_USED") < 0);
    CHECK_REASON("guestlibGetInfo");
}

TEST_MAIN(CASE(every_event_is_listed_and_reads_its_own_statistic), CASE(reset_and_write_move_totals_but_not_levels),
          CASE(overflow_is_refused), CASE(migration_causes_no_jump_and_lowers_the_coverage),
          CASE(failed_update_is_an_error_and_loses_nothing), CASE(a_handle_never_serves_two_reads_at_once),
          CASE(old_library_lacks_single_statistics), CASE(off_elsewhere_unless_the_library_is_named),
          CASE(missing_library_names_the_package), CASE(disabled_api_names_the_setting),
          CASE(scopes_that_mean_nothing_are_refused), CASE(pseudo_counters_that_are_off_disturb_nothing),
          CASE(pseudo_counters_count_even_without_the_guest_api))
