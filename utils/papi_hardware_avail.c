#include <string.h>

#include "os/topology.h"
#include "utils/common/banner.h"
#include "utils/common/memory.h"

static bool json;

static const struct flag flags[] = {JSON_FLAG(&json), {0}};

static const struct command command = {
    .name = "papi_hardware_avail",
    .summary = "Describes the processors, their caches and the NUMA nodes.",
    .flags = flags,
};

static void print_summary(void)
{
    void *type;

    puts("\nDevice Summary -----------------------------------------------------------------\n"
         "Vendor           DevCount ");
    while (PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &type) == PAPI_OK) {
        const char *name, *status;
        int count;

        library_check(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__CHAR_NAME, (void *)&name), "name a device");
        library_check(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__INT_COUNT, &count), "count the devices");
        library_check(PAPI_get_dev_type_attr(type, PAPI_DEV_TYPE_ATTR__CHAR_STATUS, (void *)&status), "get a status");
        printf("%-18s (%d)\n \\-> Status: %s\n\n", name, count, status);
    }
}

static void print_processor(const PAPI_hw_info_t *cpu)
{
    printf("Vendor                                : %s (%d,0x%x)\n"
           "Id                                    : 0\n"
           "Name                                  : %s\n"
           "CPUID                                 : Family/Model/Stepping %d/%d/%d 0x%02x/0x%02x/0x%02x\n"
           "Sockets                               : %d\n"
           "Numa regions                          : %d\n"
           "Cores per socket                      : %d\n"
           "Cores per NUMA region                 : %d\n"
           "SMT threads per core                  : %d\n",
           cpu->vendor_string, cpu->vendor, (unsigned)cpu->vendor, cpu->model_string, cpu->cpuid_family,
           cpu->cpuid_model, cpu->cpuid_stepping, (unsigned)cpu->cpuid_family, (unsigned)cpu->cpuid_model,
           (unsigned)cpu->cpuid_stepping, cpu->sockets, cpu->nnodes, cpu->cores, cpu->ncpu, cpu->threads);
}

static void print_label(const char *prefix, int number, const char *suffix)
{
    int width = printf("%s%d%s", prefix, number, suffix);

    printf("%*s: ", 38 - width, "");
}

static void print_cache(const PAPI_mh_cache_info_t *cache, int level)
{
    int contents = PAPI_MH_CACHE_TYPE(cache->type);

    print_label("L", level,
                contents == PAPI_MH_TYPE_INST   ? "i Cache"
                : contents == PAPI_MH_TYPE_DATA ? "d Cache"
                                                : " Cache");
    if (cache->size > 0)
        printf("Size/LineSize/Lines/Assoc %dKB/%dB/%d/%d\n", cache->size / 1024, cache->line_size, cache->num_lines,
               cache->associativity == SHRT_MAX ? cache->num_lines : cache->associativity);
    else
        puts("Unknown size");
}

static void print_node(int node)
{
    struct cpu_list cpus;
    int megabytes = topology_node_megabytes(node);

    print_label("Numa Node ", topology_node_number(node), " Memory");
    if (megabytes >= 0)
        printf("%dMB\n", megabytes);
    else
        puts("Unknown");
    print_label("Numa Node ", topology_node_number(node), " Threads");
    topology_node_members(node, &cpus);
    for (int cpu = -1; (cpu = cpu_list_next(&cpus, cpu)) >= 0;)
        printf("%d ", cpu);
    putchar('\n');
}

static void print_caches(bool of_instructions)
{
    const PAPI_mh_cache_info_t *cache;

    for (int place = -1; (cache = next_cache(&place));)
        if ((PAPI_MH_CACHE_TYPE(cache->type) == PAPI_MH_TYPE_INST) == of_instructions)
            print_cache(cache, level_at(place));
}

static void print_text(void)
{
    print_summary();
    puts("\nDevice Information -------------------------------------------------------------");
    print_processor(describe_hardware());
    print_caches(true);
    print_caches(false);
    for (int node = 0; node < describe_hardware()->nnodes; node++)
        print_node(node);
    putchar('\n');
    print_rule('-', LINE_WIDTH);
}

#ifdef HAVE_JANSSON
static json_t *node_json(int node)
{
    json_t *members = json_array();
    struct cpu_list cpus;
    int megabytes = topology_node_megabytes(node);

    topology_node_members(node, &cpus);
    for (int cpu = -1; (cpu = cpu_list_next(&cpus, cpu)) >= 0;)
        json_array_append_new(members, json_integer(cpu));
    return json_pack("{si so so}", "node", topology_node_number(node), "megabytes",
                     megabytes >= 0 ? json_integer(megabytes) : json_null(), "cpus", members);
}

static void print_json(void)
{
    json_t *nodes = json_array();

    for (int node = 0; node < describe_hardware()->nnodes; node++)
        json_array_append_new(nodes, node_json(node));
    json_print(stdout,
               json_pack("{so so so}", "hardware", hardware_json(), "caches", caches_json(), "numa_nodes", nodes));
}
#endif

int main(int argc, char **argv)
{
    command_parse(&command, argc, argv);
    library_start();
    if (json)
        WITH_JSON(print_json());
    else
        print_text();
    return command_finish(0);
}
