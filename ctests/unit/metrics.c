/* Metric files, and the steps from a definition to a value. No event is counted. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "metrics/metrics.h"
#include "os/error.h"
#include "support/fixtures.h"

#define ICE_LAKE "# machine GenuineIntel, 6 106 cpu -\nlet smt_on = 1\n"
#define ALDER_LAKE "# machine GenuineIntel, 6 151 cpu_core -, 6 151 cpu_atom -\nlet smt_on = 1\n"
#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { MOST = 64 };

static struct metrics *metrics;
static const struct metric *bound;
static struct metric_input inputs[MOST];
static int bound_count;

static const char *refuse_absent(void *context, const char *event)
{
    (void)context;
    return strstr(event, "absent") ? "this CPU lacks it" : NULL;
}

static int load_on(const char *machine, const char *text)
{
    metrics_close(metrics);
    CHECK_OK(metrics_open_stored(machine, &metrics));
    metrics_ask_with(metrics, refuse_absent, NULL);
    return text ? metrics_load_text(metrics, text, strlen(text), "m.txt") : PAPI_OK;
}

static void load(const char *text)
{
    if (load_on(ICE_LAKE, text) != PAPI_OK)
        check_failed(__FILE__, __LINE__, "%s", error_text());
}

static const char *fault_of(const char *text)
{
    CHECK_EQ(load_on(ICE_LAKE, text), PAPI_EINVAL);
    return error_text();
}

/* The first name has the count 100, the second 200, and so on. */
static void count(const char *const *names)
{
    int size = 0;

    for (; names[size]; size++)
        inputs[size] = (struct metric_input){100 * (size + 1), QUALITY_EXACT};
    CHECK((bound_count = metrics_bind(metrics, names, size, &bound)) >= 0);
}

static const struct metric *find(const char *name)
{
    for (int i = 0; i < bound_count; i++)
        if (strcmp(bound[i].name, name) == 0)
            return &bound[i];
    return NULL;
}

static struct metric_result result_of(const char *name)
{
    if (!find(name))
        check_failed(__FILE__, __LINE__, "%s is not bound", name);
    return metric_evaluate(find(name), inputs, 2);
}

#define CHECK_VALUE(name, expected) CHECK(fabs(result_of(name).value - (expected)) < 1e-9)

static const char *planned(const char *wanted)
{
    static char list[1024];
    const struct metric_event *events;
    char *end = list;

    CHECK_OK(wanted ? metrics_want(metrics, wanted, PREFER_GROUP) : metrics_want_loaded(metrics));
    *end++ = '[';
    for (int i = 0; i < metrics_events(metrics, &events); i++)
        end += sprintf(end, "%s%s%s", i ? " " : "", events[i].refusal ? "!" : "", events[i].name);
    strcpy(end, "]");
    return list;
}

static void a_metric_is_arithmetic_over_events_metrics_and_time(void)
{
    load("let kib = 4 * {perf::PAGE-FAULTS}\nmetric rate = kib / seconds\n unit: KiB/s\n label: Touched\n"
         "twice = 2 * RATE + threads_per_core\nlet threads_per_core = 3\n");
    count(NAMES("page_faults"));
    CHECK_VALUE("rate", 200);
    CHECK_VALUE("twice", 403);
    CHECK(!find("kib") && find("rate")->uses_seconds && !find("rate")->wanted);
    CHECK(strcmp(find("rate")->unit, "KiB/s") == 0 && strcmp(find("rate")->label, "Touched") == 0);
}

static void a_file_reads_the_same_however_it_was_saved(void)
{
    static const char *const forms[] = {"\xef\xbb\xbfmetric m = a / b\r\n  unit: %\r\n",
                                        "My metrics\n\nCPU metrics\nMETRIC m=A/B  # why\rUnit = \"%\"",
                                        "Metric definitions\nCPU any\nm\xc2\xa0=\xc2\xa0{a}\t/ b\n\n\tunit % # of b\n"};

    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        load(forms[i]);
        count(NAMES("a", "b"));
        CHECK_VALUE("m", 0.5);
        CHECK(strcmp(find("m")->unit, "%") == 0);
    }
}

