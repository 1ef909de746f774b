/* The fault sweep. Each story is run once for every call through the seam and every allocation that it makes, with that
 * one failing. A call may then fail, with a reason, and must work when it is tried again; the counts must be right;
 * and shutdown must leave nothing behind. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/support/allocations.h"
#include "sim/support/measure.h"

enum { MAX_REPORTED = 3 };

/* Shared with each run, which is a process of its own. */
static struct progress {
    long calls, allocations;
    int kept; /* allocations that outlive shutdown when nothing fails */
} * progress;

static struct fault {
    long call, allocation;
    int error;
} fault;

static int other_cpu, stride = 1;

static bool fault_has_struck(void)
{
    return fault.call ? sim.all_calls >= fault.call : fault.allocation && progress->allocations >= fault.allocation;
}

/* Whether to try the call again. One fault explains one failure. */
static bool excused(int status, const char *call, int line)
{
    static bool spent;

    if (status >= 0)
        return false;
    if (spent || !fault_has_struck() || status <= -PAPI_NUM_ERRORS || !*PAPIX_last_error())
        check_failed(__FILE__, line, "%s gave %d%s", call, status, spent ? ", after another failure" : "");
    spent = true;
    return true;
}

#define INSIST(call)                                                                                                   \
    do {                                                                                                               \
    } while (excused(call, #call, __LINE__))

static int build_set(const char *const *names)
{
    int set = PAPI_NULL;

    INSIST(PAPI_library_init(PAPI_VER_CURRENT));
    INSIST(PAPI_create_eventset(&set));
    for (int i = 0; names[i]; i++) {
        INSIST(PAPI_add_named_event(set, names[i]));
        CHECK_EQ(PAPI_num_events(set), i + 1);
    }
    return set;
}

#define BUILD_SET(...) build_set((const char *const[]){__VA_ARGS__, NULL})

/* The other CPU may be of another kind. */
static void work(long long instructions)
{
    sim_work(instructions / 2);
    sim.cpu = other_cpu;
    sim_work(instructions / 2);
    sim.cpu = 0;
}

/* A stop that fails must still leave the set stopped, or be worth repeating. */
static int count_work(int set, long long *values, void (*workload)(long long), long long amount)
{
    int state;

    INSIST(PAPI_start(set));
    workload(amount);
    int status = PAPI_stop(set, values);
    CHECK_OK(PAPI_state(set, &state));
    if (status != PAPI_OK && (state & PAPI_RUNNING))
        CHECK_OK(PAPI_stop(set, values));
    return status;
}

static void count_and_change(void)
{
    long long values[4], sums[4] = {0};
    int set = BUILD_SET("PAPI_TOT_INS", FAULTS, "r0011", "PAPI_TOT_CYC");

    INSIST(PAPI_remove_named_event(set, "r0011"));
    INSIST(PAPI_start(set));
    work(MILLION);
    INSIST(PAPI_read(set, values));
    CHECK_EQ(values[0], MILLION);
    INSIST(PAPI_reset(set));
    work(MILLION);
    INSIST(PAPI_accum(set, sums));
    CHECK_EQ(sums[1], PER_MILLION(SIM_FAULTS));
    CHECK_EQ(sums[2], PER_MILLION(SIM_CYCLES));
    if (excused(PAPI_stop(set, values), "PAPI_stop", __LINE__))
        PAPI_stop(set, values);
    INSIST(inherit_all(set));
    INSIST(count_work(set, values, work, MILLION));
    CHECK_EQ(values[0], MILLION);
    INSIST(PAPI_cleanup_eventset(set));
    INSIST(PAPI_destroy_eventset(&set));
}

static void multiplex_kernel_names(void)
{
    long long values[10];
    int set = BUILD_SET("cpu/instructions/", "cpu/topdown-retiring/");

    INSIST(multiplex(set));
    for (int i = 0; i < 8; i++)
        INSIST(add_raw_events(set, 1));
    INSIST(count_work(set, values, work, 40 * MILLION));
    CHECK_RANGE(values[0], 39 * MILLION, 41 * MILLION);
    CHECK_RANGE(values[9], 39 * PER_MILLION(SIM_OTHER_EVENTS), 41 * PER_MILLION(SIM_OTHER_EVENTS));
}

static pid_t process, thread;

static void work_in_process(long long instructions)
{
    sim_task_work(process, instructions / 2);
    sim_task_work(thread, instructions / 2);
}

static void attach_to_process(void)
{
    long long value;
    int set = BUILD_SET("PAPI_TOT_INS");

    INSIST(PAPI_attach(set, (unsigned long)process));
    INSIST(set_granularity_of(set, PAPI_GRN_PROC));
    INSIST(count_work(set, &value, work_in_process, MILLION));
    CHECK_EQ(value, MILLION);
}

static volatile sig_atomic_t overflows;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
    overflows++;
}

/* A fault inside the library's signal handler has no caller to tell: it may cost one signal, or cause a warning. */
static void overflow_and_profile(void)
{
    static unsigned short buckets[64];
    long long values[2];
    int set = BUILD_SET("PAPI_TOT_INS", "PAPI_TOT_CYC");

    INSIST(PAPI_overflow(set, PAPI_TOT_INS, 300000, 0, count_overflow));
    INSIST((overflows = 0, count_work(set, values, work, MILLION)));
    CHECK(captured_errors()[0] || (overflows >= 2 && overflows <= 3 && values[0] == MILLION));
    INSIST(PAPI_overflow(set, PAPI_TOT_INS, 0, 0, NULL));
    INSIST(PAPI_profil(buckets, sizeof buckets, NULL, 2, set, PAPI_TOT_CYC, 900000, 0));
    INSIST(count_work(set, values, work, MILLION));
    CHECK(captured_errors()[0] || values[0] == MILLION);
    INSIST(PAPI_start(set));
}

static void read_memory(long long lines)
{
    sim_uncore_work("uncore_imc_0", 0x0304, 0, lines / 2);
    sim_uncore_work("uncore_imc_7", 0x0304, 1, lines / 2);
}

static void count_memory_traffic(void)
{
    long long value;
    int set = BUILD_SET("uncore_imc/cas_count_read/");

    INSIST(count_work(set, &value, read_memory, 1000));
    CHECK_EQ(value, 64000);
}

#define ZONE "/sys/class/powercap/intel-rapl:0/"

static void use_energy(long long ticks)
{
    sim_uncore_work("power", 2, 0, ticks);
}

static void count_energy(void)
{
    long long value;
    int set = BUILD_SET("energy:::package");

    INSIST(count_work(set, &value, use_energy, 1LL << 32));
    CHECK_EQ(value, 1000000000);
    set = BUILD_SET("powercap:::POWER_LIMIT_A_UW:ZONE0");
    INSIST(count_work(set, &value, use_energy, 0));
    CHECK_EQ(value, 125000000);
}

#define SENSOR "/sys/class/hwmon/hwmon0/"
#define PORT "/sys/class/infiniband/mlx5_0/ports/1/"

static void use_devices(long long amount)
{
    static long long total;
    char text[128];

    total += amount;
    snprintf(text, sizeof text, "  lo: %lld 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0", total);
    sim_write(text, "/proc/net/dev");
    sim_write_number(total, SENSOR "energy1_input");
    sim_write_number(total, PORT "counters/port_xmit_packets");
    sim_write_number(total, "/sys/cray/pm_counters/energy");
}

static const char *const device_events[][2] = {{"net", "net:::lo:rx:bytes"},
                                               {"coretemp", "coretemp:::hwmon0:energy1_input"},
                                               {"infiniband", "infiniband:::mlx5_0_1:port_xmit_packets"},
                                               {"cray_pm", "cray_pm:::PM_ENERGY:NODE"}};

static void count_devices(void)
{
    for (size_t i = 0; i < sizeof device_events / sizeof *device_events; i++) {
        long long value;
        int set = BUILD_SET(device_events[i][1]);

        INSIST(count_work(set, &value, use_devices, 700));
        CHECK_EQ(value, 700);
    }
}

static void count_slots(void)
{
    long long bits;
    double percent;
    int set = BUILD_SET("topdown:::TOPDOWN_RETIRING_PERC");

    INSIST(count_work(set, &bits, work, MILLION));
    memcpy(&percent, &bits, sizeof percent);
    CHECK_RANGE((long long)(percent * 10), 245, 255);
}

static void restart_two_sets(void)
{
    long long value;
    int outer = BUILD_SET("r0011"), inner = BUILD_SET("PAPI_TOT_INS");

    for (int round = 0; round < 2; round++) {
        INSIST(PAPI_start(outer));
        INSIST(count_work(inner, &value, work, MILLION));
        CHECK_EQ(value, MILLION);
        if (excused(PAPI_stop(outer, &value), "PAPI_stop", __LINE__))
            PAPI_stop(outer, &value);
        work(MILLION);
    }
    INSIST(count_work(outer, &value, work, MILLION));
    CHECK_EQ(value, PER_MILLION(SIM_OTHER_EVENTS));
}

/* A read that fails is no failure of PAPIX_read_raw, but a flag. */
static void use_extensions(void)
{
    static PAPIX_encoding_t encodings[2] = {{.size = sizeof *encodings}};
    PAPIX_description_t description = {.size = sizeof description};
    PAPIX_core_t core = {.size = sizeof core};
    PAPIX_reading_t reading = {.size = sizeof reading};
    int set = BUILD_SET("PAPI_TOT_INS");

    INSIST(PAPIX_describe_event(PAPI_TOT_INS, &description));
    CHECK_EQ(description.term_count, 1);
    INSIST(PAPIX_describe_core(1, &core));
    INSIST(PAPIX_encode_event(PAPI_TOT_INS, 0, encodings, 2));
    CHECK_EQ(strcmp(encodings[1].cpus, "8-15"), 0);
    INSIST(PAPI_start(set));
    work(MILLION);
    INSIST(PAPIX_read_raw(set, &reading));
    CHECK(reading.count == MILLION || (reading.flags & PAPIX_READING_LOST));
}

static void ask_about_everything(void)
{
    static PAPI_event_info_t info;
    int code = PAPI_NATIVE_MASK;

    INSIST(PAPI_library_init(PAPI_VER_CURRENT));
    INSIST(PAPI_get_hardware_info() ? PAPI_OK : PAPI_ENOMEM);
    INSIST(PAPI_get_executable_info() ? PAPI_OK : PAPI_ENOMEM);
    INSIST(PAPI_get_shared_lib_info() ? PAPI_OK : PAPI_ENOMEM);
    INSIST(PAPI_get_component_info(0) ? PAPI_OK : PAPI_ENOMEM);
    INSIST(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0));
    INSIST(PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0));
    INSIST(PAPI_get_event_info(code, &info));
    CHECK(PAPI_query_named_event("PAPI_TOT_CYK") < 0);
    CHECK(PAPI_query_named_event("cpu/instrutcions/") < 0);
}

