/* The reader of event files, without the core. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "definitions/definitions.h"
#include "support/check.h"

#define ROW "EVENT,A,NOT_DERIVED,e\n"

static const struct core_identity ice_lake = {{"GenuineIntel", 6, 0x6a, 0, ""}, "cpu", "icx"};
static struct definitions parsed;

static void parse_for(const char *text, const struct core_identity *cores, int core_count)
{
    definitions_free(&parsed);
    CHECK_OK(definitions_parse(&parsed, text, strlen(text), "test.csv", cores, core_count));
}

static const struct definition *only_row(void)
{
    CHECK_EQ(parsed.count, 1);
    return parsed.rows[0];
}

/* The text's one row as "NAME postfix [term]... <short><long><note>", or as its fault. */
static const char *read_as(const char *text)
{
    static char summary[2048];
    const struct definition *row;
    char postfix[256], *end = summary;

    parse_for(text, &ice_lake, 1);
    row = only_row();
    if (row->fault)
        return row->fault;
    CHECK(formula_postfix(row->formula, postfix, sizeof postfix));
    end += sprintf(end, "%s %s ", row->name, postfix);
    for (int k = 0; k < row->term_count; k++)
        end += sprintf(end, "[%s]", row->terms[k]);
    sprintf(end, " <%s><%s><%s>", row->short_description, row->long_description, row->note);
    return summary;
}

static void terms_keep_their_commas(void)
{
    static const char *const texts[] = {"EVENT,A,DERIVED_ADD,cpu/event=0xc0,umask=0,inv/u,msr/tsc/",
                                        "EVENT,A,DERIVED_ADD,\"cpu/event=0xc0,umask=0,inv/u\",\"msr/tsc/\"",
                                        "EVENT,A,DERIVED_ADD,\"cpu/event=0xc0\",\"umask=0\",\"inv/u\",msr/tsc/",
                                        "EVENT;A;DERIVED_ADD;cpu/event=0xc0,umask=0,inv/u;msr/tsc/",
                                        "EVENT;A;DERIVED_ADD;cpu/event=0xc0;umask=0;inv/u;msr/tsc/",
                                        "EVENT, A, DERIVED_ADD, cpu/event=0xc0, umask=0, inv/u, msr/tsc/"};

    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        CHECK_CONTAINS(read_as(texts[i]), "A N0|N1|+| [cpu/event=0xc0,umask=0,inv/u][msr/tsc/] <><><>");
}

static void texts_lose_one_pair_of_quotes(void)
{
    CHECK_CONTAINS(read_as("EVENT,A,NOT_DERIVED,e,SDESC,'it's, well',ldesc,(a, b),Note,\"\"\"x\"\", y\""),
                   "<it's, well><a, b><\"x\", y>");
    CHECK_CONTAINS(read_as("EVENT,A,NOT_DERIVED,e,NOTE,{n},LDESC,[l],SDESC,<s>"), "<s><l><n>");
    CHECK_CONTAINS(read_as("EVENT,A,NOT_DERIVED,e,SDESC,(a) or (b),LDESC,stalls,NOTE,\"a\" b"),
                   "<(a) or (b)><stalls><\"a\" b>");
    CHECK_CONTAINS(read_as("EVENT,A,NOT_DERIVED,e,SDESC,,LDESC,\"\",NOTE,n,SDESC"), "<><><n>");
}

static void a_hash_is_not_always_a_comment(void)
{
    CHECK_CONTAINS(read_as("EVENT,A,DERIVED_INFIX,# * N0 / #,e# rate, per second"), "A #|N0|*|#|/| [e] <><><>");
    CHECK_CONTAINS(read_as("EVENT,A,NOT_DERIVED,e,SDESC,# of C# calls,LDESC,\"a # b\",NOTE,erratum #12 # \"old"),
                   "<# of C# calls><a # b><erratum #12>");
    CHECK_CONTAINS(read_as("\"# a, b\",c\n\"EVENT\",A,NOT_DERIVED,e,\"# why\",not"), "A N0| [e] <><><>");
}

static void titles_are_skipped(void)
{
    static const char *const titles[] = {"My derived events\n",
                                         "Event,Name,Type,Formula,Terms\n",
                                         "sep=,\n",
                                         "Event list for May\n",
                                         "CPU events for our solver\n",
                                         "Events;;;\n",
                                         "CPU events\n",
                                         "CPU counters 2026\n",
                                         "CPU time,,,,\n",
                                         "CPU L2 cache events\n",
                                         "CPU events for skx\n"};
    char text[256];

    for (size_t i = 0; i < sizeof titles / sizeof *titles; i++) {
        sprintf(text, "%sCPU,icx\n%s" ROW, titles[i], titles[i]);
        CHECK_CONTAINS(read_as(text), "A N0| [e]");
    }
}

