/* Events that users define, through PAPI_USER_EVENTS_FILE and PAPI_CSV_EVENT_FILE. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/fixtures.h"

#define FAULTS "perf::PAGE-FAULTS"
#define MINOR "perf::MINOR-FAULTS"
#define GOOD_ROW "EVENT,GOOD,NOT_DERIVED," FAULTS "\n"

enum { PAGES = 1000, TEXT_SIZE = 8192 };

static char path[64];
static char faults[TEXT_SIZE];

static void name_file(const char *variable, const char *text)
{
    int fd;

    strcpy(path, "/tmp/user_events.XXXXXX");
    fd = mkstemp(path);
    CHECK(fd >= 0 && write(fd, text, strlen(text)) == (ssize_t)strlen(text) && close(fd) == 0);
    CHECK(setenv(variable, path, 1) == 0);
}

/* Starts the library afresh with the text as the file that the variable names, and keeps what it says of it. */
static void load_as(const char *variable, const char *text)
{
    PAPI_shutdown();
    name_file(variable, text);
    init_library();
    snprintf(faults, sizeof faults, "%s", PAPIX_last_error());
    CHECK(unlink(path) == 0);
    need_event(FAULTS);
}

static void load(const char *text)
{
    load_as("PAPI_USER_EVENTS_FILE", text);
}

static void load_cleanly(const char *text)
{
    load(text);
    if (faults[0] != '\0')
        check_failed(__FILE__, __LINE__, "%s", faults);
}

/* Runs until two readings agree, since the code itself, or a sanitizer, takes a fault now and then. */
static long long reading_of(const char *name)
{
    int set = PAPI_NULL;
    long long value = 0, before = 0;

    CHECK_OK(PAPI_create_eventset(&set));
    CHECK_OK(PAPI_add_named_event(set, name));
    for (int run = 0; run < 2 || (value != before && run < 10); run++) {
        before = value;
        CHECK_OK(PAPI_start(set));
        touch_pages(PAGES);
        CHECK_OK(PAPI_stop(set, &value));
    }
    CHECK_OK(PAPI_cleanup_eventset(set));
    CHECK_OK(PAPI_destroy_eventset(&set));
    return value;
}

static const PAPI_event_info_t *info_of(const char *name)
{
    static PAPI_event_info_t info;
    int code;

    CHECK_OK(PAPI_event_name_to_code(name, &code));
    CHECK_OK(PAPI_get_event_info(code, &info));
    return &info;
}

/* A way to save a file: what comes first, and what stands around each field and ends each row. */
struct form {
    const char *head, *open, *close, *separator, *end;
};

static void write_in_form(char *text, struct form form)
{
    static const char *const rows[][7] = {
        {"EVENT", "FAULTS", "NOT_DERIVED", FAULTS, "LDESC", "Page faults of both kinds"},
        {"EVENT", "FAULTS_TWICE", "DERIVED_ADD", FAULTS, MINOR},
        {"EVENT", "FAULTS_LESS", "DERIVED_INFIX", "N0-10-1", FAULTS},
        {"EVENT", "MINOR_PERCENT", "DERIVED_INFIX", "N0/N1*100", MINOR, FAULTS},
        {"EVENT", "TOUCHED_KIB", "DERIVED_POSTFIX", "N0|4|*|", "FAULTS"}};

    text = stpcpy(text, form.head);
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++)
        for (const char *const *field = rows[row]; *field; field++)
            text += sprintf(text, "%s%s%s%s", form.open, *field, form.close, field[1] ? form.separator : form.end);
}

static void check_text(const char *text)
{
    load_cleanly(text);
    CHECK_EQ(reading_of("FAULTS"), 1000);
    CHECK_EQ(reading_of("FAULTS_TWICE"), 2000);
    CHECK_EQ(reading_of("FAULTS_LESS"), 989);
    CHECK_EQ(reading_of("MINOR_PERCENT"), 100);
    CHECK_EQ(reading_of("TOUCHED_KIB"), 4000);
    CHECK(strcasecmp(info_of("FAULTS")->long_descr, "Page faults of both kinds") == 0);
}

