/* How the online CPUs form cores, sockets and NUMA nodes. */
#ifndef OS_TOPOLOGY_H
#define OS_TOPOLOGY_H

#include "os/files.h"
#include "papi.h"

#define CPU_FOLDER "/sys/devices/system/cpu"

/* Never empty. */
void topology_online(struct cpu_list *cpus);

/* Fills in totalcpus, threads, cores, sockets, nnodes and ncpu. Where the parts differ, the largest speaks for all. */
void topology_count(PAPI_hw_info_t *info);

/* The kernel's numbers have gaps, so these take and give places among the online nodes or CPUs, from 0.
 * Each gives -1 for what it cannot find. */
int topology_node_cpus(int node);
int topology_node_megabytes(int node);
int topology_node_of(int cpu);

/* For a place, the kernel's own number of the node, and of each of its online CPUs; false and empty if unknown. */
int topology_node_number(int node);
bool topology_node_members(int node, struct cpu_list *cpus);

#endif
