#include "utils/profile/views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"

enum { MAX_CALLER_DEPTH = 8 };

/* One part of kind SAMPLES on its way into a view. */
struct visit {
    uint32_t number;
    const struct samples *samples;
    const struct place *places[MAX_STACK_DEPTH + 1]; /* the innermost first */
    int depth;
};

const char *profile_function_name(const struct profile *profile, uint32_t function)
{
    return profile_text(profile, ((const struct function *)profile_part(profile, FUNCTION, function))->name);
}

/* The innermost first. */
static int list_regions(const struct profile *profile, uint32_t region, uint32_t *regions)
{
    int count = 0;

    for (; region; region = ((const struct region *)profile_part(profile, REGION, region))->parent)
        regions[count++] = region;
    return count;
}

static const char *region_name(const struct profile *profile, uint32_t region)
{
    return profile_text(profile, ((const struct region *)profile_part(profile, REGION, region))->name);
}

char *profile_region_path(const struct profile *profile, uint32_t region)
{
    uint32_t regions[MAX_STACK_DEPTH];
    char *path;
    size_t size;
    FILE *stream = allocated(open_memstream(&path, &size));

    for (int i = list_regions(profile, region, regions); i-- > 0;)
        fprintf(stream, "%s%s", region_name(profile, regions[i]), i ? "/" : "");
    fclose(stream);
    return allocated(path);
}

/* As Agresti and Coull do, it adds two samples on each side, so that a share of 0 or 1 is not taken for certain. */
double share_error(const struct tally *part, const struct tally *whole)
{
    if (whole->weight <= 0)
        return 1;

    double added = 2 * whole->squares / whole->weight, added_squares = added * added / 2;
    double weight = whole->weight + 2 * added, share = (part->weight + added) / weight;
    double inside = part->squares + added_squares, outside = fmax(whole->squares - part->squares, 0) + added_squares;

    return fmin(1.96 * sqrt(inside * (1 - share) * (1 - share) + outside * share * share) / weight, 1);
}

/* For each region, whether the selection keeps it. */
static bool *chosen_regions(const struct selection *selection)
{
    const struct profile *profile = selection->profile;
    bool *chosen = allocated(calloc(profile_count(profile, REGION) + 1, sizeof *chosen));

    chosen[0] = !selection->in_region;
    for (uint32_t number = 1; number <= profile_count(profile, REGION); number++) {
        chosen[number] = chosen[((const struct region *)profile_part(profile, REGION, number))->parent];
        if (!chosen[number] && selection->in_region) {
            char *path = profile_region_path(profile, number);

            chosen[number] =
                !strcmp(path, selection->in_region) || !strcmp(region_name(profile, number), selection->in_region);
            free(path);
        }
    }
    return chosen;
}

static void list_places(struct visit *visit, const struct selection *selection)
{
    visit->depth = 0;
    for (uint32_t number = visit->samples->stack; number;) {
        const struct stack *stack = profile_part(selection->profile, STACK, number);
        const struct place *place = profile_part(selection->profile, PLACE, stack->place);

        if (!(place->is_inlined && selection->no_inline))
            visit->places[visit->depth++] = place;
        number = stack->caller;
    }
    if (visit->depth == 0)
        visit->places[visit->depth++] = profile_part(selection->profile, PLACE, 0);
}

static uint32_t count_in(struct view *view, const struct visit *visit, struct row key, bool is_self, bool is_inlined)
{
    uint32_t number = pool_add(&view->rows, &key);
    struct row *row = pool_member(&view->rows, number);

    row->depth = key.parent ? ((const struct row *)pool_member(&view->rows, key.parent))->depth + 1 : 0;
    row->is_outlined |= !is_inlined;
    if (is_self)
        tally_add(&row->self, &visit->samples->tally);
    if (row->last_counted != visit->number)
        tally_add(&row->total, &visit->samples->tally);
    row->last_counted = visit->number;
    return number;
}

static void count_places(struct view *view, const struct visit *visit, struct row key)
{
    for (int i = 0; i < visit->depth; i++) {
        const struct place *place = visit->places[i];

        key.function = place->function;
        if (view->kind == VIEW_LINES) {
            key.source = place->source;
            key.line = place->line;
        }
        count_in(view, visit, key, i == 0, place->is_inlined);
    }
}