static void measure_regions(void)
{
    INSIST(PAPI_hl_region_begin("outer"));
    for (int i = 0; i < 2; i++) {
        INSIST(PAPI_hl_region_begin("inner"));
        work(MILLION);
        INSIST(PAPI_hl_read("inner"));
        INSIST(PAPI_hl_region_end("inner"));
    }
    INSIST(PAPI_hl_region_end("outer"));
    INSIST(PAPI_hl_stop());
}

/* It is written as the run exits. An event may be left out of it, but only with a warning. */
static bool report_is_honest(pid_t run)
{
    char path[64], text[8192] = "";

    snprintf(path, sizeof path, "papi_hl_output/rank_000000_%d.json", run);
    FILE *report = fopen(path, "r");
    if (report) {
        text[fread(text, 1, sizeof text - 1, report)] = '\0';
        fclose(report);
        remove(path);
    }
    return captured_errors()[0] || (strstr(text, "\"2000000\"") && strstr(text, "\"2000\""));
}

static void note_calls(void)
{
    progress->calls = sim.all_calls;
}

static void run_story(void (*story)(void))
{
    atexit(note_calls);
    sim.failing_call = fault.call;
    sim.failing_errno = fault.error;
    watch_allocations(&progress->allocations, fault.allocation);
    story();
    PAPI_shutdown();
    CHECK_EQ(sim.descriptors, 0);
    CHECK_EQ(sim.pages, 0);
    if (story == measure_regions)
        exit(EXIT_SUCCESS);
    if (!fault.call && !fault.allocation)
        progress->kept = live_allocations();
    CHECK_RANGE(live_allocations(), 0, progress->kept);
    note_calls();
    _exit(EXIT_SUCCESS);
}

