/* Prints "STATE: CALL<tab>RESULT" for calls that are right and calls that are wrong. It is built once with PAPI and
 * once with Tally, and `compare` sets the two outputs side by side. Each call has a process of its own, as PAPI may
 * crash. */
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <papi.h>

#define FAULTS "perf::PAGE-FAULTS"
#define CLOCK "perf::TASK-CLOCK"

enum state { BEFORE_INIT, NO_SET, EMPTY, BOUND, FILLED, RUNNING, STATES };
enum { WILD = 12345, SECONDS_A_CALL = 60 };

static const char *const state_names[STATES] = {"before init", "no set", "empty", "bound", "filled", "running"};
static enum state state;
static int set, faults, task_clock, off, code, number, codes[4];
static long long values[4];
static float real;
static unsigned short buckets[64];
static char name[PAPI_HUGE_STR_LEN];
static void *pointer;
static PAPI_option_t option;
static PAPI_event_info_t info;

static void make_set(void)
{
    set = PAPI_NULL;
    if (state >= EMPTY)
        PAPI_create_eventset(&set);
    if (state >= BOUND)
        PAPI_assign_eventset_component(set, 0);
    if (state >= FILLED)
        PAPI_add_event(set, faults);
    if (state >= RUNNING)
        PAPI_start(set);
    if (state < EMPTY)
        set = WILD;
}

/* True in the child, which makes the call. */
static bool in_child(const char *call)
{
    int status = 0;

    printf("%s: %s\t", state_names[state], call);
    fflush(stdout);
    if (fork() == 0) {
        alarm(SECONDS_A_CALL);
        make_set();
        return true;
    }
    if (wait(&status) < 0 || status != 0)
        puts("crash");
    return false;
}

static _Noreturn void answer(const char *text)
{
    puts(text);
    fflush(stdout);
    _exit(0);
}

static _Noreturn void answer_number(long long result)
{
    snprintf(name, sizeof name, "%lld", result);
    answer(name);
}

/* For results that depend on the machine: any that is no error is the same. */
static _Noreturn void answer_amount(int result)
{
    answer_number(result < 0 ? result : PAPI_OK);
}

#define TRY(call) (in_child(#call) ? answer_number(call) : (void)0)
#define AMOUNT(call) (in_child(#call) ? answer_amount((int)(call)) : (void)0)
#define TEXT(call) (in_child(#call) ? answer(call) : (void)0)
#define SET(which, ...) PAPI_set_opt(which, &(PAPI_option_t){__VA_ARGS__})
#define GET(which, ...) PAPI_get_opt(which, &(PAPI_option_t){__VA_ARGS__})

static void handler(int handle, void *address, long long vector, void *context)
{
    (void)handle, (void)address, (void)vector, (void)context;
}

static unsigned long thread_id(void)
{
    return 1;
}

static int walk(int from, int modifier, int component)
{
    return PAPI_enum_cmp_event(&from, modifier, component);
}

static int end_of_walk(int from, int modifier)
{
    int status = from == faults ? PAPI_OK : PAPI_enum_event(&from, PAPI_ENUM_FIRST);

    while (status == PAPI_OK)
        status = PAPI_enum_event(&from, modifier);
    return status;
}

static int presets_in(int category)
{
    int count = 0;

    for (code = PAPI_PRESET_MASK; PAPI_enum_event(&code, category) == PAPI_OK;)
        count++;
    return count;
}

static const char *comes_back(const char *spelling, bool from_info)
{
    if (PAPI_event_name_to_code(spelling, &code) != PAPI_OK)
        return "refused";
    if (from_info)
        return PAPI_get_event_info(code, &info) == PAPI_OK ? info.symbol : "no info";
    return PAPI_event_code_to_name(code, name) == PAPI_OK ? name : "no name";
}

#define SPELL(spelling) (TEXT(comes_back(spelling, false)), TEXT(comes_back(spelling, true)))

