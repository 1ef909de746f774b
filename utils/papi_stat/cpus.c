#include "utils/papi_stat/cpus.h"

#include <stdio.h>

#include "os/error.h"
#include "os/kernel.h"
#include "os/topology.h"

#define PMU_FOLDER "/sys/bus/event_source/devices"

struct place_to_count cpus_place(const struct target *target, enum split split)
{
    if (target->kind == TARGET_ALL_CPUS && split == SPLIT_NONE)
        return (struct place_to_count){.kind = PLACE_MACHINE};
    return (struct place_to_count){.kind = PLACE_CPU, .id = cpu_list_next(&target->cpus, -1)};
}

static int socket_of(int cpu)
{
    long long socket = 0;

    file_number(&socket, CPU_FOLDER "/cpu%d/topology/physical_package_id", cpu);
    return socket < 0 ? 0 : (int)socket;
}

/* The PMU of a kind of core lists its CPUs in `cpus`. */
static bool find_kind(const char *pmu, void *context)
{
    struct row *row = context;
    struct cpu_list cpus;

    if (!file_cpu_list(&cpus, PMU_FOLDER "/%s/cpus", pmu) || !cpu_list_has(&cpus, row->id))
        return true;
    row->id = cpu_list_next(&cpus, -1);
    snprintf(row->name, sizeof row->name, "%s", pmu);
    return false;
}

static struct row row_of(int cpu, int socket, enum split split)
{
    struct row row = {split, cpu, socket, ""};
    struct cpu_list siblings;

    if (split == SPLIT_CORE && file_cpu_list(&siblings, CPU_FOLDER "/cpu%d/topology/thread_siblings_list", cpu))
        row.id = cpu_list_next(&siblings, -1);
    if (split == SPLIT_SOCKET)
        row = (struct row){split, socket, -1, ""};
    if (split == SPLIT_KIND) {
        row.parent = -1;
        kernel_list_folder(PMU_FOLDER, find_kind, &row);
    }
    return split == SPLIT_KIND && !*row.name ? (struct row){split, 0, -1, "cpu"} : row;
}

static int check_ties(const struct posts *posts, const struct cpu_list *sockets)
{
    const struct measure_plan *plan = &posts->results->selection->plan;

    for (const struct plan_counter *counter = plan->counters; counter < plan->counters + plan->counter_count;
         counter++) {
        int cpu = counter->type.cpu;
        bool is_of_socket = plan->batches[counter->batch].reach == REACH_CPU;

        if (cpu < 0 || plan->batches[counter->batch].reach == REACH_WHOLE)
            continue;
        if (is_of_socket ? !cpu_list_has(sockets, socket_of(cpu)) : !cpu_list_has(&posts->target->cpus, cpu))
            return fail(PAPI_EINVAL, "%s counts CPU %d, which is not among them; add it to -C", counter->name, cpu);
    }
    return PAPI_OK;
}

int cpus_cover(struct posts *posts)
{
    const struct target *target = posts->target;
    struct post_order whole = {.place.kind = PLACE_MACHINE, .takes = TAKES_WHOLE};
    struct cpu_list sockets = {{0}};
    bool by_socket = target->kind == TARGET_SOME_CPUS || posts->split == SPLIT_SOCKET;
    int status = PAPI_OK;

    if (cpus_place(target, posts->split).kind == PLACE_MACHINE)
        return posts_add(posts, &(struct post_order){whole.place, .takes = TAKES_ALL});
    for (int cpu = -1; status == PAPI_OK && (cpu = cpu_list_next(&target->cpus, cpu)) >= 0;) {
        int socket = socket_of(cpu) % MAX_CPUS;
        struct post_order order = {
            {.kind = PLACE_CPU, .id = cpu}, TAKES_CORES, .row = row_of(cpu, socket, posts->split)};

        status = posts_add(posts, &order);
        if (status != PAPI_OK || cpu_list_has(&sockets, socket))
            continue;
        sockets.bits[socket / 8] |= (unsigned char)(1 << socket % 8);
        order.takes = TAKES_SOCKET;
        if (posts->split != SPLIT_SOCKET)
            order.row = whole.row;
        if (by_socket)
            status = posts_add(posts, &order);
    }
    whole.takes |= by_socket ? 0 : TAKES_SOCKET;
    if (status == PAPI_OK)
        status = check_ties(posts, &sockets);
    return status == PAPI_OK ? posts_add(posts, &whole) : status;
}
