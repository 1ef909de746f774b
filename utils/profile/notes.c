#include "utils/profile/notes.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"
#include "utils/common/escape.h"

static char *formatted_from(const char *format, va_list arguments)
{
    char *text;

    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *formatted(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = formatted_from(format, arguments);
    va_end(arguments);
    return text;
}

void profile_note(struct profile *profile, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *sentence = formatted_from(format, arguments);
    va_end(arguments);
    profile_add_note(profile, sentence);
    free(sentence);
}

const char *profile_note_text(const struct profile *profile, uint32_t number)
{
    return profile_text(profile, *(const uint32_t *)profile_part(profile, NOTE, number));
}

void profile_print_notes(const struct profile *profile)
{
    for (uint32_t number = 1; number <= profile_count(profile, NOTE); number++) {
        char *note = text_visible(profile_note_text(profile, number));

        notice("%s", note);
        free(note);
    }
}

struct findings {
    struct tally all;
    double cut, without_region;
};

/* For each event. */
static struct findings *survey(const struct profile *profile)
{
    struct findings *found = allocated(calloc(profile_count(profile, EVENT) + 1, sizeof *found));
    bool *is_cut = allocated(calloc(profile_count(profile, STACK) + 1, sizeof *is_cut));

    for (uint32_t number = 1; number <= profile_count(profile, STACK); number++) {
        const struct stack *stack = profile_part(profile, STACK, number);
        const struct place *place = profile_part(profile, PLACE, stack->place);
        const struct function *function = profile_part(profile, FUNCTION, place->function);

        is_cut[number] =
            stack->caller ? is_cut[stack->caller] : strcmp(profile_text(profile, function->name), CUT_STACK) == 0;
    }
    for (uint32_t number = 1; number <= profile_count(profile, SAMPLES); number++) {
        const struct samples *samples = profile_part(profile, SAMPLES, number);
        const struct region *region = profile_part(profile, REGION, samples->region);

        tally_add(&found[samples->event].all, &samples->tally);
        if (is_cut[samples->stack])
            found[samples->event].cut += samples->tally.weight;
        if (strcmp(profile_text(profile, region->name), UNKNOWN_REGION) == 0)
            found[samples->event].without_region += samples->tally.samples;
    }
    free(is_cut);
    return found;
}

static void review_event(struct profile *profile, uint32_t number, const struct findings *found)
{
    const struct sampled_event *event = profile_part(profile, EVENT, number);
    const struct event_totals *totals = profile_part(profile, TOTALS, pool_find(&profile->parts[TOTALS], &number));
    const char *name = profile_text(profile, event->name);
    double weight = found->all.weight;

    if (found->all.samples == 0)
        profile_note(profile, "%s has no samples: it did not occur, or the run was too short for the rate.", name);
    else if (weight < 0.9 * totals->count)
        profile_note(profile, "The samples of %s stand for %.0f%% of its count. The rest fell %s.", name,
                     100 * weight / totals->count,
                     event->unit ? "in the kernel, or in threads too short for a sample"
                                 : "after a thread's last sample, or in lost ones");
    if (totals->throttles > 0)
        profile_note(profile,
                     "The kernel throttled %s %.0f times, so its busiest code is undercounted; sample less often.",
                     name, totals->throttles);
    if (totals->running_ns < 0.98 * totals->wanted_ns)
        profile_note(profile,
                     "%s had a counter for %.0f%% of the time, so its counts are too low; sample fewer events.", name,
                     100 * totals->running_ns / totals->wanted_ns);
    if (found->cut > 0.02 * weight)
        profile_note(profile,
                     "%.0f%% of the stacks of %s are cut, so the totals of outer functions are too low. If they are "
                     "deep, raise --stack-size.",
                     100 * found->cut / weight, name);
    if (found->without_region > 0)
        profile_note(profile,
                     "The region of %.0f samples of %s is not known: regions changed faster than papi_record "
                     "could follow, or there were too many.",
                     found->without_region, name);
}

static void review_ranks(struct profile *profile)
{
    const struct recording *first = profile_part(profile, RUN, profile_count(profile, RUN) ? 1 : 0);
    uint32_t count = profile_count(profile, RUN);
    bool is_one_job = true;

    for (uint32_t number = 2; number <= count; number++)
        is_one_job &= ((const struct recording *)profile_part(profile, RUN, number))->job == first->job;
    if (!is_one_job)
        profile_note(profile, "These %u files are not of one run; they have been added up.", count);
    else if (count > 1 && count < first->ranks)
        profile_note(profile, "Only %u of the run's %u ranks are here.", count, first->ranks);
}

void profile_review(struct profile *profile)
{
    struct findings *found = survey(profile);
    double lost = 0;

    for (uint32_t number = 1; number <= profile_count(profile, PROGRESS); number++)
        lost += ((const struct recording_progress *)profile_part(profile, PROGRESS, number))->lost;
    if (lost > 0)
        profile_note(profile,
                     "The kernel lost %.0f samples or other records; sample less often, or lower --stack-size.", lost);
    for (uint32_t number = 1; number <= profile_count(profile, EVENT); number++)
        review_event(profile, number, &found[number]);
    review_ranks(profile);
    free(found);
}
