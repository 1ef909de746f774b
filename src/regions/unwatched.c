#include "regions/unwatched.h"

extern char __libc_single_threaded __attribute__((weak)); // NOLINT(bugprone-reserved-identifier,cert-dcl*): glibc's

bool has_only_one_thread(void)
{
    return &__libc_single_threaded && __libc_single_threaded;
}

/* Both are 0 while there are no others. */
static long long cpu_time_of_others(long long *own)
{
    *own = 0;
    if (has_only_one_thread())
        return 0;
    *own = clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    return clock_nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - *own;
}

void unwatched_begin_probe(struct region_path *path)
{
    path->wants_probe = false;
    path->is_probed = true;
    path->probe_start = cpu_time_of_others(&path->own_probe_start);
}

void unwatched_end_probe(const struct region_record *record, struct region_path *path)
{
    long long ticks = ticks_now(record->clock->counts_cycles) - path->began, own;

    path->others_cpu_ns += cpu_time_of_others(&own) - path->probe_start;
    path->own_cpu_ns += own - path->own_probe_start;
    path->probed_ticks += ticks;
    path->is_probed = false;
    path->wants_probe = ticks > record->clock->step;
}

void unwatched_ask(const struct region_record *record, struct region_path *path)
{
    if (record->is_main && path->parent && !region_settings->counts_process && !has_only_one_thread()) {
        path->wants_probe = true;
        path->settled = false;
    }
}