static void try_names(void)
{
    SPELL("PAPI_TOT_INS");
    SPELL("papi_tot_ins");
    SPELL("perf::CS");
    SPELL("perf::cs");
    SPELL("PERF::CS");
    SPELL("CS");
    SPELL("page-faults");
    SPELL("perf::CS:u");
    SPELL("perf::CS:u=1:k=0");
    SPELL("perf::CS:cpu=0");
    SPELL("perf::CS:period=100");
    SPELL("perf::CS:pinned");
    SPELL("perf::CS:excl=0");
    SPELL("perf::CS:mg=1");
    SPELL("perf::CS:nonsense");
    SPELL("perf_event:::perf::CS");
    SPELL("perf_event:::CS");
    SPELL("perf_event:::PAPI_TOT_INS");
    SPELL("nothing:::perf::CS");
    SPELL(" perf::CS");
    SPELL("perf::CS,perf::FAULTS");
}

static void try_walks(void)
{
    TRY(walk(PAPI_PRESET_MASK, PAPI_ENUM_FIRST, 0));
    TRY(walk(PAPI_PRESET_MASK, PAPI_ENUM_FIRST, off));
    TRY(walk(PAPI_PRESET_MASK, PAPI_ENUM_FIRST, WILD));
    TRY(walk(PAPI_PRESET_MASK, WILD, 0));
    TRY(walk(PAPI_NATIVE_MASK, PAPI_ENUM_FIRST, 0));
    TRY(walk(PAPI_NATIVE_MASK, PAPI_ENUM_FIRST, off));
    TRY(walk(PAPI_NATIVE_MASK, PAPI_ENUM_FIRST, WILD));
    TRY(walk(PAPI_NATIVE_MASK, PAPI_ENUM_FIRST, -1));
    TRY(walk(PAPI_NATIVE_MASK + WILD, PAPI_ENUM_EVENTS, 0));
    TRY(walk(PAPI_UE_MASK, PAPI_ENUM_FIRST, 0));
    TRY(walk(0, PAPI_ENUM_FIRST, 0));
    TRY(walk(faults, PAPI_ENUM_EVENTS, 0));
    TRY(walk(faults, PAPI_ENUM_ALL, 0));
    TRY(walk(faults, PAPI_PRESET_ENUM_AVAIL, 0));
    TRY(walk(faults, PAPI_NTV_ENUM_UMASKS, 0));
    TRY(walk(faults, PAPI_NTV_ENUM_UMASK_COMBOS, 0));
    TRY(walk(faults, PAPI_NTV_ENUM_GROUPS, 0));
    TRY(walk(faults, PAPI_NTV_ENUM_IARR, 0));
    TRY(walk(faults, WILD, 0));
    TRY(end_of_walk(PAPI_PRESET_MASK, PAPI_ENUM_EVENTS));
    TRY(end_of_walk(PAPI_PRESET_MASK, PAPI_PRESET_ENUM_AVAIL));
    TRY(end_of_walk(PAPI_NATIVE_MASK, PAPI_ENUM_EVENTS));
    TRY(end_of_walk(faults, PAPI_NTV_ENUM_UMASKS));
    TRY(presets_in(PAPI_ENUM_EVENTS));
}

