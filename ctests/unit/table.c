/* Checks papi_events.csv for every CPU that it names. table_faults.c shows that the checks find what they look for. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "table/faults.h"

extern const unsigned char embedded_papi_events_csv[];
extern const size_t embedded_papi_events_csv_size;

struct known_cpu {
    const char *name;
    int counters;      /* general ones for each thread, with hyper-threading on */
    int least_presets; /* so that a section left out is noticed */
};

// clang-format off
static const struct known_cpu known_cpus[] = {
    {"nhm", 4, 25}, {"nhm_ex", 4, 25}, {"wsm", 4, 25}, {"wsm_dp", 4, 25},
    {"snb", 4, 25}, {"snb_ep", 4, 25}, {"ivb", 4, 25}, {"ivb_ep", 4, 25},
    {"hsw", 4, 50}, {"hsw_ep", 4, 50}, {"bdw", 4, 25}, {"bdw_ep", 4, 25},
    {"skl", 4, 25}, {"skx", 4, 53}, {"clx", 4, 25}, {"icl", 8, 25}, {"icx", 8, 37},
    {"spr", 8, 39}, {"emr", 8, 25}, {"gnr", 8, 25}, {"srf", 8, 25},
    {"adl_glc", 8, 25}, {"adl_grt", 6, 25}, {"adl_n", 6, 25}, {"mtl_rwc", 8, 25}, {"mtl_cmt", 8, 25},
    {"arl_lnc", 10, 25}, {"arl_skt", 8, 25}, {"arl_cmt", 8, 25}, {"lnl_lnc", 10, 25}, {"lnl_skt", 8, 25},
    {"ptl_cgc", 10, 25}, {"ptl_dkt", 8, 25}, {"cwf", 8, 25}, {"nvl_cyc", 8, 20}, {"nvl_arw", 8, 20},
    {"dmr", 8, 14}, {"knl", 2, 26},
    {"amd64_fam17h_zen1", 6, 25}, {"amd64_fam17h_zen2", 6, 25}, {"amd64_fam19h_zen3", 6, 27},
    {"amd64_fam19h_zen4", 6, 30}, {"amd64_fam1ah_zen5", 6, 25}, {"amd64_fam1ah_zen6", 6, 25},
    {"arm_ac53", 6, 25}, {"arm_ac57", 6, 25}, {"arm_ac72", 6, 25}, {"arm_ac76", 6, 49}, {"arm_n1", 6, 25},
    {"arm_n2", 6, 25}, {"arm_n3", 6, 25}, {"arm_v1", 6, 25}, {"arm_v2", 6, 47}, {"arm_v3", 6, 25},
    {"arm_olympus", 6, 25}, {"arm_ampereone", 6, 25}, {"arm_a64fx", 8, 40}, {"power9", 4, 42}, {"power10", 4, 42},
    {"intel_arch", 2, 4}, {"arm_pmuv3", 4, 20}, {"riscv", 3, 3}, {"any", 1, 4},
};
// clang-format on
enum { KNOWN_CPUS = sizeof known_cpus / sizeof *known_cpus };

static struct cpu_rows rows;

static const struct cpu_rows *rows_of(const char *cpu)
{
    definitions_free(&rows.loaded);
    cpu_rows_load(&rows, cpu, NULL);
    return &rows;
}

static int known_index(const char *name)
{
    for (int i = 0; i < KNOWN_CPUS; i++)
        if (strcmp(known_cpus[i].name, name) == 0)
            return i;
    check_failed(__FILE__, __LINE__, "add %s and its number of counters to known_cpus", name);
}

static void expect_no_faults(void)
{
    if (faults_found()[0] != '\0')
        check_failed(__FILE__, __LINE__, "faults in the table:\n%s", faults_found());
}

/* A CPU's line is repeated in each of its sections, and a model left out of one would silently lose those rows. */
static void each_cpu_is_known_and_has_the_same_line_everywhere(void)
{
    char *table = strndup((const char *)embedded_papi_events_csv, embedded_papi_events_csv_size);
    const char *lines[KNOWN_CPUS] = {0};
    char name[CPU_NAME_SIZE];

    CHECK(table != NULL);
    for (char *line = strtok(table, "\n"); line; line = strtok(NULL, "\n")) {
        if (sscanf(line, "CPU,%63[^,]", name) != 1)
            continue;

        const char **earlier = &lines[known_index(name)];
        if (*earlier && strcmp(*earlier, line) != 0)
            check_failed(__FILE__, __LINE__, "%s differs from %s", line, *earlier);
        *earlier = line;
    }
    free(table);
}

