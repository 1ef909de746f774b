#include "utils/papi_report/gate.h"

#include <stdlib.h>

struct trial {
    const struct diff *diff;
    struct gate gate;
    enum verdict verdict;
    size_t judged;
    long double *wholes[SIDES]; /* for each quantity of a run, the sum over its top regions */
};

static PRINTF_LIKE(3, 4) void say(struct trial *trial, enum verdict verdict, const char *format, ...)
{
    va_list arguments;
    char *text, *visible;

    va_start(arguments, format);
    text = text_format_list(format, arguments);
    va_end(arguments);
    notice("%s", visible = text_visible(text));
    free(visible);
    free(text);
    trial->verdict = verdict > trial->verdict ? verdict : trial->verdict;
}

/* The 97.5% point of Student's distribution. */
static double student(double freedom)
{
    static const double points[] = {12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23};

    return freedom <= 10 ? points[(int)freedom - 1] : 1.96 + 2.6 / freedom;
}

/* How far apart chance may put two means. A side with one run is taken to vary like the other. */
static double margin_of_spread(const struct figure *before, const struct figure *after)
{
    double freedom = before->runs + after->runs - 2, squares = 0;

    if (!(freedom >= 1 && before->runs >= 1 && after->runs >= 1))
        return 0;
    squares += before->runs > 1 ? (before->runs - 1) * pow(before->deviation, 2) : 0;
    squares += after->runs > 1 ? (after->runs - 1) * pow(after->deviation, 2) : 0;
    return student(freedom) * sqrt(squares / freedom * (1 / before->runs + 1 / after->runs));
}

/* As for a sample of the time: 10% where half was counted, 1% where nearly all was, and 30% for a tenth. */
static double margin_of_estimate(const struct figure *figure)
{
    struct value total = figure->total;

    if (total.quality != QUALITY_ESTIMATE)
        return 0;
    return 0.1 * sqrt((1 - total.coverage) / total.coverage / fmax(figure->runs, 1)) * (double)fabsl(total.number);
}

static void judge_change(struct trial *trial, const char *path, const struct quantity *quantity, struct change change)
{
    const struct figure *before = &change.side[BEFORE], *after = &change.side[AFTER];
    double limit = trial->gate.limit_percent, was = (double)before->total.number, is = (double)after->total.number;
    double noise = hypot(margin_of_spread(before, after), hypot(margin_of_estimate(before), margin_of_estimate(after)));
    bool is_above = change.percent > limit,
         is_clear = is_above && (noise == 0 || is - was - noise > fabs(was) * limit / 100);
    int digits = fmax(fabs(was), fabs(is)) < 1e6 ? 6 : 17;
    char growth[96];

    snprintf(growth, sizeof growth, "from %.*g to %.*g", digits, digits > 6 ? round(was) : was, digits,
             digits > 6 ? round(is) : is);
    if (isnan(change.percent))
        say(trial, NOT_JUDGED, "cannot judge '%s': %s was not counted in both runs", path, quantity->name);
    else if ((is_above && before->total.quality == QUALITY_LOWER_BOUND) ||
             (!is_clear && after->total.quality == QUALITY_LOWER_BOUND))
        say(trial, NOT_JUDGED, "cannot judge '%s': %s is only a lower bound", path, quantity->name);
    else if (is_clear)
        say(trial, ABOVE_LIMIT, "regression in '%s': %s grew %s, by more than %g%%", path, quantity->name, growth,
            limit);
    else if (is_above)
        say(trial, WITHIN_LIMIT, "no alarm for '%s': %s grew %s, but noise may account for %.3g of that", path,
            quantity->name, growth, noise);
}

/* By the quantity's own total where it has one, and else by time. */
static bool is_tiny(const struct trial *trial, const struct region_pair *pair, const struct quantity_pair *quantity)
{
    for (int side = 0; side < SIDES; side++) {
        const struct region *region = pair->side[side];
        size_t index = quantity->index[side];

        if (!region)
            continue;
        if (index == NO_QUANTITY || trial->diff->runs[side]->quantities[index].role > ROLE_TOTAL ||
            !is_counted(region->figures[index].total) || trial->wholes[side][index] <= 0)
            index = ELAPSED_TIME;
        if (100 * region->figures[index].total.number >= trial->gate.least_percent * trial->wholes[side][index])
            return false;
    }
    return trial->gate.least_percent > 0;
}

