#include "utils/papi_report/view.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BY_NAME (NO_QUANTITY - 1)
#define BY_CALLS (NO_QUANTITY - 2)

static size_t key_named(const struct run *run, const char *key)
{
    return strcasecmp(key, "name") == 0 ? BY_NAME : strcasecmp(key, "calls") == 0 ? BY_CALLS : run_quantity(run, key);
}

static long double size_of(const struct region *region, size_t key)
{
    long double size = key == BY_CALLS ? region->calls : region->figures[key].total.number;

    return isnan(size) ? -INFINITY : size;
}

static int by_key(const void *left, const void *right, void *key_address)
{
    const struct region *a = *(struct region *const *)left, *b = *(struct region *const *)right;
    size_t key = *(const size_t *)key_address;
    int order = key == BY_NAME ? strverscmp(a->name, b->name)
                               : (size_of(a, key) < size_of(b, key)) - (size_of(a, key) > size_of(b, key));

    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* All but the root. */
static struct region **sorted_regions(const struct run *run, size_t key)
{
    struct region **regions = array_of(run->region_count, sizeof(struct region *));

    memcpy(regions, run->regions + 1, (run->region_count - 1) * sizeof(struct region *));
    qsort_r(regions, run->region_count - 1, sizeof(struct region *), by_key, &key);
    return regions;
}

bool run_sort(struct run *run, const char *key)
{
    struct region **regions;

    if (key_named(run, key) == NO_QUANTITY)
        return false;
    regions = sorted_regions(run, key_named(run, key));
    for (size_t id = 0; id < run->region_count; id++)
        run->regions[id]->first_child = NULL;
    for (size_t i = run->region_count - 1; i-- > 0;) {
        regions[i]->next_sibling = regions[i]->parent->first_child;
        regions[i]->parent->first_child = regions[i];
    }
    free(regions);
    return true;
}

void run_keep_top(struct run *run, const char *key, size_t count)
{
    size_t index = key_named(run, key), all = run->region_count - 1, shown = 0;
    struct region **regions = sorted_regions(run, index == BY_NAME || index == NO_QUANTITY ? ELAPSED_TIME : index);

    for (size_t i = 0; i < all; i++)
        regions[i]->hidden = true;
    for (size_t i = 0; i < all && i < count; i++)
        for (struct region *region = regions[i]; region->hidden; region = region->parent, shown++)
            region->hidden = false;
    if (shown < all)
        run_note(run, "--top leaves out %zu of %zu regions", all - shown, all);
    free(regions);
}

struct rows rows_of(const struct run *run)
{
    struct rows rows = {0};

    for (struct region *region = run->regions[0], *part; (region = region_after(region));) {
        rows.by_rank = region->by_rank != NULL;
        for (size_t k = rows.by_rank; !region->hidden && (part = region_part(region, k)); k++) {
            rows.regions = with_room(rows.regions, rows.count, sizeof(struct region *));
            rows.regions[rows.count++] = part;
        }
    }
    return rows;
}

bool is_chosen(struct choice choice, const struct run *run, size_t index)
{
    for (size_t i = 0; i < choice.count; i++)
        if (run_quantity(run, choice.names[i]) == index)
            return true;
    return choice.count == 0;
}