static void try_events(void)
{
    TRY(PAPI_event_name_to_code("NO_SUCH_EVENT", &code));
    TRY(PAPI_event_name_to_code("PAPI_NO_SUCH", &code));
    TRY(PAPI_event_name_to_code("", &code));
    TRY(PAPI_event_name_to_code("perf_event_uncore:::X", &code));
    TRY(PAPI_event_name_to_code(NULL, &code));
    TRY(PAPI_event_name_to_code(FAULTS, NULL));
    TRY(PAPI_event_code_to_name(PAPI_TOT_INS, name));
    TRY(PAPI_event_code_to_name(PAPI_TOT_INS, NULL));
    TRY(PAPI_event_code_to_name(0, name));
    TRY(PAPI_event_code_to_name(PAPI_PRESET_MASK + WILD, name));
    TRY(PAPI_event_code_to_name(PAPI_NATIVE_MASK + WILD, name));
    TRY(PAPI_event_code_to_name(PAPI_UE_MASK, name));
    TRY(PAPI_get_event_info(PAPI_TOT_INS, &info));
    TRY(PAPI_get_event_info(PAPI_TOT_INS, NULL));
    TRY(PAPI_get_event_info(0, &info));
    TRY(PAPI_get_event_info(PAPI_PRESET_MASK + WILD, &info));
    TRY(PAPI_get_event_info(PAPI_NATIVE_MASK + WILD, &info));
    TRY(PAPI_query_event(faults));
    TRY(PAPI_query_event(PAPI_CA_SNP));
    TRY(PAPI_query_event(0));
    TRY(PAPI_query_event(PAPI_PRESET_MASK + WILD));
    TRY(PAPI_query_event(PAPI_NATIVE_MASK + WILD));
    TRY(PAPI_query_named_event(FAULTS));
    TRY(PAPI_query_named_event("NO_SUCH_EVENT"));
    TRY(PAPI_query_named_event(NULL));
    TRY(PAPI_get_event_component(faults));
    TRY(PAPI_get_event_component(PAPI_TOT_INS));
    TRY(PAPI_get_event_component(PAPI_NATIVE_MASK + WILD));
}

static void try_components(void)
{
    AMOUNT(PAPI_num_components());
    TRY(PAPI_get_component_index("perf_event"));
    TRY(PAPI_get_component_index("nothing"));
    TRY(PAPI_get_component_index(NULL));
    TRY(!PAPI_get_component_info(0));
    TRY(!PAPI_get_component_info(off));
    TRY(!PAPI_get_component_info(WILD));
    TRY(PAPI_disable_component(1));
    TRY(PAPI_disable_component(WILD));
    TRY(PAPI_disable_component_by_name("perf_event_uncore"));
    TRY(PAPI_disable_component_by_name("nothing"));
    AMOUNT(PAPI_num_cmp_hwctrs(0));
    AMOUNT(PAPI_num_cmp_hwctrs(off));
    TRY(PAPI_num_cmp_hwctrs(WILD));
    AMOUNT(PAPI_get_cmp_opt(PAPI_MAX_MPX_CTRS, NULL, off));
    AMOUNT(PAPI_get_cmp_opt(PAPI_DEFDOM, NULL, off));
    TRY(PAPI_get_cmp_opt(PAPI_COMPONENTINFO, &option, off));
    TRY(PAPI_get_cmp_opt(PAPI_DEFDOM, NULL, WILD));
    TRY(PAPI_set_cmp_domain(PAPI_DOM_USER, off));
    TRY(PAPI_set_cmp_domain(PAPI_DOM_USER, WILD));
    TRY(PAPI_set_cmp_granularity(PAPI_GRN_THR, off));
    TRY(PAPI_set_cmp_granularity(PAPI_GRN_THR, WILD));
}

#define ASK(which) (ask(#which, which, &option), ask(#which " into NULL", which, NULL))

static void ask(const char *label, int which, PAPI_option_t *value)
{
    snprintf(name, sizeof name, "PAPI_get_opt(%s)", label);
    if (in_child(name))
        answer_amount(PAPI_get_opt(which, value));
}