static bool survives(void (*story)(void), struct fault chosen)
{
    int status;

    fault = chosen;
    capture_errors();
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(20);
        run_story(story);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    if (status == 0 && (story != measure_regions || report_is_honest(child)))
        return true;
    printf("%s    that was with call %ld (%s) or allocation %ld failing; status %#x\n", captured_errors(), fault.call,
           strerror(fault.error), fault.allocation, (unsigned)status);
    return false;
}

/* Running out of descriptors or memory can strike any call, and says nothing lasting about the machine. */
static void sweep(void (*story)(void))
{
    int failures = 0;

    progress = mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(progress != MAP_FAILED && survives(story, (struct fault){0}));
    const struct progress clean = *progress;
    CHECK(clean.calls > 0 && clean.allocations > 0);
    for (long n = 1; n <= clean.calls && failures < MAX_REPORTED; n += stride)
        failures += !survives(story, (struct fault){.call = n, .error = n % 2 ? EMFILE : ENOMEM});
    for (long n = 1; n <= clean.allocations && failures < 2 * MAX_REPORTED; n += stride)
        failures += !survives(story, (struct fault){.allocation = n});
    CHECK_EQ(failures, 0);
}

static void counting_with_user_reads(void)
{
    sim_boot("ice-lake");
    sim_allow_user_reads();
    sweep(count_and_change);
}