static void check_form(const char *head, const char *open, const char *close, const char *separator, const char *end)
{
    char text[TEXT_SIZE];

    write_in_form(text, (struct form){head, open, close, separator, end});
    check_text(text);
}

static void clean_file(void)
{
    check_form("# Five events\n", "", "", ",", "\n");
}

static void line_ends(void)
{
    char text[TEXT_SIZE];

    check_form("", "", "", ",", "\r\n");
    check_form("", "", "", ",", "\r");
    write_in_form(text, (struct form){"", "", "", ",", "\n"});
    text[strlen(text) - 1] = '\0';
    check_text(text);
}

static void byte_order_mark(void)
{
    check_form("\357\273\277", "", "", ",", "\n");
    check_form("\357\273\277# A comment\n", "", "", ",", "\n");
    check_form("\357\273\277CPU,any\n", "", "", ",", "\n");
}

static void semicolons_and_tabs(void)
{
    check_form("", "", "", ";", "\n");
    check_form("", "", "", "\t", "\n");
}

static void quoted_fields(void)
{
    check_form("", "\"", "\"", ",", "\n");
    check_form("\357\273\277", " \" ", " \" ", ";", ";\"\";\"\"\r\n");
}

static void lower_case(void)
{
    char text[TEXT_SIZE];

    write_in_form(text, (struct form){"CPU,ANY\n", "", "", ",", "\n"});
    for (char *at = text; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
    check_text(text);
}

static void padded_and_empty_rows(void)
{
    check_form("\n \n", " \t", "\t ", ",", "\n\n");
    check_form(",,,\n", "", "", ",", ",,,\n,,,,,\n");
}

static void title_rows(void)
{
    check_form("Events of our solver\nKind,Name,Type,Formula\n", "", "", ",", "\n");
    check_form("CPU,any\nEvent,Name,Type,Formula\n", "", "", ",", "\n");
}

static void trailing_comments(void)
{
    check_form("CPU,any # everywhere\n", "", "", ",", " # see the notes, page 2\n");
    check_form("", "\"", "\"", ",", ",# see the notes\n");
}

static void cpu_lines_for_every_machine(void)
{
    check_form("CPU,perf\n", "", "", ",", "\n");
    check_form("CPU,*\n", "", "", ",", "\n");
    check_form("CPU none2\nCPU any\n", "", "", ",", "\n");
}

static const char *name_of_core_pmu(void)
{
    static const char *const starts[] = {"amd64_fam", "arm_", "hsw", "bdw", "sk", "clx", "ic", "spr"};

    need_event(FAULTS);
    for (char *const *name = PAPI_get_component_info(0)->pmu_names; *name; name++)
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
            if (strncmp(*name, starts[i], strlen(starts[i])) == 0)
                return *name;
    skip("this test knows no name of libpfm4 for this CPU");
}

static void a_cpu_line_for_this_machine(void)
{
    char head[PAPI_HUGE_STR_LEN];

    sprintf(head, "CPU %s\n", name_of_core_pmu());
    check_form(head, "", "", ",", "\n");
}

static void a_row_for_another_cpu_says_so(void)
{
    load_cleanly("CPU,nonesuch\n" GOOD_ROW);
    CHECK(PAPI_query_named_event("GOOD") != PAPI_OK);
    CHECK_REASON("nonesuch");
}

static long long value_of(const char *type, const char *formula)
{
    char text[256];

    sprintf(text, "EVENT,X,DERIVED_%s,%s," FAULTS "," MINOR "\n", type, formula);
    load_cleanly(text);
    return reading_of("X");
}

/* The row is line 2 of 3. */
static void check_bad_row(const char *row, const char *cause)
{
    char text[TEXT_SIZE];

    sprintf(text, "EVENT,FIRST,NOT_DERIVED," FAULTS "\n%s\n" GOOD_ROW, row);
    load(text);
    sprintf(text, "%s:2: ", path);
    CHECK_CONTAINS(faults, text);
    CHECK_CONTAINS(faults, cause);
    CHECK(PAPI_query_named_event("X") != PAPI_OK);
    CHECK_REASON(cause);
    CHECK_EQ(reading_of("FIRST"), PAGES);
    CHECK_EQ(reading_of("GOOD"), PAGES);
}

static void formulas_follow_ordinary_arithmetic(void)
{
    CHECK_EQ(value_of("INFIX", "100-10-1"), 89);
    CHECK_EQ(value_of("INFIX", "N0/10*2"), 200);
    CHECK_EQ(value_of("INFIX", "N0/N1*100"), 100);
    CHECK_EQ(value_of("INFIX", "N0+N1*3"), 4000);
}

static void a_division_by_zero_gives_zero(void)
{
    CHECK_EQ(value_of("INFIX", "N0/(N1-N1)"), 0);
    CHECK_EQ(value_of("POSTFIX", "N0|0|/|7|+|"), 7);
}

static void a_stray_parenthesis_is_a_fault(void)
{
    check_bad_row("EVENT,X,DERIVED_INFIX,N0+N1)," FAULTS "," MINOR, "')'");
}

static void spaces_signs_and_decimals(void)
{
    CHECK_EQ(value_of("INFIX", "N0 + N1"), 2000);
    CHECK_EQ(value_of("INFIX", "n0+n1"), 2000);
    CHECK_EQ(value_of("INFIX", "N0*0.5"), 500);
    CHECK_EQ(value_of("INFIX", "N0*1e3"), 1000000);
    CHECK_EQ(value_of("INFIX", "-N0"), -1000);
    CHECK_EQ(value_of("POSTFIX", "N0 | N1 | + "), 2000);
}

static void only_the_result_is_truncated(void)
{
    load_cleanly("EVENT,HALF,DERIVED_INFIX,N0/(N1*2)," FAULTS "," MINOR "\nEVENT,PERCENT,DERIVED_INFIX,100*N0,HALF\n");
    CHECK_EQ(reading_of("HALF"), 0);
    CHECK_EQ(reading_of("PERCENT"), 50);
}

static bool kernel_tells_the_clock_rate(void)
{
    FILE *cpuinfo = fopen("/proc/cpuinfo", "r");
    bool tells = access("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq", R_OK) == 0;

    CHECK(cpuinfo);
    for (char line[256]; !tells && fgets(line, sizeof line, cpuinfo);)
        tells = strncmp(line, "cpu MHz", 7) == 0 || strncmp(line, "clock", 5) == 0;
    fclose(cpuinfo);
    return tells;
}

static void the_other_types(void)
{
    load_cleanly("EVENT,THRICE,DERIVED_INFIX,3*N0," FAULTS "\nEVENT,SUB,DERIVED_SUB,THRICE," MINOR "\n"
                 "EVENT,CMPD,DERIVED_CMPD,THRICE," MINOR "\nEVENT,HZ,DERIVED_INFIX,#," FAULTS "\n"
                 "EVENT,PS,DERIVED_PS," FAULTS ",THRICE\nEVENT,ADD_PS,DERIVED_ADD_PS," FAULTS ",THRICE," MINOR "\n");
    CHECK_EQ(reading_of("SUB"), 2000);
    CHECK_EQ(reading_of("CMPD"), 3000);
    if (!kernel_tells_the_clock_rate()) {
        CHECK_EQ(PAPI_query_named_event("HZ"), PAPI_ENOEVNT);
        CHECK_REASON("needs the CPU's clock rate");
        return;
    }
    CHECK_RANGE(reading_of("HZ"), 1000000, 100000000000);
    CHECK_EQ(reading_of("PS"), 3 * reading_of("HZ"));
    CHECK_EQ(reading_of("ADD_PS"), 4 * reading_of("HZ"));
}

static void bad_formulas_give_file_line_and_cause(void)
{
    check_bad_row("EVENT,X,DERIVED_INFIX,N0%7," FAULTS, "'%7'");
    check_bad_row("EVENT,X,DERIVED_INFIX,N0^2," FAULTS, "'^2'");
    check_bad_row("EVENT,X,DERIVED_INFIX,N0+N5," FAULTS, "N5");
    check_bad_row("EVENT,X,DERIVED_POSTFIX,N0|+|," FAULTS, "needs two values");
}

static void misspellings_give_file_line_and_cause(void)
{
    check_bad_row("EVENT,X,DERIVED_SUM," FAULTS, "DERIVED_SUM");
    check_bad_row("EVENT,X,NOT_DERIVED,perf::PAGE-FALTS", "perf::PAGE-FALTS");
}

static void a_term_must_come_earlier(void)
{
    check_bad_row("EVENT,X,DERIVED_ADD,X," FAULTS, "X");
    check_bad_row("EVENT,X,NOT_DERIVED,GOOD", "GOOD");
}

static void a_thousand_events_load(void)
{
    static char text[64 * 1000];
    char *end = text;

    for (int i = 1; i <= 1000; i++)
        end += sprintf(end, "EVENT,E%d,DERIVED_INFIX,N0+%d," FAULTS "\n", i, i);
    load_cleanly(text);
    CHECK_EQ(reading_of("E61"), PAGES + 61);
    CHECK_EQ(reading_of("E1000"), PAGES + 1000);
}

static void events_that_double_are_refused_at_the_limit(void)
{
    char text[TEXT_SIZE], *end = stpcpy(text, "EVENT,E0,NOT_DERIVED," FAULTS "\n");

    for (int i = 1; i <= 64; i++)
        end += sprintf(end, "EVENT,E%d,DERIVED_ADD,E%d,E%d\n", i, i - 1, i - 1);
    load(text);
    CHECK_EQ(reading_of("E10"), 1024 * PAGES);
    CHECK(PAPI_query_named_event("E64") != PAPI_OK);
    CHECK(PAPI_query_named_event("E14") != PAPI_OK);
    CHECK_REASON("steps");
}

static void a_missing_file_disables_nothing(void)
{
    static const char *const variables[] = {"PAPI_USER_EVENTS_FILE", "PAPI_CSV_EVENT_FILE"};
    int verdict;

    need_event(FAULTS);
    verdict = PAPI_query_event(PAPI_TOT_INS);
    for (int i = 0; i < 2; i++) {
        PAPI_shutdown();
        CHECK(setenv(variables[i], "/nonexistent/events.csv", 1) == 0);
        init_library();
        CHECK_REASON("/nonexistent/events.csv");
        CHECK_REASON("No such file");
        CHECK_EQ(reading_of(FAULTS), PAGES);
        CHECK_EQ(PAPI_query_event(PAPI_TOT_INS), verdict);
        CHECK(unsetenv(variables[i]) == 0);
    }
}

static void descriptions_keep_their_commas(void)
{
    load_cleanly("EVENT,X,NOT_DERIVED," FAULTS ",SDESC,Faults,LDESC,\"faults, all kinds\",NOTE,kept\n");
    CHECK(strcmp(info_of("X")->short_descr, "Faults") == 0);
    CHECK(strcmp(info_of("X")->long_descr, "faults, all kinds") == 0);
    CHECK(strcmp(info_of("X")->note, "kept") == 0);
}

static void a_users_preset_overrides_the_table(void)
{
    load_cleanly("PRESET,PAPI_TOT_CYC,DERIVED_ADD," FAULTS "," MINOR "\nEVENT,X,DERIVED_INFIX,N0+1,PAPI_TOT_CYC\n");
    CHECK_EQ(reading_of("PAPI_TOT_CYC"), 2000);
    CHECK_EQ(reading_of("X"), 2001);
    CHECK_CONTAINS(info_of("PAPI_TOT_CYC")->name[1], "MINOR-FAULTS");
}

static void presets_that_name_each_other_are_refused(void)
{
    load("PRESET,PAPI_BR_TKN,NOT_DERIVED,PAPI_BR_NTK\nPRESET,PAPI_BR_NTK,NOT_DERIVED,PAPI_BR_TKN\n" GOOD_ROW);
    CHECK(PAPI_query_event(PAPI_BR_TKN) != PAPI_OK);
    CHECK_EQ(reading_of("GOOD"), PAGES);
}

static void a_csv_file_replaces_the_table(void)
{
    load_as("PAPI_CSV_EVENT_FILE", "cpu;any\r\npreset;PAPI_L1_DCM;derived_infix;N0-10-1;" FAULTS "\r\n");
    CHECK_EQ(strlen(faults), 0);
    CHECK_EQ(reading_of("PAPI_L1_DCM"), 989);
    CHECK(PAPI_query_event(PAPI_TOT_INS) != PAPI_OK);
}

static void a_users_preset_overrides_a_csv_file(void)
{
    char additions[sizeof path];

    name_file("PAPI_USER_EVENTS_FILE", "PRESET,PAPI_L1_DCM,DERIVED_INFIX,5*N0,PAPI_L1_DCM\n");
    strcpy(additions, path);
    load_as("PAPI_CSV_EVENT_FILE", "PRESET,PAPI_L1_DCM,NOT_DERIVED," FAULTS "\n"
                                   "PRESET,PAPI_L1_TCM,DERIVED_INFIX,N0+1,PAPI_L1_DCM\n");
    CHECK(unlink(additions) == 0);
    CHECK_EQ(reading_of("PAPI_L1_DCM"), 5000);
    CHECK_EQ(reading_of("PAPI_L1_TCM"), 1001); /* the table's rows keep the table's meaning of their terms */
}

static void a_file_of_the_first_release_gives_the_same_results(void)
{
    extern const char embedded_released_events_csv[];
    static const char *const names[] = {"FAULTS", "MINOR",       "SUM",     "LESS",       "FIRST",        "KIB",
                                        "THIRD",  "WHOLE_AGAIN", "PERCENT", "SHARE",      "TOWARDS_ZERO", "BY_ZERO",
                                        "EXACT",  "TOO_LARGE",   "POSTFIX", "PAPI_TLB_SD"};

    load_cleanly(embedded_released_events_csv);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        CHECK_EQ(reading_of(names[i]), strtoll(info_of(names[i])->note, NULL, 10));
    CHECK_CONTAINS(info_of("KIB")->long_descr, "Minor, and \"major\"");
}

TEST_MAIN(CASE(a_file_of_the_first_release_gives_the_same_results), CASE(clean_file), CASE(line_ends),
          CASE(byte_order_mark), CASE(semicolons_and_tabs), CASE(quoted_fields), CASE(lower_case),
          CASE(padded_and_empty_rows), CASE(title_rows), CASE(trailing_comments), CASE(cpu_lines_for_every_machine),
          CASE(a_cpu_line_for_this_machine), CASE(a_row_for_another_cpu_says_so),
          CASE(formulas_follow_ordinary_arithmetic), CASE(a_division_by_zero_gives_zero),
          CASE(a_stray_parenthesis_is_a_fault), CASE(spaces_signs_and_decimals), CASE(only_the_result_is_truncated),
          CASE(the_other_types), CASE(bad_formulas_give_file_line_and_cause),
          CASE(misspellings_give_file_line_and_cause), CASE(a_term_must_come_earlier), CASE(a_thousand_events_load),
          CASE(events_that_double_are_refused_at_the_limit), CASE(a_missing_file_disables_nothing),
          CASE(descriptions_keep_their_commas), CASE(a_users_preset_overrides_the_table),
          CASE(presets_that_name_each_other_are_refused), CASE(a_csv_file_replaces_the_table),
          CASE(a_users_preset_overrides_a_csv_file))