static void try_options(void)
{
    ASK(PAPI_DEBUG), ASK(PAPI_DEFDOM), ASK(PAPI_DEFGRN), ASK(PAPI_DEF_MPX_NS), ASK(PAPI_MAX_MPX_CTRS);
    ASK(PAPI_PRELOAD), ASK(PAPI_CLOCKRATE), ASK(PAPI_MAX_HWCTRS), ASK(PAPI_HWINFO), ASK(PAPI_EXEINFO);
    ASK(PAPI_MAX_CPUS), ASK(PAPI_SHLIBINFO), ASK(PAPI_LIB_VERSION), ASK(PAPI_COMPONENTINFO), ASK(PAPI_DEF_ITIMER);
    ASK(PAPI_DEF_ITIMER_NS), ASK(PAPI_DATA_ADDRESS), ASK(PAPI_INSTR_ADDRESS), ASK(PAPI_PROFIL);
    ASK(PAPI_USER_EVENTS_FILE), ASK(WILD);
    TRY(PAPI_set_opt(PAPI_DEBUG, NULL));
    TRY(SET(WILD, 0));
    TRY(SET(PAPI_CLOCKRATE, 0));
    TRY(SET(PAPI_DEF_MPX_NS, .multiplex.ns = 0));
    TRY(SET(PAPI_DEF_MPX_NS, .multiplex.ns = 50000000));
    TRY(SET(PAPI_DEF_MPX_NS, .multiplex.ns = -1));
    TRY(SET(PAPI_DEF_ITIMER_NS, .itimer.ns = 1000));
    TRY(SET(PAPI_DEF_ITIMER_NS, .itimer.ns = 50000000));
    TRY(SET(PAPI_DEF_ITIMER_NS, .itimer.ns = -1));
    TRY(SET(PAPI_DEF_ITIMER, .itimer = {ITIMER_PROF, SIGPROF, 50000000, 0}));
    TRY(SET(PAPI_DEF_ITIMER, .itimer = {ITIMER_VIRTUAL, SIGVTALRM, 50000000, 0}));
    TRY(SET(PAPI_DEF_ITIMER, .itimer = {ITIMER_REAL, SIGALRM, 50000000, 0}));
    TRY(SET(PAPI_DEF_ITIMER, .itimer = {ITIMER_REAL, SIGALRM, -1, 0}));
    TRY(SET(PAPI_USER_EVENTS_FILE, .events_file = "/no/such/file"));
    TRY(PAPI_set_debug(PAPI_VERB_ECONT));
    TRY(PAPI_set_debug(WILD));
    TRY(PAPI_set_domain(PAPI_DOM_USER));
    TRY(PAPI_set_domain(PAPI_DOM_ALL));
    TRY(PAPI_set_domain(PAPI_DOM_OTHER));
    TRY(PAPI_set_domain(PAPI_DOM_USER | PAPI_DOM_OTHER));
    TRY(PAPI_set_domain(0));
    TRY(PAPI_set_domain(WILD));
    TRY(PAPI_set_granularity(PAPI_GRN_THR));
    TRY(PAPI_set_granularity(PAPI_GRN_PROC));
    TRY(PAPI_set_granularity(PAPI_GRN_PROCG));
    TRY(PAPI_set_granularity(0));
    TRY(PAPI_set_granularity(WILD));
    TRY(PAPI_multiplex_init());
}

