#include "os/cpuinfo.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/fields.h"
#include "os/files.h"
#include "os/kernel.h"
#include "os/machine.h"

/* The kernel formats one CPU after another until the reader has enough. This holds what we need of the first. */
enum { HEAD_SIZE = 1536 };
enum { RISC_V_MODEL_BITS = 0xffffff };

static const struct arm_maker {
    int implementer;
    int vendor;
    char vendor_string[16];
    char name[12];
} arm_makers[] = {
    {0x41, PAPI_VENDOR_ARM_ARM, "ARM_ARM", "Arm"},
    {0x42, PAPI_VENDOR_ARM_BROADCOM, "ARM_BROADCOM", "Broadcom"},
    {0x43, PAPI_VENDOR_ARM_CAVIUM, "ARM_CAVIUM", "Cavium"},
    {0x46, PAPI_VENDOR_ARM_FUJITSU, "ARM_FUJITSU", "Fujitsu"},
    {0x48, PAPI_VENDOR_ARM_HISILICON, "ARM_HISILICON", "HiSilicon"},
    {0x4e, PAPI_VENDOR_ARM, "ARM", "NVIDIA"},
    {0x50, PAPI_VENDOR_ARM_APM, "ARM_APM", "APM"},
    {0x51, PAPI_VENDOR_ARM_QUALCOMM, "ARM_QUALCOMM", "Qualcomm"},
    {0x61, PAPI_VENDOR_ARM, "ARM", "Apple"},
    {0x6d, PAPI_VENDOR_ARM, "ARM", "Microsoft"},
    {0xc0, PAPI_VENDOR_ARM, "ARM", "Ampere"},
    {0, PAPI_VENDOR_ARM, "ARM", "Arm"},
};

static const struct {
    short implementer;
    short part;
    char name[16];
} arm_parts[] = {
    {0x41, 0xc07, "Cortex-A7"},   {0x41, 0xc08, "Cortex-A8"},     {0x41, 0xc09, "Cortex-A9"},
    {0x41, 0xc0f, "Cortex-A15"},  {0x41, 0xd03, "Cortex-A53"},    {0x41, 0xd04, "Cortex-A35"},
    {0x41, 0xd05, "Cortex-A55"},  {0x41, 0xd07, "Cortex-A57"},    {0x41, 0xd08, "Cortex-A72"},
    {0x41, 0xd09, "Cortex-A73"},  {0x41, 0xd0a, "Cortex-A75"},    {0x41, 0xd0b, "Cortex-A76"},
    {0x41, 0xd0c, "Neoverse N1"}, {0x41, 0xd0d, "Cortex-A77"},    {0x41, 0xd40, "Neoverse V1"},
    {0x41, 0xd41, "Cortex-A78"},  {0x41, 0xd42, "Cortex-A78AE"},  {0x41, 0xd44, "Cortex-X1"},
    {0x41, 0xd46, "Cortex-A510"}, {0x41, 0xd47, "Cortex-A710"},   {0x41, 0xd48, "Cortex-X2"},
    {0x41, 0xd49, "Neoverse N2"}, {0x41, 0xd4a, "Neoverse E1"},   {0x41, 0xd4d, "Cortex-A715"},
    {0x41, 0xd4e, "Cortex-X3"},   {0x41, 0xd4f, "Neoverse V2"},   {0x41, 0xd80, "Cortex-A520"},
    {0x41, 0xd81, "Cortex-A720"}, {0x41, 0xd82, "Cortex-X4"},     {0x41, 0xd84, "Neoverse V3"},
    {0x41, 0xd85, "Cortex-X925"}, {0x41, 0xd83, "Neoverse V3AE"}, {0x41, 0xd87, "Cortex-A725"},
    {0x41, 0xd8e, "Neoverse N3"}, {0x42, 0x516, "ThunderX2"},     {0x43, 0x0a1, "ThunderX"},
    {0x43, 0x0af, "ThunderX2"},   {0x46, 0x001, "A64FX"},         {0x46, 0x003, "MONAKA"},
    {0x48, 0xd01, "Kunpeng 920"}, {0x4e, 0x004, "Carmel"},        {0x4e, 0x010, "Olympus"},
    {0x50, 0x000, "X-Gene"},      {0x51, 0x001, "Oryon"},         {0x51, 0xc00, "Falkor"},
    {0x6d, 0xd49, "Cobalt 100"},  {0xc0, 0xac3, "AmpereOne"},     {0xc0, 0xac4, "AmpereOne A"},
};

static const struct arm_maker *arm_maker(int implementer)
{
    const struct arm_maker *maker = arm_makers;

    while (maker->implementer && maker->implementer != implementer)
        maker++;
    return maker;
}

static void name_arm_part(struct cpu_model *cpu)
{
    const char *maker = arm_maker(cpu->family)->name;

    for (size_t i = 0; i < sizeof arm_parts / sizeof *arm_parts; i++)
        if (arm_parts[i].implementer == cpu->family && arm_parts[i].part == cpu->model) {
            snprintf(cpu->name, sizeof cpu->name, "%s %s", maker, arm_parts[i].name);
            return;
        }
    snprintf(cpu->name, sizeof cpu->name, "%s CPU (implementer 0x%02x, part 0x%03x)", maker, (unsigned)cpu->family,
             (unsigned)cpu->model);
}