/* A program may always leave a region open. That only passes for habit if both runs say that they ended well. */
static const char *fault_against(const struct diff *diff, const struct region_pair *pair, int side)
{
    const json_t *faults = pair->side[side]->faults;
    bool is_habit = diff->runs[BEFORE]->ended_well && diff->runs[AFTER]->ended_well &&
                    json_object_get(pair->side[SIDES - 1 - side]->faults, "left_open");

    if (json_object_get(faults, "left_open") && !is_habit)
        return "was left open";
    if (json_object_get(faults, "interrupted"))
        return "was interrupted";
    return json_object_get(faults, "lost") ? "lost calls" : NULL;
}

static bool can_be_judged(struct trial *trial, const struct region_pair *pair, const char *path)
{
    for (int side = 0; side < SIDES; side++) {
        const struct region *other = pair->side[SIDES - 1 - side];
        const char *flaw = !pair->side[side]                                  ? "is missing"
                           : !other                                           ? NULL
                           : pair->side[side]->rank_count < other->rank_count ? "is missing from some ranks"
                                                                              : fault_against(trial->diff, pair, side);

        if (flaw) {
            say(trial, NOT_JUDGED, "cannot judge '%s': in %s it %s", path, trial->diff->runs[side]->path, flaw);
            return false;
        }
    }
    return true;
}

/* Gives whether it was left out, for some quantity, as tiny. */
static bool judge_region(struct trial *trial, const struct region_pair *pair)
{
    size_t count = trial->gate.time_only ? 1 : trial->diff->quantity_count;
    char *path = region_path(pair_region(pair));
    bool left_out = false;

    for (const struct quantity_pair *each = trial->diff->quantities; each < trial->diff->quantities + count; each++) {
        if (is_tiny(trial, pair, each)) {
            left_out = true;
            continue;
        }
        trial->judged++;
        if (!can_be_judged(trial, pair, path))
            break;
        judge_change(trial, path, each->quantity, pair_change(pair, each));
    }
    free(path);
    return left_out;
}

static void judge_runs(struct trial *trial)
{
    const struct run *const *runs = trial->diff->runs;
    char *difference = runs_differ(runs[BEFORE], runs[AFTER]);

    for (int side = 0; side < SIDES; side++)
        for (size_t i = 0; i < json_array_size(runs[side]->doubts); i++)
            say(trial, NOT_JUDGED, "cannot judge %s: %s", runs[side]->path, line_at(runs[side]->doubts, i));
    if (difference)
        say(trial, NOT_JUDGED, "cannot judge: %s", difference);
    free(difference);
}

/* A flat run's regions overlap, and their exclusive times are all that adds up; so there the greatest is the whole. */
static long double *wholes_of(const struct run *run)
{
    long double *wholes = array_of(run->quantity_count, sizeof *wholes);

    for (const struct region *top = run->regions[0]->first_child; top; top = top->next_sibling)
        for (size_t i = 0; i < run->quantity_count; i++)
            if (is_counted(top->figures[i].total))
                wholes[i] = run->flat ? fmaxl(wholes[i], top->figures[i].total.number)
                                      : wholes[i] + top->figures[i].total.number;
    return wholes;
}

enum verdict gate_judge(const struct diff *diff, struct gate gate)
{
    struct trial trial = {diff, gate, WITHIN_LIMIT, 0, {NULL, NULL}};
    size_t left_out = 0;

    judge_runs(&trial);
    if (trial.verdict == NOT_JUDGED)
        return NOT_JUDGED;
    for (int side = 0; side < SIDES; side++)
        trial.wholes[side] = wholes_of(diff->runs[side]);
    for (size_t i = 0; i < diff->region_count; i++)
        left_out += judge_region(&trial, &diff->regions[i]);
    if (left_out > 0)
        say(&trial, WITHIN_LIMIT, "left out %zu region%s below %g%% of both runs", left_out, plural(left_out),
            gate.least_percent);
    if (trial.judged == 0)
        say(&trial, NOT_JUDGED, "cannot judge: there is no region to compare");
    free(trial.wholes[BEFORE]);
    free(trial.wholes[AFTER]);
    return trial.verdict;
}
