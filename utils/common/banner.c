#include "utils/common/banner.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "utils/common/events.h"

void print_rule(char character, int width)
{
    while (width-- > 0)
        putchar(character);
    putchar('\n');
}

/* A word longer than the line stays whole, so that it can be searched for and copied. */
static int line_length(const char *text, int width)
{
    int length = (int)strcspn(text, "\n");

    if (length <= width)
        return length;
    for (length = width; length > 0; length--)
        if (text[length] == ' ')
            return length;
    return (int)strcspn(text, " \n");
}

void print_wrapped(const char *before, const char *text, int width, const char *after)
{
    while (*(text += strspn(text, " \n"))) {
        int length = line_length(text, width);

        printf("%s%-*.*s%s\n", before, *after ? width : 0, length, text, after);
        text += length;
    }
}

const char *interface_version(void)
{
    static char text[PAPI_MIN_STR_LEN];
    int version = library_check(PAPI_get_opt(PAPI_LIB_VERSION, NULL), "get the library's version");

    snprintf(text, sizeof text, "%d.%d.%d.%d", PAPI_VERSION_MAJOR(version), PAPI_VERSION_MINOR(version),
             PAPI_VERSION_REVISION(version), PAPI_VERSION_INCREMENT(version));
    return text;
}

const PAPI_hw_info_t *describe_hardware(void)
{
    const PAPI_hw_info_t *hardware = PAPI_get_hardware_info();

    if (!hardware)
        library_die(PAPI_ESYS, "cannot describe the machine");
    return hardware;
}

static void print_processor(const PAPI_hw_info_t *cpu)
{
    printf("Vendor string and code   : %s (%d, 0x%x)\n", cpu->vendor_string, cpu->vendor, (unsigned)cpu->vendor);
    printf("Model string and code    : %s (%d, 0x%x)\n", cpu->model_string, cpu->model, (unsigned)cpu->model);
    printf("CPU revision             : %f\n", (double)cpu->revision);
    printf("CPUID                    : Family/Model/Stepping %d/%d/%d, 0x%02x/0x%02x/0x%02x\n", cpu->cpuid_family,
           cpu->cpuid_model, cpu->cpuid_stepping, (unsigned)cpu->cpuid_family, (unsigned)cpu->cpuid_model,
           (unsigned)cpu->cpuid_stepping);
    printf("CPU Max MHz              : %d\n"
           "CPU Min MHz              : %d\n"
           "Total cores              : %d\n"
           "SMT threads per core     : %d\n"
           "Cores per socket         : %d\n"
           "Sockets                  : %d\n"
           "Cores per NUMA region    : %d\n"
           "NUMA regions             : %d\n"
           "Running in a VM          : %s\n",
           cpu->cpu_max_mhz, cpu->cpu_min_mhz, cpu->totalcpus, cpu->threads, cpu->cores, cpu->sockets, cpu->ncpu,
           cpu->nnodes, cpu->virtualized ? "yes" : "no");
    if (cpu->virtualized)
        printf("VM Vendor                : %s\n", cpu->virtual_vendor_string);
}

void print_banner(const char *title)
{
    const PAPI_component_info_t *counters = describe_component(0);
    const char *forced = getenv("LIBPFM_FORCE_PMU");
    struct utsname system;

    uname(&system);
    puts(title);
    print_rule('-', LINE_WIDTH);
    printf("PAPI version             : %s\n", interface_version());
    printf("Tally version            : %s\n", TALLY_VERSION);
    printf("Operating system         : %s %s\n", system.sysname, system.release);
    print_processor(describe_hardware());
    printf("Number Hardware Counters : %d\n"
           "Max Multiplex Counters   : %d\n"
           "Fast counter read (rdpmc): %s\n",
           counters->num_cntrs, counters->num_mpx_cntrs, counters->fast_counter_read ? "yes" : "no");
    if (forced)
        printf("Forced PMU               : %s (by LIBPFM_FORCE_PMU)\n", forced);
    print_rule('-', LINE_WIDTH);
    putchar('\n');
}

const char *hardware_obstacle(void)
{
    const PAPI_component_info_t *counters = describe_component(0);

    if (counters->disabled)
        return counters->disabled_reason;
    return counters->partially_disabled ? counters->partially_disabled_reason : NULL;
}

void print_hardware_obstacle(void)
{
    if (hardware_obstacle())
        printf("No hardware event can be counted: %s.\n\n", hardware_obstacle());
}

void notice_hardware_obstacle(void)
{
    /* A reader that has closed the pipe wants no more. */
    if (hardware_obstacle() && fflush(stdout) == 0 && !ferror(stdout))
        notice("no hardware event can be counted: %s", hardware_obstacle());
}

#ifdef HAVE_JANSSON
json_t *hardware_json(void)
{
    const PAPI_hw_info_t *cpu = describe_hardware();

    return json_pack("{so so si si si si si si si si si si so}", "vendor", json_text(cpu->vendor_string), "name",
                     json_text(cpu->model_string), "family", cpu->cpuid_family, "model", cpu->cpuid_model, "stepping",
                     cpu->cpuid_stepping, "max_mhz", cpu->cpu_max_mhz, "min_mhz", cpu->cpu_min_mhz, "cpus",
                     cpu->totalcpus, "threads_per_core", cpu->threads, "cores_per_socket", cpu->cores, "sockets",
                     cpu->sockets, "numa_nodes", cpu->nnodes, "hypervisor",
                     json_text(cpu->virtualized ? cpu->virtual_vendor_string : NULL));
}

json_t *banner_json(void)
{
    const PAPI_component_info_t *counters = describe_component(0);
    struct utsname system;

    uname(&system);
    return json_pack("{ss ss so so si sb so so}", "papi_version", interface_version(), "tally_version", TALLY_VERSION,
                     "kernel", json_text(system.release), "hardware", hardware_json(), "counters", counters->num_cntrs,
                     "fast_read", (int)counters->fast_counter_read, "forced_pmu", json_text(getenv("LIBPFM_FORCE_PMU")),
                     "hardware_obstacle", json_text(hardware_obstacle()));
}
#endif
