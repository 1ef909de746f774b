#include "utils/papi_report/diff.h"

#include <stdlib.h>

/* It recurses no deeper than regions may nest. */
static void pair_children(struct diff *diff, const struct region *before, const struct region *after)
{
    for (const struct region *child = before ? before->first_child : NULL; child; child = child->next_sibling) {
        const struct region *match = after ? region_child(diff->runs[AFTER], after, child->name) : NULL;

        diff->regions[diff->region_count++] = (struct region_pair){{child, match}};
        pair_children(diff, child, match);
    }
    for (const struct region *child = after ? after->first_child : NULL; child; child = child->next_sibling) {
        if (before && region_child(diff->runs[BEFORE], before, child->name))
            continue;
        diff->regions[diff->region_count++] = (struct region_pair){{NULL, child}};
        pair_children(diff, NULL, child);
    }
}

static void pair_quantity(struct diff *diff, const char *name)
{
    struct quantity_pair pair = {NULL, {run_quantity(diff->runs[BEFORE], name), run_quantity(diff->runs[AFTER], name)}};
    int side = pair.index[BEFORE] == NO_QUANTITY ? AFTER : BEFORE;

    for (size_t i = 0; i < diff->quantity_count; i++)
        if (diff->quantities[i].index[side] == pair.index[side])
            return;
    if (pair.index[side] == NO_QUANTITY)
        return;
    pair.quantity = &diff->runs[side]->quantities[pair.index[side]];
    diff->quantities[diff->quantity_count++] = pair;
}

void diff_create(struct diff *diff, const struct run *before, const struct run *after, struct choice choice)
{
    *diff = (struct diff){
        .runs = {before, after},
        .regions = array_of(before->region_count + after->region_count, sizeof *diff->regions),
        .quantities = array_of(before->quantity_count + after->quantity_count, sizeof *diff->quantities),
    };
    pair_children(diff, before->regions[0], after->regions[0]);
    for (size_t i = 0; i < choice.count; i++)
        pair_quantity(diff, choice.names[i]);
    for (int side = 0; side < SIDES && choice.count == 0; side++) {
        for (size_t i = 0; i < diff->runs[side]->quantity_count; i++) {
            const struct quantity *quantity = &diff->runs[side]->quantities[i];

            if (i != EXCLUSIVE_TIME && !quantity->is_term && quantity->role != ROLE_MEAN)
                pair_quantity(diff, quantity->name);
        }
    }
}

void diff_free(struct diff *diff)
{
    free(diff->regions);
    free(diff->quantities);
}

const struct region *pair_region(const struct region_pair *pair)
{
    return pair->side[BEFORE] ? pair->side[BEFORE] : pair->side[AFTER];
}

bool pair_is_shown(const struct region_pair *pair)
{
    return (pair->side[BEFORE] && !pair->side[BEFORE]->hidden) || (pair->side[AFTER] && !pair->side[AFTER]->hidden);
}

struct change pair_change(const struct region_pair *pair, const struct quantity_pair *quantity)
{
    struct change change = {{NO_FIGURE, NO_FIGURE}, NAN};
    long double growth;

    for (int side = 0; side < SIDES; side++)
        if (pair->side[side] && quantity->index[side] != NO_QUANTITY)
            change.side[side] = pair->side[side]->figures[quantity->index[side]];
    growth = change.side[AFTER].total.number - change.side[BEFORE].total.number;
    change.percent = growth == 0 ? 0 : (double)(100 * growth / fabsl(change.side[BEFORE].total.number));
    return change;
}
