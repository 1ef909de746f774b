#include "utils/papi_report/raw.h"

#include <stdlib.h>

#include "utils/papi_report/derive.h"

struct taker {
    void (*take)(const struct raw_row *, void *);
    void *context;
    const bool *wanted; /* for each quantity */
};

static void give_share(const struct run *run, const struct share *share, struct raw_row *row, struct taker taker)
{
    static const char *const kinds[] = {"total", "total", "level", "mean", "ratio", "metric"};
    const struct process *process = process_of(run, share->thread);

    row->rank = process->rank;
    row->pid = process->pid;
    row->host = process->host;
    row->thread = run->threads[share->thread].number;
    row->calls = share->calls;
    for (size_t i = THREAD_TIME; i < run->quantity_count; i++) {
        const struct quantity *quantity = &run->quantities[i];

        if (!taker.wanted[i])
            continue;
        row->event = quantity->name;
        row->units = quantity->units;
        row->kind = kinds[quantity->role];
        row->scope = scope_name(run->quantities[i - (quantity->role == ROLE_MEAN)].scope);
        row->value = share_value(run, share, i);
        taker.take(row, taker.context);
    }
}

void each_raw_row(const struct run *runs, struct choice choice, void (*take)(const struct raw_row *, void *),
                  void *context)
{
    struct raw_row row = {0};

    for (const struct run *run = runs; run; run = run->next) {
        bool *wanted = array_of(run->quantity_count, sizeof *wanted);

        for (size_t i = 0; i < run->quantity_count; i++)
            wanted[i] = is_chosen(choice, run, i) || (i == THREAD_TIME && is_chosen(choice, run, ELAPSED_TIME));
        row.run++;
        for (const struct region *region = run->regions[0]; (region = region_after(region));) {
            char *path = region_path(region);

            row.region = region->name;
            row.path = path;
            for (size_t i = 0; i < region->share_count; i++)
                give_share(run, &region->shares[i], &row, (struct taker){take, context, wanted});
            free(path);
        }
        free(wanted);
    }
}