static void try_the_rest(void)
{
    TRY(PAPI_is_initialized());
    TRY(PAPI_library_init(WILD));
    AMOUNT(PAPI_library_init(PAPI_VER_CURRENT));
    TRY((PAPI_shutdown(), PAPI_is_initialized()));
    TRY(PAPI_create_eventset(NULL));
    TRY(PAPI_destroy_eventset(NULL));
    TRY(PAPI_enum_event(NULL, PAPI_ENUM_FIRST));
    TRY(PAPI_thread_init(thread_id));
    TRY(PAPI_thread_init(NULL));
    TRY((PAPI_thread_init(thread_id), (long)PAPI_thread_id()));
    AMOUNT(PAPI_thread_id());
    TRY(PAPI_register_thread());
    TRY(PAPI_unregister_thread());
    TRY(PAPI_list_threads(NULL, &number));
    TRY(PAPI_list_threads(NULL, NULL));
    TRY(PAPI_set_thr_specific(PAPI_USR1_TLS, name));
    TRY(PAPI_set_thr_specific(WILD, name));
    TRY(PAPI_get_thr_specific(PAPI_USR1_TLS, &pointer));
    TRY(PAPI_get_thr_specific(PAPI_USR1_TLS, NULL));
    TRY(PAPI_get_thr_specific(WILD, &pointer));
    TRY(PAPI_lock(PAPI_USR1_LOCK));
    TRY(PAPI_lock(WILD));
    TRY(PAPI_unlock(PAPI_USR1_LOCK));
    TRY(PAPI_unlock(WILD));
    TRY(!PAPI_strerror(PAPI_EINVAL));
    TRY(!PAPI_strerror(-WILD));
    TRY(!PAPI_strerror(1));
    TRY(!PAPI_get_hardware_info());
    TRY(!PAPI_get_executable_info());
    TRY(!PAPI_get_shared_lib_info());
    TRY(PAPI_get_dmem_info(&(PAPI_dmem_info_t){0}));
    TRY(PAPI_get_dmem_info(NULL));
    TRY(PAPI_get_real_cyc() > 0 && PAPI_get_real_usec() > 0 && PAPI_get_real_nsec() > 0);
    TRY(PAPI_get_virt_cyc() >= 0 && PAPI_get_virt_usec() >= 0 && PAPI_get_virt_nsec() >= 0);
    TRY(PAPI_rate_stop());
    TRY(PAPI_ipc(NULL, NULL, NULL, NULL));
    TRY(PAPI_epc(0, NULL, NULL, NULL, NULL, NULL, NULL));
    TRY(PAPI_flops_rate(PAPI_TOT_INS, &real, &real, values, &real));
    TRY(PAPI_flips_rate(PAPI_TOT_INS, &real, &real, values, &real));
    TRY(PAPI_hl_region_end("never begun"));
    TRY(PAPI_hl_read("never begun"));
    TRY(PAPI_hl_stop());
    TRY(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__CPU, &pointer));
    TRY(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__CPU, NULL));
    TRY(PAPI_get_dev_type_attr(NULL, PAPI_DEV_TYPE_ATTR__INT_COUNT, &number));
    TRY(PAPI_get_dev_attr(NULL, 0, PAPI_DEV_ATTR__CPU_UINT_FAMILY, &number));
}

static void try_set(void)
{
    TRY(PAPI_create_eventset(&set));
    TRY(PAPI_destroy_eventset(&set));
    TRY(PAPI_cleanup_eventset(set));
    TRY(PAPI_assign_eventset_component(set, 0));
    TRY(PAPI_assign_eventset_component(set, off));
    TRY(PAPI_assign_eventset_component(set, WILD));
    TRY(PAPI_get_eventset_component(set));
    TRY(PAPI_add_event(set, task_clock));
    TRY(PAPI_add_event(set, faults));
    TRY(PAPI_add_event(set, PAPI_CA_SNP));
    TRY(PAPI_add_event(set, 0));
    TRY(PAPI_add_named_event(set, "NO_SUCH_EVENT"));
    TRY(PAPI_add_named_event(set, NULL));
    TRY(PAPI_add_events(set, (int[]){task_clock, PAPI_CA_SNP}, 2));
    TRY(PAPI_add_events(set, codes, 0));
    TRY(PAPI_add_events(set, NULL, 1));
    TRY(PAPI_remove_event(set, faults));
    TRY(PAPI_remove_event(set, task_clock));
    TRY(PAPI_remove_named_event(set, FAULTS));
    TRY(PAPI_remove_named_event(set, "NO_SUCH_EVENT"));
    TRY(PAPI_remove_events(set, (int[]){faults, task_clock}, 2));
    TRY(PAPI_list_events(set, codes, &(int){4}));
    TRY(PAPI_list_events(set, NULL, &(int){0}));
    TRY(PAPI_list_events(set, NULL, &(int){4}));
    TRY(PAPI_num_events(set));
    TRY(PAPI_state(set, &number) ? -1 : number);
    TRY(PAPI_state(set, NULL));
    TRY(PAPI_start(set));
    TRY(PAPI_stop(set, values));
    TRY(PAPI_stop(set, NULL));
    TRY(PAPI_read(set, values));
    TRY(PAPI_read(set, NULL));
    TRY(PAPI_read_ts(set, values, values + 1));
    TRY(PAPI_accum(set, values));
    TRY(PAPI_accum(set, NULL));
    TRY(PAPI_reset(set));
    TRY(PAPI_write(set, values));
    TRY(PAPI_overflow(set, faults, 1000, 0, handler));
    TRY(PAPI_overflow(set, faults, 1000, PAPI_OVERFLOW_FORCE_SW, handler));
    TRY(PAPI_overflow(set, faults, 1000, 1, handler));
    TRY(PAPI_overflow(set, faults, 1000, 0, NULL));
    TRY(PAPI_overflow(set, faults, 0, 0, handler));
    TRY(PAPI_overflow(set, faults, -1, 0, handler));
    TRY(PAPI_get_overflow_event_index(set, 1, codes, &(int){4}));
    TRY(PAPI_get_overflow_event_index(set, 0, codes, &(int){4}));
    TRY(PAPI_profil(buckets, sizeof buckets, name, 65536, set, faults, 1000, PAPI_PROFIL_POSIX));
    TRY(PAPI_profil(buckets, sizeof buckets, name, 65536, set, faults, 0, PAPI_PROFIL_POSIX));
}