static void a_faulty_cpu_line_is_no_title(void)
{
    static const char *const lines[] = {"CPU skx icx\n", "CPU knl knm\n", "CPU mine GenuineIntel 6\n", "CPU \n",
                                        "CPU skylake\n"};
    char text[256];

    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        sprintf(text, "%s" ROW, lines[i]);
        parse_for(text, &ice_lake, 1);
        CHECK(parsed.count == 2 && parsed.rows[0]->line == 1 && parsed.rows[1]->cores == 0);
        CHECK_CONTAINS(parsed.rows[0]->fault, "CPU");
    }
    parse_for("CPU\xc2\xa0knl\n" ROW, &ice_lake, 1);
    CHECK_EQ(only_row()->cores, 0);
}

static void no_break_spaces_are_blanks(void)
{
    CHECK_CONTAINS(read_as("EVENT,\xc2\xa0"
                           "A,\xe2\x80\xafNOT_DERIVED,\xe2\x80\x8b"
                           "e\xc2\xa0"),
                   "A N0| [e]");
}

static void functions_keep_their_commas(void)
{
    CHECK_CONTAINS(read_as("EVENT,A,DERIVED_INFIX,max(N0, min(N1,0.5)),e,f"), "A N0|N1|5|10|/|min|max| [e");
    CHECK_CONTAINS(read_as("EVENT;A;DERIVED_INFIX;N0 if N0 > N1 else 0;e;f"), "A N0|N0|N1|>|0|if| [e");
}

static void bad_rows_name_their_cause(void)
{
    CHECK_CONTAINS(read_as("EVNT,A,NOT_DERIVED,e"), "does not start with EVENT");
    CHECK_CONTAINS(read_as("EVENT,"), "has no name");
    CHECK_CONTAINS(read_as("EVENT,A"), "has no type");
    CHECK_CONTAINS(read_as("EVENT,A,ADD,e,f"), "'ADD' is not a type");
    CHECK_CONTAINS(read_as("EVENT,A,DERIVED_INFIX,N0"), "names no event");
    CHECK_CONTAINS(read_as("EVENT,A,DERIVED_INFIX,N0*0,5,e"), "decimal point");
    CHECK_CONTAINS(read_as("EVENT,A,NOT_DERIVED,e,LDESC,a, b"), "quote a text");
    CHECK_CONTAINS(read_as("EVENT,A,NOT_DERIVED,e,LDESC,\"a, b"), "not closed");
    CHECK_CONTAINS(read_as("PRESET,PAPI_TOT_CYCLES,NOT_DERIVED,e"), "no preset is called PAPI_TOT_CYCLES");
    CHECK_CONTAINS(read_as("<?xml version='1.0'?>\n<events/>"), "no EVENT or PRESET row");
    CHECK_CONTAINS(read_as("CPU,"), "names no CPU");
    CHECK_CONTAINS(read_as("CPU,icx,spr"), "a line of its own");
    CHECK_CONTAINS(read_as("CPU,x,GenuineIntel,6,0x6a,0x6c"), "join several models");
    CHECK_CONTAINS(read_as("CPU,x,GenuineIntel,6,9-1"), "family and models must be");
    CHECK_CONTAINS(read_as("CPU,x,GenuineIntel,99999999999,*"), "family and models must be");
}

static void rows_know_their_place(void)
{
    parse_for("# one\r\n\rEVENT,A\r\n\npreset,papi_tot_ins,not_derived,e", &ice_lake, 1);
    CHECK_EQ(parsed.count, 2);
    CHECK(parsed.rows[0]->fault && strcmp(parsed.rows[0]->name, "A") == 0);
    CHECK_EQ(parsed.rows[0]->line, 3);
    CHECK_EQ(parsed.rows[1]->line, 5);
    CHECK_EQ(parsed.rows[1]->preset, PAPI_TOT_INS & PAPI_PRESET_AND_MASK);
    CHECK_CONTAINS(parsed.rows[1]->source, "test.csv");
}

