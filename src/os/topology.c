#include "os/topology.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "os/fields.h"

#define NODE_FOLDER "/sys/devices/system/node"

/* Core and package ids have gaps and repeat, so only the kernel's lists of siblings are believed. */
#define SAME_CORE "thread_siblings_list"
#define SAME_SOCKET "core_siblings_list"

void topology_online(struct cpu_list *cpus)
{
    char range[32];

    if (file_cpu_list(cpus, CPU_FOLDER "/online") && cpu_list_next(cpus, -1) >= 0)
        return;
    snprintf(range, sizeof range, "0-%ld", sysconf(_SC_NPROCESSORS_ONLN) - 1);
    if (!cpu_list_parse(cpus, range))
        cpu_list_parse(cpus, "0");
}

static int larger(int one, int other)
{
    return one > other ? one : other;
}

static int count_common(const struct cpu_list *one, const struct cpu_list *other)
{
    int count = 0;

    for (int cpu = -1; (cpu = cpu_list_next(one, cpu)) >= 0;)
        count += cpu_list_has(other, cpu);
    return count;
}

static int count_members(const struct cpu_list *list)
{
    return count_common(list, list);
}

static int member_at(const struct cpu_list *list, int place)
{
    for (int member = -1; (member = cpu_list_next(list, member)) >= 0;)
        if (place-- == 0)
            return member;
    return -1;
}

/* Reduces each group of siblings to its first member, and gives the size of the largest; 0 if there are no lists. */
static int merge_siblings(struct cpu_list *cpus, const char *relation)
{
    struct cpu_list siblings;
    int largest = 0;

    for (int cpu = -1; (cpu = cpu_list_next(cpus, cpu)) >= 0;) {
        if (!file_cpu_list(&siblings, CPU_FOLDER "/cpu%d/topology/%s", cpu, relation))
            continue;
        largest = larger(largest, count_common(&siblings, cpus));
        for (int sibling = -1; (sibling = cpu_list_next(&siblings, sibling)) >= 0;)
            if (sibling != cpu)
                cpus->bits[sibling / CHAR_BIT] &= (unsigned char)~(1U << sibling % CHAR_BIT);
    }
    return largest;
}

/* A kernel without NUMA has no folder for nodes: all is then node 0. */
static bool online_nodes(struct cpu_list *nodes)
{
    if (file_cpu_list(nodes, NODE_FOLDER "/online") && count_members(nodes) > 0)
        return true;
    cpu_list_parse(nodes, "0");
    return false;
}

int topology_node_number(int node)
{
    struct cpu_list nodes;

    online_nodes(&nodes);
    return member_at(&nodes, node);
}

bool topology_node_members(int node, struct cpu_list *cpus)
{
    struct cpu_list nodes, online;
    bool known = node == 0;

    topology_online(&online);
    *cpus = online;
    if (online_nodes(&nodes))
        known = file_cpu_list(cpus, NODE_FOLDER "/node%d/cpulist", member_at(&nodes, node));
    for (size_t i = 0; i < sizeof cpus->bits; i++)
        cpus->bits[i] = known ? cpus->bits[i] & online.bits[i] : 0;
    return known;
}

int topology_node_cpus(int node)
{
    struct cpu_list cpus;

    return topology_node_members(node, &cpus) ? count_members(&cpus) : -1;
}

int topology_node_megabytes(int node)
{
    struct cpu_list nodes;
    char text[256] = "";

    if (online_nodes(&nodes))
        file_text(text, sizeof text, NODE_FOLDER "/node%d/meminfo", member_at(&nodes, node));
    else if (node == 0)
        file_text(text, sizeof text, "/proc/meminfo");
    const char *line = strstr(text, "MemTotal");
    return line ? (int)(field_number(line, "MemTotal", -1024) / 1024) : -1;
}

int topology_node_of(int cpu)
{
    struct cpu_list cpus;

    topology_online(&cpus);
    int number = member_at(&cpus, cpu);
    for (int node = 0; topology_node_members(node, &cpus); node++)
        if (cpu_list_has(&cpus, number))
            return node;
    return -1;
}

void topology_count(PAPI_hw_info_t *info)
{
    struct cpu_list cpus, nodes;

    topology_online(&cpus);
    info->totalcpus = count_members(&cpus);
    info->threads = larger(1, merge_siblings(&cpus, SAME_CORE));
    int largest_socket = merge_siblings(&cpus, SAME_SOCKET);
    info->cores = largest_socket ? largest_socket : count_members(&cpus);
    info->sockets = largest_socket ? count_members(&cpus) : 1;

    online_nodes(&nodes);
    info->nnodes = count_members(&nodes);
    info->ncpu = 1;
    for (int node = 0; node < info->nnodes; node++)
        info->ncpu = larger(info->ncpu, topology_node_cpus(node));
}