static void faults_name_their_file_and_line(void)
{
    CHECK_CONTAINS(fault_of("a = 1\n\nb = (x +\n"), "m.txt:3: the formula ends");
    CHECK_CONTAINS(fault_of("metric ipc instructions/cycles"), "m.txt:1: 'ipc instructions/cycles' is no definition");
    CHECK_CONTAINS(fault_of("a = 1\nlable: x"), "m.txt:2: 'lable: x' is no definition");
    CHECK_CONTAINS(fault_of("my rate = 1\n unit: s"), "'my rate' is no name");
    CHECK_CONTAINS(fault_of("= 1"), "must come before");
    CHECK_CONTAINS(fault_of("seconds = 1"), "has a meaning");
    CHECK_CONTAINS(fault_of("unit = s"), "must follow a definition");
    CHECK_CONTAINS(fault_of("a = {b"), "needs '}'");
    CHECK_CONTAINS(fault_of("a = 0,5 * b"), "decimal point");
    CHECK_CONTAINS(fault_of("event e ="), "must follow the '='");
    CHECK_CONTAINS(fault_of("group g = cpu/event=1"), "closing '/'");
    CHECK_CONTAINS(fault_of("CPU,skx,icx\na = 1"), "m.txt:1: a CPU line");
    CHECK_CONTAINS(fault_of("a = b\nb = c\nc = a + 1"), "m.txt:3: a is defined in terms of itself");
    CHECK_CONTAINS(fault_of("only words"), "defines no metric");
    CHECK_CONTAINS(fault_of(""), "defines no metric");
    CHECK_CONTAINS(fault_of("\xff\xfe"), "UTF-16");
    CHECK_CONTAINS(fault_of("a=(\nb=(\nc=(\nd=(\ne=(\nf=("), "and 2 more faults");
    CHECK_EQ(metrics_load_file(metrics, "/nonexistent/m.txt", PIPES_TOO), PAPI_ESYS);
    CHECK_CONTAINS(error_text(), "/nonexistent/m.txt: the file cannot be read");
}

static void a_faulty_metric_has_no_value_and_spoils_no_other(void)
{
    fault_of("ipc = (\nbased = ipc + 1\ngood = x\nloop = loop\n");
    CHECK_CONTAINS(planned(NULL), "[x]");
    count(NAMES("x", "instructions", "cycles"));
    CHECK_VALUE("good", 100);
    CHECK_CONTAINS(result_of("ipc").reason, "m.txt:1:");
    CHECK_CONTAINS(result_of("based").reason, "m.txt:1:");
    CHECK_CONTAINS(result_of("loop").reason, "in terms of itself");
}

static const char *chain(int length, const char *formula)
{
    static char text[1 << 16];
    char *end = text;

    for (int i = 0; i < length; i++) {
        end += sprintf(end, "m%d = ", i);
        for (const char *at = formula; *at; at++)
            end += *at == '@' ? sprintf(end, "m%d", i + 1) : sprintf(end, "%c", *at);
        *end++ = '\n';
    }
    *end = '\0';
    return text;
}

static void limits_are_refused_quickly(void)
{
    char wide[8192] = "wide = 0";

    load(chain(64, "@"));
    CHECK_CONTAINS(fault_of(chain(100, "@")), "nested more than 64 deep");
    CHECK_CONTAINS(fault_of(chain(60, "@+@")), "steps");
    for (int i = 0; i <= 256; i++)
        sprintf(wide + strlen(wide), "+e%d", i);
    load(wide);
    planned("wide");
    count(NAMES("e0"));
    CHECK_CONTAINS(result_of("wide").reason, "more than 256 events");
    char *many = calloc(10001, 16), *end = many;
    for (int i = 0; i < 10000; i++)
        end += sprintf(end, "m%d = e%d\n", i, i);
    load(many);
    CHECK_EQ(metrics_want_loaded(metrics), PAPI_EINVAL);
    CHECK_CONTAINS(error_text(), "more than 2048 events");
    strcpy(end, "one_more = 1\n");
    CHECK_CONTAINS(fault_of(many), "m.txt:10001: the file has more than 10000 definitions");
    free(many);
    load("group a = b\ngroup b = a");
    CHECK_EQ(metrics_want(metrics, "a", PREFER_GROUP), PAPI_EINVAL);
    CHECK_CONTAINS(error_text(), "break the circle");
}

static void a_value_says_how_good_it_is(void)
{
    load("ratio = a / b\nzero = a / (b - b)\nrough = a\n approximate: a guess\non_rough = rough\ntime = 1 / seconds");
    count(NAMES("a", "b"));
    CHECK(result_of("ratio").quality == QUALITY_EXACT && result_of("on_rough").quality == QUALITY_ESTIMATE);
    CHECK(isnan(result_of("zero").value));
    CHECK_CONTAINS(result_of("zero").reason, "divides by zero");
    CHECK_CONTAINS(metric_evaluate(find("time"), inputs, NAN).reason, "time is not known");
    inputs[1].quality = QUALITY_LOWER_BOUND;
    CHECK_EQ(result_of("ratio").quality, QUALITY_ESTIMATE);
    inputs[1].quality = QUALITY_NOT_COUNTED;
    CHECK(isnan(result_of("ratio").value) && result_of("ratio").quality == QUALITY_NOT_COUNTED);
}