static void try_set_options(void)
{
    TRY(PAPI_set_multiplex(set));
    TRY((PAPI_set_multiplex(set), PAPI_set_multiplex(set)));
    TRY(PAPI_get_multiplex(set));
    TRY(SET(PAPI_MULTIPLEX, .multiplex = {set, 50000000, 0}));
    TRY(SET(PAPI_MULTIPLEX, .multiplex = {set, 0, PAPI_MULTIPLEX_FORCE_SW}));
    TRY(SET(PAPI_MULTIPLEX, .multiplex = {set, 0, 0x7000}));
    TRY(PAPI_attach(set, (unsigned long)getpid()));
    TRY(PAPI_attach(set, 0));
    TRY(PAPI_attach(set, 0x7ffffff0));
    TRY(PAPI_detach(set));
    TRY(SET(PAPI_DOMAIN, .domain = {0, set, PAPI_DOM_USER}));
    TRY(SET(PAPI_DOMAIN, .domain = {0, set, 0}));
    TRY(SET(PAPI_GRANUL, .granularity = {0, set, PAPI_GRN_THR}));
    TRY(SET(PAPI_GRANUL, .granularity = {0, set, 0}));
    TRY(SET(PAPI_INHERIT, .inherit = {set, PAPI_INHERIT_ALL}));
    TRY(SET(PAPI_INHERIT, .inherit = {set, 2}));
    TRY(SET(PAPI_CPU_ATTACH, .cpu = {set, WILD}));
    TRY(SET(PAPI_DATA_ADDRESS, .addr.eventset = set));
    TRY(GET(PAPI_DOMAIN, .domain.eventset = set));
    TRY(GET(PAPI_GRANUL, .granularity.eventset = set));
    TRY(GET(PAPI_INHERIT, .inherit.eventset = set));
    TRY(GET(PAPI_ATTACH, .attach.eventset = set));
    TRY(GET(PAPI_DETACH, .attach.eventset = set));
    TRY(GET(PAPI_CPU_ATTACH, .cpu.eventset = set));
}

static void try_library(void)
{
    try_events();
    try_components();
    try_options();
    try_the_rest();
}

/* Exits with 1 if the library cannot count the kernel's software events. */
int main(void)
{
    off = PAPI_get_component_index("perf_event_uncore");
    try_library();
    try_set();
    if (PAPI_disable_component(off) != PAPI_OK || PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT ||
        PAPI_query_named_event(FAULTS) != PAPI_OK || PAPI_event_name_to_code(FAULTS, &faults) != PAPI_OK ||
        PAPI_event_name_to_code(CLOCK, &task_clock) != PAPI_OK)
        return 1;
    state = NO_SET;
    try_library();
    try_names();
    try_walks();
    for (; state < STATES; state++) {
        try_set();
        try_set_options();
    }
    return 0;
}