static unsigned cores_under(const char *cpu_lines, const struct core_identity *cores, int core_count)
{
    char text[256];

    sprintf(text, "%s\n" ROW, cpu_lines);
    parse_for(text, cores, core_count);
    CHECK(!only_row()->fault);
    return only_row()->cores;
}

static void cpu_lines_match_by_name(void)
{
    static const struct core_identity zen[] = {
        {.pfm_pmu = "amd64_fam17h"}, {.pfm_pmu = "amd64_fam17h_zen1"}, {.pfm_pmu = "amd64_fam17h_zen2"}};

    CHECK_EQ(cores_under("cpu,ICX,42", &ice_lake, 1), 1);
    CHECK_EQ(cores_under("CPU icx # ours", &ice_lake, 1), 1);
    CHECK_EQ(cores_under("CPU,icx\n\n# and\nCPU,spr", &ice_lake, 1), 1);
    CHECK_EQ(cores_under("CPU,ic\nCPU,icxx", &ice_lake, 1), 0);
    CHECK_CONTAINS(only_row()->cpu, "ic");
    CHECK_CONTAINS(only_row()->name, "A");
    CHECK_EQ(cores_under("CPU,amd64_fam17h", zen, 3), 3);
    CHECK_EQ(cores_under("CPU,amd64_fam17h_zen1", zen, 3), 3);
    CHECK_EQ(cores_under("CPU,Any", zen, 3), 7);
    CHECK_EQ(cores_under("", zen, 3), 7);
}

static void cpu_lines_match_by_model(void)
{
    static const struct core_identity cores[] = {{{"GenuineIntel", 6, 0x97, 0, ""}, "cpu_core", ""},
                                                 {{"GenuineIntel", 6, 0x97, 0, ""}, "cpu_atom", ""},
                                                 {{"GenuineIntel", 6, 0x9a, 0, ""}, "cpu", ""},
                                                 {{"AuthenticAMD", 25, 0x11, 0, ""}, "cpu", "zen"}};

    CHECK_EQ(cores_under("CPU,x,genuineintel,*,*", cores, 4), 7);
    CHECK_EQ(cores_under("CPU,x,GenuineIntel,6,151", cores, 4), 3);
    CHECK_EQ(cores_under("CPU,x,GenuineIntel,6,0x97 | 0X9A,cpu_core", cores, 4), 5);
    CHECK_EQ(cores_under("CPU,x,GenuineIntel,6,0x97|0x9a,cpu_atom", cores, 4), 2);
    CHECK_EQ(cores_under("CPU,x,AuthenticAMD,0x19,0-1|0x10-0x11", cores, 4), 8);
    CHECK_EQ(cores_under("CPU,x,AuthenticAMD,0x19,0-0x10|0x12-0xff", cores, 4), 0);
    CHECK_EQ(cores_under("CPU,zen,AuthenticAMD,1,1", cores, 4), 0);
}

static void each_section_has_its_own_cpus(void)
{
    parse_for(ROW "CPU,spr\nEVENT,B,BAD\nCPU,icx\n" ROW "CPU,spr\n" ROW, &ice_lake, 1);
    CHECK_EQ(parsed.count, 4);
    for (int i = 0; i < 4; i++)
        CHECK(!parsed.rows[i]->fault && parsed.rows[i]->cores == (i % 2 == 0));
}

static void the_tables_names_work_in_users_files(void)
{
    char names[MAX_TABLE_CPUS][CPU_NAME_SIZE], line[CPU_NAME_SIZE + 8];
    int count = definitions_table_cpus(names, MAX_TABLE_CPUS), by_model = 0;
    struct core_identity core;

    CHECK(!definitions_table_cpu("nonesuch", &core));
    for (int i = 0; i < count; i++) {
        CHECK(definitions_table_cpu(names[i], &core));
        if (core.cpu.model < 0)
            continue;
        core.pfm_pmu[0] = '\0';
        sprintf(line, "CPU,%.63s", names[i]);
        CHECK_EQ(cores_under(line, &core, 1), 1);
        by_model++;
    }
    CHECK(by_model > 0);
}

