#include "utils/papi_report/diff.h"

#include <math.h>
#include <stdlib.h>

#include "utils/papi_report/summary.h"
#include "utils/papi_report/text.h"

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

    if (pair.index[side] == NO_QUANTITY)
        return;
    pair.quantity = &diff->runs[side]->quantities[pair.index[side]];
    diff->quantities[diff->quantity_count++] = pair;
}

void diff_create(struct diff *diff, const struct run *before, const struct run *after, const char *only)
{
    *diff = (struct diff){
        .runs = {before, after},
        .regions = allocated(calloc(before->region_count + after->region_count, sizeof *diff->regions)),
        .quantities = allocated(calloc(before->quantity_count + after->quantity_count, sizeof *diff->quantities)),
    };
    pair_children(diff, before->regions[0], after->regions[0]);
    if (only) {
        pair_quantity(diff, only);
        return;
    }
    for (size_t i = 0; i < before->quantity_count; i++)
        if (i != EXCLUSIVE_TIME)
            pair_quantity(diff, before->quantities[i].name);
    for (size_t i = FIRST_EVENT; i < after->quantity_count; i++)
        if (run_quantity(before, after->quantities[i].name) == NO_QUANTITY)
            pair_quantity(diff, after->quantities[i].name);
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

struct change pair_change(const struct region_pair *pair, const struct quantity_pair *quantity)
{
    struct change change = {{NAN, NAN}, {0, 0}, NAN};
    long double growth;

    for (int side = 0; side < SIDES; side++) {
        if (pair->side[side] && quantity->index[side] != NO_QUANTITY) {
            change.total[side] = pair->side[side]->figures[quantity->index[side]].total;
            change.coverage[side] = pair->side[side]->figures[quantity->index[side]].coverage;
        }
    }
    growth = change.total[AFTER] - change.total[BEFORE];
    change.percent = growth == 0 ? 0 : (double)(100 * growth / fabsl(change.total[BEFORE]));
    return change;
}

static enum verdict judge_region(const struct region_pair *pair, const struct quantity_pair *quantity, double limit)
{
    struct change change = pair_change(pair, quantity);
    char *sentence, *path, *visible;

    if (change.percent <= limit)
        return WITHIN_LIMIT;
    path = region_path(pair->side[BEFORE]);
    if (isnan(change.percent))
        sentence = text_format("cannot judge '%s': %s was not counted in both runs", path, quantity->quantity->name);
    else
        sentence = text_format("regression in '%s': %s grew from %.0Lf to %.0Lf, by more than %g%%", path,
                               quantity->quantity->name, change.total[BEFORE], change.total[AFTER], limit);
    notice("%s", visible = text_visible(sentence));
    free(visible);
    free(sentence);
    free(path);
    return isnan(change.percent) ? NOT_JUDGED : ABOVE_LIMIT;
}

enum verdict diff_judge(const struct diff *diff, double limit_percent)
{
    enum verdict worst = WITHIN_LIMIT;
    bool any_shared = false;

    for (const struct region_pair *pair = diff->regions; pair < diff->regions + diff->region_count; pair++) {
        if (pair->side[BEFORE] && pair->side[AFTER]) {
            enum verdict verdict = judge_region(pair, diff->quantities, limit_percent);

            worst = verdict > worst ? verdict : worst;
            any_shared = true;
        }
    }
    if (!any_shared)
        notice("cannot judge: the runs have no region in common");
    return any_shared ? worst : NOT_JUDGED;
}
