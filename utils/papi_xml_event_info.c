#include <limits.h>

#include "utils/common/banner.h"
#include "utils/common/escape.h"
#include "utils/common/events.h"

static bool presets, natives;
static int only_component = -1;

static const struct flag flags[] = {
    {'p', NULL, NULL, "list presets and user-defined events only", .given = &presets},
    {'n', NULL, NULL, "list native events only", .given = &natives},
    {'c', NULL, "N", "list the component with index N only", .number = &only_component, .min = 0, .max = INT_MAX},
    {0},
};

static const struct command command = {
    .name = "papi_xml_event_info",
    .operands = "[EVENT...]",
    .summary = "Prints as XML the machine and the events that can be counted, together with any given events.",
    .flags = flags,
};

static void print_attribute(const char *name, const char *value)
{
    printf(" %s=\"", name);
    write_markup_text(stdout, value);
    putchar('"');
}

static void print_hardware(const PAPI_hw_info_t *cpu)
{
    fputs("<hardware>\n  <vendor", stdout);
    print_attribute("string", cpu->vendor_string);
    printf("/>\n  <vendorCode value=\"%d\"/>\n  <model", cpu->vendor);
    print_attribute("string", cpu->model_string);
    printf("/>\n"
           "  <modelCode value=\"%d\"/>\n"
           "  <cpuRevision value=\"%f\"/>\n"
           "  <cpuID>\n"
           "    <family value=\"%d\"/>\n"
           "    <model value=\"%d\"/>\n"
           "    <stepping value=\"%d\"/>\n"
           "  </cpuID>\n"
           "  <cpuMaxMegahertz value=\"%d\"/>\n"
           "  <cpuMinMegahertz value=\"%d\"/>\n"
           "  <threads value=\"%d\"/>\n"
           "  <cores value=\"%d\"/>\n"
           "  <sockets value=\"%d\"/>\n"
           "  <nodes value=\"%d\"/>\n"
           "  <cpuPerNode value=\"%d\"/>\n"
           "  <totalCPUs value=\"%d\"/>\n"
           "</hardware>\n",
           cpu->model, (double)cpu->revision, cpu->cpuid_family, cpu->cpuid_model, cpu->cpuid_stepping,
           cpu->cpu_max_mhz, cpu->cpu_min_mhz, cpu->threads, cpu->cores, cpu->sockets, cpu->nnodes, cpu->ncpu,
           cpu->totalcpus);
}

static void print_name_and_description(int code)
{
    PAPI_event_info_t info;

    describe_event(code, &info);
    print_attribute("name", info.symbol);
    print_attribute("desc", info.long_descr);
}

static void print_event(int set, int code, int index)
{
    printf("    <event index=\"%d\"", index);
    print_name_and_description(code);
    puts(">");
    while (IS_NATIVE(code) && next_mask(&code)) {
        if (!event_fits(set, code))
            continue;
        fputs("        <modifier", stdout);
        print_name_and_description(code);
        puts("> </modifier>");
    }
    puts("    </event>");
}

static void print_natives(int set, int component)
{
    puts("  <eventset type=\"NATIVE\">");
    for (int code = 0, index = 0; next_native(&code, component); index++)
        if (native_fits(set, code))
            print_event(set, code, index);
    puts("  </eventset>");
}

static void print_presets(int set, int component)
{
    puts("  <eventset type=\"PRESET\">");
    for (int code = 0, index = 0; next_defined(&code); index++)
        if (event_fits(set, code) && PAPI_get_event_component(code) == component)
            print_event(set, code, index);
    puts("  </eventset>");
}

static void print_component(int set, int component)
{
    printf("<component index=\"%d\" type=\"%s\" id=\"%s\">\n", component, component == 0 ? "CPU" : "Unknown",
           describe_component(component)->name);
    if (natives || !presets)
        print_natives(set, component);
    if (presets || !natives)
        print_presets(set, component);
    puts("</component>");
}

int main(int argc, char **argv)
{
    int first = command_parse(&command, argc, argv);

    library_start();
    if (only_component >= PAPI_num_components())
        usage_error("there is no component %d; the last is %d", only_component, PAPI_num_components() - 1);
    if (only_component >= 0 && describe_component(only_component)->disabled)
        die("component %d is off: %s", only_component, describe_component(only_component)->disabled_reason);

    int set = first < argc ? set_of_events(argv + first, argc - first) : PAPI_NULL;

    notice_hardware_obstacle();
    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<eventinfo>");
    print_hardware(describe_hardware());
    for (int component = 0; component < PAPI_num_components(); component++)
        if (only_component < 0 ? !describe_component(component)->disabled : component == only_component)
            print_component(set, component);
    puts("</eventinfo>");
    return command_finish(0);
}