static void each_cpu_has_enough_presets(void)
{
    for (int i = 0; i < KNOWN_CPUS; i++)
        if (rows_of(known_cpus[i].name)->preset_count < known_cpus[i].least_presets)
            check_failed(__FILE__, __LINE__, "%s has only %d presets", rows.cpu, rows.preset_count);
}

static void rows_are_sound_and_fit_the_counters(void)
{
    for (int i = 0; i < KNOWN_CPUS; i++)
        check_structure(rows_of(known_cpus[i].name), known_cpus[i].counters);
    expect_no_faults();
}

static void own_rows_come_before_general_ones(void)
{
    for (int i = 0; i < KNOWN_CPUS; i++) {
        struct definitions matching = {0};
        struct core_identity core;

        CHECK(definitions_table_cpu(rows_of(known_cpus[i].name)->cpu, &core));
        CHECK_OK(definitions_load_table(&matching, &core, 1));
        for (int k = 0; k < matching.count; k++) {
            const struct definition *row = matching.rows[k];
            const struct definition *own = row->preset < 0 ? NULL : rows.of_preset[row->preset];

            if (own && row->line < own->line)
                check_failed(__FILE__, __LINE__, "line %d hides line %d of %s", row->line, own->line, rows.cpu);
        }
        definitions_free(&matching);
    }
}

static void x86_names_encode_for_their_own_cpu(void)
{
    need_libpfm4_for("skx");
    for (int i = 0; i < KNOWN_CPUS; i++)
        check_names(rows_of(known_cpus[i].name));
    expect_no_faults();
}

/* Sapphire Rapids shares its raw rows with the later performance cores, which libpfm 4.13 does not know. */
static void intel_raw_codes_agree_with_libpfm4(void)
{
    need_libpfm4_for("spr");
    CHECK_RANGE(check_raw_codes(rows_of("spr")), 50, 1000);
    expect_no_faults();
}

static void arm_raw_codes_agree_with_libpfm4(void)
{
    need_libpfm4_for("arm_n2");
    for (int i = 0; i < KNOWN_CPUS; i++)
        if (strncmp(known_cpus[i].name, "arm_", 4) == 0)
            CHECK_RANGE(check_raw_codes(rows_of(known_cpus[i].name)), 10, 1000);
    expect_no_faults();
}

static void power_raw_codes_agree_with_libpfm4(void)
{
    need_libpfm4_for("power9");
    CHECK_RANGE(check_raw_codes(rows_of("power9")), 30, 1000);
    expect_no_faults();
}

static const char *first_term(int preset, const char *vendor, int family, int model, const char *libpfm4_name)
{
    struct core_identity core = {.cpu = {.family = family, .model = model}};

    snprintf(core.cpu.vendor, sizeof core.cpu.vendor, "%s", vendor);
    snprintf(core.pfm_pmu, sizeof core.pfm_pmu, "%s", libpfm4_name);
    definitions_free(&rows.loaded);
    CHECK_OK(definitions_load_table(&rows.loaded, &core, 1));
    for (int i = 0; i < rows.loaded.count; i++)
        if (rows.loaded.rows[i]->preset == preset)
            return rows.loaded.rows[i]->terms[0];
    return "none";
}

#define CHECK_TERM(expected, ...) CHECK_EQ(strcmp(first_term(__VA_ARGS__), expected), 0)

static void the_model_outranks_a_wrong_name_from_libpfm4(void)
{
    CHECK_TERM("rf03", PAPI_SP_OPS_idx, "AuthenticAMD", 0x17, 0x01, "amd64_fam17h");
    CHECK_TERM("none", PAPI_SP_OPS_idx, "AuthenticAMD", 0x17, 0x71, "amd64_fam17h_zen1");
    CHECK_TERM("r5c43", PAPI_L3_DCM_idx, "AuthenticAMD", 0x19, 0x50, "");
    CHECK_TERM("r82", PAPI_L1_ICM_idx, "AuthenticAMD", 0x1a, 0x50, "amd64_fam1ah_zen5");
    CHECK_TERM("none", PAPI_L1_ICA_idx, "AuthenticAMD", 0x1a, 0x50, "amd64_fam1ah_zen5");
    CHECK_TERM("r10000188e", PAPI_L1_ICM_idx, "AuthenticAMD", 0x1a, 0xd0, "");
}