static void only_what_can_count_and_is_needed_is_planned(void)
{
    load("event e = absent1 second third\nm = absent2\nm = e + (on if smt_on else off)\nnone = a + absent3\n"
         "apart = x / y\nevent gone = absent5\ngroup g = m none absent4 gone apart e ipc");
    CHECK_CONTAINS(planned("g"), "[second on !absent4 !gone x y PAPI_TOT_INS PAPI_TOT_CYC]");
    count(NAMES("second", "on"));
    CHECK_VALUE("m", 300);
    CHECK_CONTAINS(find("none")->missing, "m.txt:4: absent3: this CPU lacks it");
    CHECK_CONTAINS(find("apart")->missing, "x was not counted");
}

static void unknown_names_are_refused_with_the_known(void)
{
    load(NULL);
    CHECK_EQ(metrics_want(metrics, "nonsense,ipc", PREFER_GROUP), PAPI_EINVAL);
    CHECK_CONTAINS(error_text(), "there is no group 'nonsense'; the groups are default, ipc, branch");
    CHECK_CONTAINS(planned("tlb"), "[PAPI_TOT_INS PAPI_TOT_CYC PAPI_TLB_DM PAPI_TLB_IM]");
    CHECK_EQ(metrics_want(metrics, "cpu_us", PREFER_METRIC), PAPI_EINVAL);
    CHECK_CONTAINS(error_text(), "cpu_use");
    CHECK_EQ(metrics_want(metrics, "", PREFER_METRIC), PAPI_EINVAL);
}

static void the_released_groups_keep_their_events(void)
{
    static const char *const groups[][2] = {
        {"default", "[perf::TASK-CLOCK perf::CONTEXT-SWITCHES perf::CPU-MIGRATIONS perf::PAGE-FAULTS PAPI_TOT_CYC "
                    "PAPI_TOT_INS PAPI_BR_INS PAPI_BR_MSP]"},
        {"IPC", "[PAPI_TOT_INS PAPI_TOT_CYC]"},
        {"branch", "[PAPI_TOT_INS PAPI_BR_INS PAPI_BR_MSP]"},
        {"cache", "[PAPI_TOT_INS PAPI_L1_DCA PAPI_L1_DCM PAPI_L2_DCA PAPI_L2_DCM PAPI_L3_TCA PAPI_L3_TCM]"},
        {"flops", "[PAPI_FP_OPS PAPI_SP_OPS PAPI_DP_OPS r3c7]"},
        {"software", "[perf::TASK-CLOCK perf::CONTEXT-SWITCHES perf::CPU-MIGRATIONS perf::MINOR-FAULTS "
                     "perf::MAJOR-FAULTS]"}};

    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++) {
        load(NULL);
        CHECK_CONTAINS(planned(groups[i][0]), groups[i][1]);
    }
}

static void events_match_in_any_spelling_with_the_same_modifiers(void)
{
    load("in_kernel = cycles:k / cycles");
    count(NAMES("perf_event:::cpu/instructions/u", "perf::CYCLES:u", "Task_Clock"));
    CHECK_VALUE("ipc", 0.5);
    CHECK_VALUE("cpu_use", 100 * 300 / 2e9);
    count(NAMES("INST_RETIRED.ANY:u", "cycles:k", "other:::task-clock"));
    CHECK_EQ(bound_count, 0);
    count(NAMES("cycles:k", "cycles"));
    CHECK_VALUE("in_kernel", 0.5);
}

static void a_users_name_replaces_only_what_is_shown(void)
{
    load("ipc = 7\nevent instructions = mine\nevent OWN = r11\nown_twice = 2 * OWN");
    count(NAMES("PAPI_TOT_INS", "PAPI_L3_TCM", "own"));
    CHECK_VALUE("ipc", 7);
    CHECK_VALUE("l3_mpki", 2000);
    CHECK_VALUE("own_twice", 600);
}

static void sections_are_for_their_cpus(void)
{
    static const char text[] = "CPU,mine,GenuineIntel,6,0x6a\nm = 1\nCPU,arm_v2\nother = 2\nCPU,mine\nn = 3\n"
                               "CPU,any\nuses = other\n";

    load(text);
    planned("other,uses");
    count(NAMES("a"));
    CHECK(result_of("m").value == 1 && result_of("n").value == 3);
    CHECK_CONTAINS(find("other")->missing, "no definition for this CPU");
    CHECK_CONTAINS(find("uses")->missing, "other has no definition for this CPU");
    CHECK_OK(load_on("# machine arm, 65 3407 cpu -\nlet a = 0", text));
    count(NAMES("a"));
    CHECK(!find("m") && result_of("uses").value == 2);
    CHECK_OK(load_on(NULL, "CPU,arm_v2\nm = a\nneeds = cpus"));
    planned("topdown,needs");
    count(NAMES("a"));
    CHECK_VALUE("m", 100);
    CHECK_CONTAINS(find("topdown1")->missing, "no definition for this CPU");
    CHECK_CONTAINS(find("needs")->missing, "the report does not hold cpus");
}