static void counting_on_two_kinds_of_core(void)
{
    sim_boot("alder-lake");
    other_cpu = 8;
    sweep(count_and_change);
}

static void counting_on_big_little(void)
{
    sim_boot("big-little");
    other_cpu = 4;
    sweep(count_and_change);
}

static void counting_on_an_old_kernel(void)
{
    sim_boot("westmere-ex");
    sweep(count_and_change);
}

static void multiplexing(void)
{
    sim_boot("ice-lake");
    sweep(multiplex_kernel_names);
}

static void attaching(void)
{
    sim_boot("unknown-cpu");
    process = sim_spawn(0, SIM_PROCESS);
    thread = sim_spawn(process, SIM_THREAD);
    sweep(attach_to_process);
}

static void overflowing(void)
{
    sim_boot("unknown-cpu");
    sweep(overflow_and_profile);
}

static void uncore_counting(void)
{
    sim_boot("server");
    if (PAPI_get_component_index("perf_event_uncore") < 0)
        skip("the component was not built");
    sweep(count_memory_traffic);
}

static void table_components(void)
{
    sim_boot("server");
    if (PAPI_get_component_index("energy") < 0 || PAPI_get_component_index("rapl") < 0 ||
        PAPI_get_component_index("powercap") < 0)
        skip("the components were not built");
    sim_write("package-0", ZONE "name");
    sim_write("125000000", ZONE "constraint_0_power_limit_uw");
    sweep(count_energy);
}

static void device_components(void)
{
    sim_boot("kvm");
    for (size_t i = 0; i < sizeof device_events / sizeof *device_events; i++)
        if (PAPI_get_component_index(device_events[i][0]) < 0)
            skip("the components were not built");
    sim_write("4: ACTIVE", PORT "state");
    use_devices(MILLION);
    stride = 2; /* each interface has sixteen events */
    sweep(count_devices);
}

static void top_down(void)
{
    sim_boot("ice-lake");
    if (PAPI_get_component_index("topdown") < 0)
        skip("the component was not built");
    sweep(count_slots);
}

static void starting_fast(void)
{
    sim_boot("unknown-cpu");
    setenv("PAPI_FAST_START", "1", 1);
    sim_allow_user_reads();
    sweep(restart_two_sets);
}

static void extensions(void)
{
    sim_boot("alder-lake");
    other_cpu = 8;
    sweep(use_extensions);
}

static void asking(void)
{
    sim_boot("vmware");
    stride = 13; /* the same few calls are made for each of a hundred presets */
    sweep(ask_about_everything);
}

static void regions(void)
{
    sim_boot("unknown-cpu");
    setenv("PAPI_EVENTS", "PAPI_TOT_INS,perf::PAGE-FAULTS", 1);
    setenv("OMPI_COMM_WORLD_RANK", "0", 1);
    sweep(measure_regions);
}

static void regions_with_metrics_and_a_trace(void)
{
    FILE *file = fopen("metrics.txt", "w");

    CHECK(file && fputs("metric fault_rate = {perf::PAGE-FAULTS} / PAPI_TOT_INS\n", file) >= 0);
    CHECK_OK(fclose(file));
    setenv("PAPI_METRICS_FILE", "metrics.txt", 1);
    setenv("PAPI_HL_TRACE", "1", 1);
    stride = 3;
    regions();
}

TEST_MAIN(CASE(counting_with_user_reads), CASE(counting_on_two_kinds_of_core), CASE(counting_on_big_little),
          CASE(counting_on_an_old_kernel), CASE(multiplexing), CASE(attaching), CASE(overflowing),
          CASE(uncore_counting), CASE(table_components), CASE(device_components), CASE(top_down), CASE(starting_fast),
          CASE(extensions), CASE(asking), CASE(regions), CASE(regions_with_metrics_and_a_trace))