static void each_model_gets_the_codes_of_its_own_list(void)
{
    CHECK_TERM("r7c4", PAPI_BR_CN_idx, "GenuineIntel", 6, 0xcc, "");
    CHECK_TERM("r7c4", PAPI_BR_CN_idx, "GenuineIntel", 6, 0xdd, "");
    CHECK_TERM("r7ec4", PAPI_BR_CN_idx, "GenuineIntel", 6, 0xb6, "");
    CHECK_TERM("r11c4", PAPI_BR_CN_idx, "GenuineIntel", 6, 0xd7, "");
    CHECK_TERM("r1f03", PAPI_FP_OPS_idx, "AuthenticAMD", 0x19, 0x11, "");
    CHECK_TERM("r70", PAPI_LD_INS_idx, "arm", 0x6d, 0xd49, "");
    CHECK_TERM("none", PAPI_L1_LDM_idx, "arm", 0x41, 0xd8e, "");
    CHECK_TERM("perf::INSTRUCTIONS", PAPI_TOT_INS_idx, "arm", 0x61, 0x22, "");
    CHECK_TERM("r100f4", PAPI_FP_INS_idx, "IBM", 0x82, 0x200, "");
}

/* One retired instruction of each width must add its number of elements, however the row arranges its terms. The unit
 * mask of FP_ARITH_INST_RETIRED has a bit for each width: double then single, from scalar to 512 bits. */
static void check_weights(const char *cpu, int widths, int preset, const int elements[8])
{
    const struct definition *row = rows_of(cpu)->of_preset[preset];
    int positions[MAX_TERMS];
    long long counts[MAX_TERMS];

    CHECK(row != NULL);
    for (int bit = 0; bit < widths; bit++) {
        for (int k = 0; k < row->term_count; k++) {
            uint64_t config = term_config(cpu, row->terms[k]);

            CHECK_EQ(config & 0xff, 0xc7);
            positions[k] = k;
            counts[k] = (long long)(config >> (8 + bit) & 1);
        }
        if (formula_evaluate(row->formula, counts, positions, 0) != elements[bit])
            check_failed(__FILE__, __LINE__, "%s on %s does not weigh bit %d by %d", row->name, cpu, bit,
                         elements[bit]);
    }
}

static void check_operations(const char *cpu, int widths)
{
    check_weights(cpu, widths, PAPI_FP_OPS_idx, (const int[]){1, 1, 2, 4, 4, 8, 8, 16});
    check_weights(cpu, widths, PAPI_DP_OPS_idx, (const int[]){1, 0, 2, 0, 4, 0, 8, 0});
    check_weights(cpu, widths, PAPI_SP_OPS_idx, (const int[]){0, 1, 0, 4, 0, 8, 0, 16});
}

static void intel_operations_weigh_each_width_by_its_elements(void)
{
    need_libpfm4_for("skx");
    check_operations("bdw", 6);
    check_operations("skl", 6);
    check_operations("skx", 8);
    check_operations("icx", 8);
    check_operations("gnr", 8);
    check_operations("dmr", 8);
    check_operations("mtl_rwc", 6);
    check_operations("lnl_lnc", 6);
}

TEST_MAIN(CASE(each_cpu_is_known_and_has_the_same_line_everywhere), CASE(each_cpu_has_enough_presets),
          CASE(rows_are_sound_and_fit_the_counters), CASE(own_rows_come_before_general_ones),
          CASE(the_model_outranks_a_wrong_name_from_libpfm4), CASE(each_model_gets_the_codes_of_its_own_list),
          CASE(power_raw_codes_agree_with_libpfm4), CASE(x86_names_encode_for_their_own_cpu),
          CASE(intel_raw_codes_agree_with_libpfm4), CASE(arm_raw_codes_agree_with_libpfm4),
          CASE(intel_operations_weigh_each_width_by_its_elements))