static void each_kind_of_core_has_its_own_metric(void)
{
    CHECK_OK(load_on(ALDER_LAKE,
                     "CPU,adl_glc\nlet x = r10:u\nCPU,adl_grt\nlet x = {cpu/event=2/}\nCPU,any\nm = x\nall = r30"));
    CHECK_CONTAINS(planned(NULL), "[cpu_core/r10/u cpu_atom/event=2/ r30]");
    count(NAMES("cpu_core/r10/u", "cpu_atom/event=2/", "r30"));
    CHECK(bound_count == 3 && result_of("m").value == 100 && result_of("m_cpu_atom").value == 200);
    CHECK_CONTAINS(find("m")->label, "m (cpu_core)");
}

static void stored_definitions_give_the_same_values(void)
{
    static const char text[] = "let half = 0.5 if cpus > 0 else 9\nm = min(a, half * {b-c}) / seconds\n unit: x/s\n"
                               " approximate: why\nlacking = absent\nunasked = d\ngroup g = m lacking\n";
    char *stored;

    CHECK(metrics_open(&metrics) != PAPI_OK);
    init_library();
    CHECK_OK(metrics_open(&metrics));
    metrics_ask_with(metrics, refuse_absent, NULL);
    CHECK_OK(metrics_load_text(metrics, text, strlen(text), "m.txt"));
    planned("g");
    CHECK_OK(metrics_store(metrics, &stored));
    CHECK(!strstr(stored, "unasked"));
    CHECK_OK(load_on(stored, "later = m * cpus / cpus + nominal_hz * 0"));
    free(stored);
    count(NAMES("x", "b-c", "a"));
    CHECK(result_of("m").value == 50 && result_of("m").quality == QUALITY_ESTIMATE && find("m")->wanted);
    CHECK_VALUE("later", 50);
    CHECK_CONTAINS(find("m")->unit, "x/s");
    CHECK_CONTAINS(find("lacking")->missing, "this CPU lacks it");
}

static const char *verdict(double frontend, double backend, double retiring, double memory)
{
    static const struct metric shares[] = {{.name = "topdown_frontend"},
                                           {.name = "topdown_backend"},
                                           {.name = "topdown_retiring"},
                                           {.name = "topdown_memory"}};
    const struct metric_result results[] = {
        {.value = frontend}, {.value = backend}, {.value = retiring}, {.value = memory}};
    static char text[256];

    return metrics_verdict(shares, results, 4, text, sizeof text) ? text : "none";
}

static void the_verdict_names_the_main_limit_and_the_next_group(void)
{
    CHECK_CONTAINS(verdict(10, 61.6, 20, 50), "mostly waiting for memory (62% of the slots); look at the group memory");
    CHECK_CONTAINS(verdict(10, 60, 20, NAN), "the back end, which waits");
    CHECK_CONTAINS(verdict(50, 20, 20, 15), "the front end");
    CHECK_CONTAINS(verdict(5, 20, 70, 15), "the number of instructions");
    CHECK_CONTAINS(verdict(50, NAN, 20, NAN), "none");
}

static const char *split(const char *text)
{
    static char names[256];
    struct span list = span_of(text), name;
    char *end = names;

    for (int status; (status = event_list_take(&list, &name)) != 0;)
        end += sprintf(end, "<%.*s%s>", QUOTED(name), status < 0 ? "!" : "");
    *end = '\0';
    return names;
}

static void lists_of_events_are_split_outside_terms(void)
{
    CHECK_CONTAINS(split("\"a\";b,\xc2\xa0"
                         "c\r\n cpu/event=1, umask=2/u,d"),
                   "<a><b><c><cpu/event=1, umask=2/u><d>");
    CHECK_CONTAINS(split("a,cpu/event=1,b"), "<a><cpu/event=1!><b>");
    CHECK(!*split(" ,;"));
}

TEST_MAIN(CASE(a_metric_is_arithmetic_over_events_metrics_and_time), CASE(a_file_reads_the_same_however_it_was_saved),
          CASE(faults_name_their_file_and_line), CASE(a_faulty_metric_has_no_value_and_spoils_no_other),
          CASE(limits_are_refused_quickly), CASE(a_value_says_how_good_it_is),
          CASE(only_what_can_count_and_is_needed_is_planned), CASE(unknown_names_are_refused_with_the_known),
          CASE(the_released_groups_keep_their_events), CASE(events_match_in_any_spelling_with_the_same_modifiers),
          CASE(a_users_name_replaces_only_what_is_shown), CASE(sections_are_for_their_cpus),
          CASE(each_kind_of_core_has_its_own_metric), CASE(stored_definitions_give_the_same_values),
          CASE(the_verdict_names_the_main_limit_and_the_next_group), CASE(lists_of_events_are_split_outside_terms))