/* The table has a quicker walk of its own, which must find the same rows. */
static void the_table_reads_as_a_users_file_does(void)
{
    extern const unsigned char embedded_papi_events_csv[];
    char names[MAX_TABLE_CPUS][CPU_NAME_SIZE];
    int count = definitions_table_cpus(names, MAX_TABLE_CPUS);

    CHECK_RANGE(count, 1, MAX_TABLE_CPUS - 1);
    for (int i = 0; i < count; i++) {
        struct definitions table = {0};
        struct core_identity core;
        int found = 0;

        CHECK(definitions_table_cpu(names[i], &core));
        CHECK_OK(definitions_load_table(&table, &core, 1));
        parse_for((const char *)embedded_papi_events_csv, &core, 1);
        for (int k = 0; k < parsed.count; k++) {
            CHECK(!parsed.rows[k]->fault);
            if (parsed.rows[k]->cores && (found == table.count || table.rows[found++]->line != parsed.rows[k]->line))
                check_failed(__FILE__, __LINE__, "%s lacks line %d", names[i], parsed.rows[k]->line);
        }
        CHECK_EQ(found, table.count);
        definitions_free(&table);
    }
}

static const char *with_repeats(const char *start, const char *part, int times)
{
    static char text[1 << 20];
    char *end = stpcpy(text, start);

    while (times-- > 0)
        end = stpcpy(end, part);
    return text;
}

static void limits(void)
{
    CHECK_CONTAINS(read_as(with_repeats("EVENT,A,DERIVED_CMPD", ",e", MAX_TERMS)), "A N0| [e][e]");
    CHECK_CONTAINS(read_as(with_repeats("EVENT,A,DERIVED_CMPD", ",e", MAX_TERMS + 1)), "more than 64 terms");
    CHECK_CONTAINS(read_as(with_repeats("EVENT,", "A", PAPI_MAX_STR_LEN)), "name is longer than 127");
    CHECK_CONTAINS(read_as(with_repeats("EVENT,A,NOT_DERIVED,", "e", MAX_LINE_BYTES)), "line is longer");
    parse_for(with_repeats("", ROW, MAX_FILE_ROWS), &ice_lake, 1);
    CHECK(parsed.count == MAX_FILE_ROWS && !parsed.rows[MAX_FILE_ROWS - 1]->fault);
    parse_for(with_repeats("", ROW, 2 * MAX_FILE_ROWS), &ice_lake, 1);
    CHECK_RANGE(parsed.count, MAX_FILE_ROWS, MAX_FILE_ROWS + 2);
    CHECK_CONTAINS(parsed.rows[parsed.count - 1]->fault, "more than 10000 rows");
}

static const char *fault_of_path(const char *path)
{
    definitions_free(&parsed);
    CHECK_OK(definitions_load_file(&parsed, path, &ice_lake, 1));
    CHECK(only_row()->fault && only_row()->line == 0 && strcmp(only_row()->source, path) == 0);
    return only_row()->fault;
}

static const char *fault_of_bytes(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "w");

    CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return fault_of_path(path);
}

static void paths_that_are_no_event_file(void)
{
    char folder[] = "/tmp/event_file.XXXXXX";

    CHECK(mkdtemp(folder) && chdir(folder) == 0 && mkfifo("pipe", 0600) == 0);
    CHECK_CONTAINS(fault_of_path("missing"), "No such file");
    CHECK_CONTAINS(fault_of_path("."), "a folder");
    CHECK_CONTAINS(fault_of_path("pipe"), "a pipe");
    CHECK_CONTAINS(fault_of_path("/dev/zero"), "a device");
    CHECK_CONTAINS(fault_of_bytes("file", "\xff\xfe#\0\n\0", 6), "is in UTF-16");
    CHECK_CONTAINS(fault_of_bytes("file", "\177ELF\2\1\1\0", 8), "binary");
    CHECK(truncate("file", MAX_FILE_BYTES + 1) == 0);
    CHECK_CONTAINS(fault_of_path("file"), "larger than 4 MiB");
    CHECK(unlink("pipe") == 0 && unlink("file") == 0 && rmdir(folder) == 0);
}

TEST_MAIN(CASE(terms_keep_their_commas), CASE(texts_lose_one_pair_of_quotes), CASE(a_hash_is_not_always_a_comment),
          CASE(titles_are_skipped), CASE(a_faulty_cpu_line_is_no_title), CASE(no_break_spaces_are_blanks),
          CASE(functions_keep_their_commas), CASE(bad_rows_name_their_cause), CASE(rows_know_their_place),
          CASE(cpu_lines_match_by_name), CASE(cpu_lines_match_by_model), CASE(each_section_has_its_own_cpus),
          CASE(the_tables_names_work_in_users_files), CASE(the_table_reads_as_a_users_file_does), CASE(limits),
          CASE(paths_that_are_no_event_file))