static void count_regions(struct view *view, const struct visit *visit)
{
    uint32_t regions[MAX_STACK_DEPTH], parent = 0;
    int count = list_regions(view->profile, visit->samples->region, regions);

    if (count == 0)
        regions[count++] = 0;
    while (count-- > 0)
        parent = count_in(view, visit, (struct row){.parent = parent, .region = regions[count]}, count == 0, false);
    if (visit->places[0]->function)
        count_places(view, visit, (struct row){.parent = parent, .region = visit->samples->region});
}

/* A C++ function may be named without its parameters. */
static bool is_named(const char *name, const char *wanted)
{
    size_t length = strlen(wanted);

    return strncmp(name, wanted, length) == 0 && (!name[length] || name[length] == '(');
}

static void count_callers(struct view *view, const struct visit *visit, const char *callee)
{
    uint32_t parent = 0;
    int first = 0;

    while (first < visit->depth &&
           !is_named(profile_function_name(view->profile, visit->places[first]->function), callee))
        first++;
    for (int i = first; i < visit->depth && i <= first + MAX_CALLER_DEPTH; i++) {
        const struct place *place = visit->places[i];
        struct row key = {.parent = parent, .function = place->function};

        if (i > first) {
            key.source = place->source;
            key.line = place->line;
        }
        parent = count_in(view, visit, key, first == 0, place->is_inlined);
    }
}

static void count_calls(struct view *view, const struct visit *visit)
{
    uint32_t parent = 0;

    for (int i = visit->depth; i-- > 0;)
        parent = count_in(view, visit, (struct row){.parent = parent, .function = visit->places[i]->function}, i == 0,
                          visit->places[i]->is_inlined);
}

static int descending(double a, double b)
{
    return (a < b) - (a > b);
}

/* Brings the children of each row together, in the order in which they are shown. */
static int compare_rows(const void *first, const void *second, void *context)
{
    const struct view *view = context;
    const struct row *a = pool_member(&view->rows, *(const uint32_t *)first);
    const struct row *b = pool_member(&view->rows, *(const uint32_t *)second);
    int order = descending(b->parent, a->parent);

    if (!order)
        order = !a->function - !b->function;
    if (!order && a->function && view->kind < VIEW_CALLERS)
        order = descending(a->self.weight, b->self.weight);
    if (!order)
        order = descending(a->total.weight, b->total.weight);
    if (!order)
        order = strcmp(profile_function_name(view->profile, a->function),
                       profile_function_name(view->profile, b->function));
    return order ? order : descending(*(const uint32_t *)second, *(const uint32_t *)first);
}

/* A row is younger than its parent, so one pass backwards finds how many rows each has below it, and one pass over the
 * sorted rows finds each parent placed already. */
static void put_in_order(struct view *view)
{
    uint32_t count = view->rows.count;
    uint32_t *sorted = allocated(calloc(count + 1, sizeof *sorted));
    struct {
        uint32_t below, next_child;
    } *tree = allocated(calloc(count + 1, sizeof *tree));

    for (uint32_t number = count; number > 0; number--) {
        sorted[number - 1] = number;
        tree[((const struct row *)pool_member(&view->rows, number))->parent].below += tree[number].below + 1;
    }
    qsort_r(sorted, count, sizeof *sorted, compare_rows, view);
    view->order = allocated(calloc(count + 1, sizeof *view->order));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = sorted[i], parent = ((const struct row *)pool_member(&view->rows, number))->parent;

        view->order[tree[parent].next_child] = number;
        tree[number].next_child = tree[parent].next_child + 1;
        tree[parent].next_child += tree[number].below + 1;
    }
    free(tree);
    free(sorted);
}

void view_create(struct view *view, enum view_kind kind, const struct selection *selection)
{
    const struct profile *profile = selection->profile;
    bool *chosen = chosen_regions(selection);
    struct visit visit;

    *view = (struct view){kind, profile, .rows = pool_create(sizeof(struct row), offsetof(struct row, depth))};
    for (visit.number = 1; visit.number <= profile_count(profile, SAMPLES); visit.number++) {
        visit.samples = profile_part(profile, SAMPLES, visit.number);
        if (visit.samples->event != selection->event || !chosen[visit.samples->region])
            continue;
        tally_add(&view->whole, &visit.samples->tally);
        list_places(&visit, selection);
        if (kind == VIEW_REGIONS)
            count_regions(view, &visit);
        else if (kind == VIEW_CALLERS)
            count_callers(view, &visit, selection->callee);
        else if (kind == VIEW_CALLS)
            count_calls(view, &visit);
        else
            count_places(view, &visit, (struct row){0});
    }
    free(chosen);
    put_in_order(view);
}

void view_free(struct view *view)
{
    pool_free(&view->rows);
    free(view->order);
}
