#include "utils/profile/show.h"

#include <stdlib.h>
#include <string.h>

#include "utils/common/escape.h"
#include "utils/metrics/readable.h"
#include "utils/profile/html.h"
#include "utils/profile/notes.h"

struct showing {
    FILE *stream;
    const struct profile_options *options;
    struct profile *profiles;
    int profile_count, events_shown;
    json_t *events;
};

static const char *event_name(const struct profile *profile, uint32_t event)
{
    return profile_text(profile, ((const struct sampled_event *)profile_part(profile, EVENT, event))->name);
}

static uint32_t find_event(const struct profile *profile, const char *name)
{
    for (uint32_t event = 1; event <= profile_count(profile, EVENT); event++)
        if (strcasecmp(event_name(profile, event), name) == 0)
            return event;
    return 0;
}

static bool is_wanted(const struct showing *showing, uint32_t event)
{
    const char *name = event_name(showing->profiles, event), *wanted = showing->options->event;

    return (!wanted || strcasecmp(name, wanted) == 0) &&
           find_event(&showing->profiles[showing->profile_count - 1], name);
}

static struct selection selection_of(const struct showing *showing, int side, uint32_t event)
{
    const struct profile *profile = &showing->profiles[side];

    return (struct selection){profile, side ? find_event(profile, event_name(showing->profiles, event)) : event,
                              showing->options->in_region, showing->options->callers, showing->options->no_inline};
}

static enum view_kind kind_wanted(const struct profile_options *options)
{
    if (options->callers)
        return VIEW_CALLERS;
    return options->lines ? VIEW_LINES : options->regions ? VIEW_REGIONS : VIEW_FUNCTIONS;
}

static const struct recording *first_recording(const struct profile *profile)
{
    return profile_part(profile, RUN, profile_count(profile, RUN) ? 1 : 0);
}

static char *describe(const struct profile *profile, const char *prefix)
{
    const struct recording *run = first_recording(profile);
    const struct recording_progress *progress =
        profile_part(profile, PROGRESS, profile_count(profile, PROGRESS) ? 1 : 0);
    const char *command = profile_text(profile, run->command), *rate = profile_text(profile, run->rate);

    if (profile_count(profile, RUN) > 1)
        return formatted("%s%s: %u recordings, sampled %s", prefix, command, profile_count(profile, RUN), rate);
    return formatted("%s%s: %s on %s, sampled %s", prefix, command, readable_time(progress->elapsed_ns).text,
                     profile_text(profile, run->host), rate);
}

static void write_line(const struct showing *showing, const char *tag, char *text)
{
    char *safe = text_visible(text);

    if (showing->options->html)
        html_element(showing->stream, tag, safe);
    else
        fprintf(showing->stream, "%s\n", safe);
    free(safe);
    free(text);
}

static void write_preamble(const struct showing *showing)
{
    if (showing->options->html)
        html_begin(showing->stream, profile_text(showing->profiles, first_recording(showing->profiles)->command));
    for (int side = 0; side < showing->profile_count; side++) {
        const struct profile *profile = &showing->profiles[side];

        write_line(showing, "h1", describe(profile, !showing->options->diff ? "" : side ? "B: " : "A: "));
        for (uint32_t note = 1; note <= profile_count(profile, NOTE); note++)
            write_line(showing, "p class=\"note\"", formatted("Note: %s", profile_note_text(profile, note)));
    }
}

static json_t *profile_json(const struct profile *profile)
{
    json_t *recordings = json_array(), *notes = json_array();

    for (uint32_t number = 1; number <= profile_count(profile, RUN); number++) {
        const struct recording *run = profile_part(profile, RUN, number);
        const struct recording_progress *progress =
            profile_part(profile, PROGRESS, pool_find(&profile->parts[PROGRESS], &number));

        json_array_append_new(
            recordings, json_pack("{so so so sI sf sf}", "command", json_text(profile_text(profile, run->command)),
                                  "host", json_text(profile_text(profile, run->host)), "started",
                                  json_text(profile_text(profile, run->started)), "rank", (json_int_t)run->rank,
                                  "seconds", progress->elapsed_ns / 1e9, "lost", progress->lost));
    }
    for (uint32_t number = 1; number <= profile_count(profile, NOTE); number++)
        json_array_append_new(notes, json_text(profile_note_text(profile, number)));
    return json_pack("{so so}", "recordings", recordings, "notes", notes);
}

static void write_json(const struct showing *showing)
{
    json_t *document = profile_json(showing->profiles);

    if (showing->options->diff)
        document = json_pack("{so so}", "before", document, "after", profile_json(&showing->profiles[1]));
    json_put(document, "events", showing->events);
    json_print(showing->stream, document);
}

static void write_folded(FILE *stream, const struct selection *selection)
{
    char *names[MAX_STACK_DEPTH + 1] = {NULL};
    struct view view;

    view_create(&view, VIEW_CALLS, selection);
    for (uint32_t position = 0; position < view.rows.count; position++) {
        const struct row *row = view_row(&view, position);

        free(names[row->depth]);
        names[row->depth] = text_visible(profile_function_name(view.profile, row->function));
        for (char *next = names[row->depth]; (next = strchr(next, ';'));)
            *next = ':';
        if (row->self.weight == 0)
            continue;
        for (uint32_t depth = 0; depth <= row->depth; depth++)
            fprintf(stream, "%s%c", names[depth], depth < row->depth ? ';' : ' ');
        fprintf(stream, "%.0f\n", row->self.weight);
    }
    for (int depth = 0; depth <= MAX_STACK_DEPTH; depth++)
        free(names[depth]);
    view_free(&view);
}