static void read_head(char head[HEAD_SIZE])
{
    if (files_note(kernel_read_file("/proc/cpuinfo", head, HEAD_SIZE)) < 0)
        head[0] = '\0';
}

static void parse_arm(const char *head, struct cpu_model *cpu)
{
    *cpu = (struct cpu_model){.vendor = "arm",
                              .family = (int)field_number(head, "CPU implementer", 0),
                              .model = (int)field_number(head, "CPU part", 0),
                              .stepping = (int)field_number(head, "CPU revision", 0)};
    name_arm_part(cpu);
}

/* The version register is the real CPU's even where a hypervisor has it act as an older one, and so is the PMU. */
static void parse_power(const char *head, const char *version_register, struct cpu_model *cpu)
{
    char *revision;

    *cpu = (struct cpu_model){.vendor = "IBM", .family = (int)strtol(version_register, &revision, 16)};
    cpu->model = (int)strtol(revision, NULL, 16);
    field_text(head, "cpu", cpu->name, sizeof cpu->name);
}

/* Makers set the top bit of the architecture's number, and tell their cores apart by the low ones. */
static void parse_risc_v(const char *head, const char *extensions, struct cpu_model *cpu)
{
    char architecture[24] = "";

    field_text(head, "marchid", architecture, sizeof architecture);
    *cpu = (struct cpu_model){.vendor = "riscv",
                              .family = (int)field_number(head, "mvendorid", 0),
                              .model = (int)(strtoull(architecture, NULL, 16) & RISC_V_MODEL_BITS)};
    if (!field_text(head, "uarch", cpu->name, sizeof cpu->name))
        snprintf(cpu->name, sizeof cpu->name, "RISC-V %.*s CPU (vendor 0x%x, architecture 0x%x)",
                 (int)strcspn(extensions, "_"), extensions, (unsigned)cpu->family, (unsigned)cpu->model);
}

static void parse_x86_or_other(const char *head, struct cpu_model *cpu)
{
    *cpu = (struct cpu_model){.family = (int)field_number(head, "cpu family", 0),
                              .model = (int)field_number(head, "model", 0),
                              .stepping = (int)field_number(head, "stepping", 0)};
    field_text(head, "vendor_id", cpu->vendor, sizeof cpu->vendor);
    if (!field_text(head, "model name", cpu->name, sizeof cpu->name))
        field_text(head, "cpu", cpu->name, sizeof cpu->name);
}

static void parse_model(const char *head, struct cpu_model *cpu)
{
    static const char before_version[] = "(pvr ";
    const char *version = strstr(head, before_version);
    char extensions[32];

    if (field_number(head, "CPU implementer", -1) >= 0)
        parse_arm(head, cpu);
    else if (version)
        parse_power(head, version + strlen(before_version), cpu);
    else if (field_text(head, "isa", extensions, sizeof extensions) && strncmp(extensions, "rv", 2) == 0)
        parse_risc_v(head, extensions, cpu);
    else
        parse_x86_or_other(head, cpu);
    if (cpu->name[0] == '\0')
        snprintf(cpu->name, sizeof cpu->name, "unknown CPU");
}

void machine_cpu(struct cpu_model *cpu)
{
    char head[HEAD_SIZE];

    read_head(head);
    parse_model(head, cpu);
}

static int vendor_code(const struct cpu_model *cpu)
{
    if (strcmp(cpu->vendor, "GenuineIntel") == 0)
        return PAPI_VENDOR_INTEL;
    if (strcmp(cpu->vendor, "AuthenticAMD") == 0 || strcmp(cpu->vendor, "HygonGenuine") == 0)
        return PAPI_VENDOR_AMD;
    if (strstr(cpu->vendor, "IBM") || strstr(cpu->name, "POWER"))
        return PAPI_VENDOR_IBM;
    return PAPI_VENDOR_UNKNOWN;
}

void cpuinfo_identify(PAPI_hw_info_t *info)
{
    char head[HEAD_SIZE];
    struct cpu_model cpu;
    const char *vendor = cpu.vendor;

    read_head(head);
    parse_model(head, &cpu);
    info->cpuid_model = cpu.model;
    info->revision = (float)cpu.stepping;
    if (strcmp(cpu.vendor, "arm") == 0) {
        vendor = arm_maker(cpu.family)->vendor_string;
        info->vendor = arm_maker(cpu.family)->vendor;
        info->model = cpu.stepping;
        info->cpuid_family = (int)field_number(head, "CPU architecture", 0);
        info->cpuid_stepping = (int)field_number(head, "CPU variant", 0);
    } else {
        info->vendor = vendor_code(&cpu);
        info->model = cpu.model;
        info->cpuid_family = cpu.family;
        info->cpuid_stepping = cpu.stepping;
    }
    if (strcmp(vendor, "riscv") == 0)
        vendor = "RISC-V";
    else if (!*vendor)
        vendor = info->vendor == PAPI_VENDOR_IBM ? "IBM" : "unknown";
    snprintf(info->vendor_string, sizeof info->vendor_string, "%s", vendor);
    snprintf(info->model_string, sizeof info->model_string, "%s", cpu.name);
}

int cpuinfo_mhz(void)
{
    char head[HEAD_SIZE];

    read_head(head);
    return (int)field_number(head, "cpu MHz", field_number(head, "clock", 0));
}