static void write_sheet(const struct showing *showing, uint32_t event)
{
    const struct profile_options *options = showing->options;
    struct view views[2] = {0};
    struct sheet sheet;

    for (int side = 0; side < showing->profile_count; side++) {
        struct selection selection = selection_of(showing, side, event);

        view_create(&views[side], kind_wanted(options), &selection);
    }
    if (options->diff)
        sheet_of_difference(&sheet, &views[0], &views[1], event);
    else
        sheet_of_view(&sheet, &views[0], event);
    if (options->json) {
        json_t *object = sheet_json(&sheet);

        if (options->diff) {
            json_object_del(object, "samples");
            json_object_del(object, "amount");
            json_put(object, "before", json_real(views[0].whole.weight));
            json_put(object, "after", json_real(views[1].whole.weight));
        }
        json_array_append_new(showing->events, object);
    } else if (options->csv) {
        sheet_write_csv(showing->stream, &sheet, showing->events_shown == 0);
    } else if (options->html) {
        html_element(showing->stream, "h2", sheet.heading);
        html_sheet(showing->stream, &sheet);
    } else {
        sheet_write_text(showing->stream, &sheet);
    }
    sheet_free(&sheet);
    for (int side = 0; side < showing->profile_count; side++)
        view_free(&views[side]);
}

static void write_event(const struct showing *showing, uint32_t event)
{
    const struct profile_options *options = showing->options;
    struct selection selection = selection_of(showing, 0, event);

    if (options->folded && showing->events_shown > 0)
        profile_note(showing->profiles, "Folded stacks hold one event; choose another with -e.");
    else if (options->folded)
        write_folded(showing->stream, &selection);
    else if (options->html && !options->diff && !options->callers)
        html_event(showing->stream, &selection, options->source);
    else
        write_sheet(showing, event);
}

static bool has_rows(const struct showing *showing, uint32_t event)
{
    bool has = false;

    for (int side = 0; side < showing->profile_count && !has; side++) {
        struct selection selection = selection_of(showing, side, event);
        struct view view;

        view_create(&view, kind_wanted(showing->options), &selection);
        has = view.rows.count > 0;
        view_free(&view);
    }
    return has;
}

static bool has_what_is_asked(const struct showing *showing)
{
    const struct profile_options *options = showing->options;
    bool has_event = false;

    for (uint32_t event = 1; event <= profile_count(showing->profiles, EVENT); event++) {
        if (!is_wanted(showing, event))
            continue;
        if ((!options->callers && !options->in_region) || has_rows(showing, event))
            return true;
        has_event = true;
    }
    if (has_event && options->callers)
        notice("no sample is in a function '%s'; give its name as the report shows it", options->callers);
    else if (has_event)
        notice("no sample is in a region '%s'; --regions shows their names", options->in_region);
    else if (options->event)
        notice("'%s' was not recorded; leave out -e to see what was", options->event);
    else
        notice("the two profiles have no event in common");
    return false;
}

static void note_what_is_missing(const struct showing *showing, struct profile *profile)
{
    const struct profile *other =
        profile == showing->profiles ? &profile[showing->profile_count - 1] : showing->profiles;

    if (showing->options->regions && profile_count(profile, REGION) == 0)
        profile_note(profile, "No sample is in a region. Regions need Tally's libpapi, and a command rather than -p.");
    if (showing->options->lines && profile_count(profile, SOURCE) == 0)
        profile_note(profile, "No sample has a line; compile with -g.");
    if (showing->options->callers && !first_recording(profile)->stack_bytes)
        profile_note(profile, "There are no call stacks; record with -g.");
    for (uint32_t event = 1; event <= profile_count(profile, EVENT) && !showing->options->event; event++)
        if (!find_event(other, event_name(profile, event)))
            profile_note(profile, "%s is in only one of the profiles.", event_name(profile, event));
}

bool profile_show(FILE *stream, const struct profile_options *options, struct profile *profiles)
{
    struct showing showing = {stream, options, profiles, .profile_count = options->diff ? 2 : 1};
    bool has_no_room_for_notes = options->csv || options->folded, can_show = has_what_is_asked(&showing);

    for (int side = 0; side < showing.profile_count; side++)
        note_what_is_missing(&showing, &profiles[side]);
    if (can_show && options->json)
        showing.events = json_array();
    else if (can_show && !has_no_room_for_notes)
        write_preamble(&showing);
    for (uint32_t event = 1; can_show && event <= profile_count(profiles, EVENT); event++) {
        if (is_wanted(&showing, event)) {
            write_event(&showing, event);
            showing.events_shown++;
        }
    }
    if (can_show && options->json)
        write_json(&showing);
    if (can_show && options->html)
        html_end(stream);
    for (int side = 0; (has_no_room_for_notes || !can_show) && side < showing.profile_count; side++)
        profile_print_notes(&profiles[side]);
    return can_show;
}
