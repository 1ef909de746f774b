#include "utils/papi_record/digest.h"

#include "utils/papi_record/collector.h"
#include "utils/papi_record/lanes.h"
#include "utils/papi_record/objects.h"
#include "utils/papi_record/places.h"
#include "utils/papi_record/registers.h"
#include "utils/papi_record/unwind.h"

struct recording_progress *progress_of(struct profile *profile)
{
    return profile_part(profile, PROGRESS, profile_add_part(profile, PROGRESS, &(uint32_t){1}));
}

static uint32_t stack_of(struct profile *profile, const struct record *record, bool with_stacks)
{
    static struct frames frames;
    struct process *process = process_numbered(record->pid);
    struct growing_stack stack = {0};
    bool has_registers = record->sample.has_registers, is_in_kernel = record->sample.is_in_kernel;
    uint64_t ip = is_in_kernel && has_registers ? record->data[PC_AT] : record->sample.ip;
    bool is_code = (!is_in_kernel || has_registers) && process_has_code_at(process, ip);

    frames.count = 0;
    frames.is_whole = !with_stacks;
    if (with_stacks && has_registers && is_code)
        unwind(process, record, &frames);
    /* Where sampling is precise, the ip is better than the registers'. */
    if (is_code) {
        frames.locations[0] = process_locate(process, ip);
        frames.count += frames.count == 0;
    }

    if (!frames.is_whole)
        stack_add_label(profile, &stack, CUT_STACK);
    while (frames.count-- > 0) {
        if (object_at(frames.locations[frames.count]))
            stack_add_location(profile, &stack, frames.locations[frames.count]);
        else
            stack_add_label(profile, &stack, "[generated code]");
    }
    if (is_in_kernel || !is_code)
        stack_add_label(profile, &stack, is_in_kernel ? "[kernel]" : "[unknown]");
    return stack.number;
}

static void add_sample(struct profile *profile, const struct record *record, bool with_stacks)
{
    struct samples key = {.event = record->event,
                          .region = lanes_region(profile, record->sample.region),
                          .stack = stack_of(profile, record, with_stacks)};
    struct samples *samples = profile_part(profile, SAMPLES, profile_add_part(profile, SAMPLES, &key));
    double weight = (double)record->sample.weight;

    tally_add(&samples->tally, &(struct tally){1, weight, weight * weight});
}

void digest_records(struct profile *profile, bool with_stacks)
{
    for (struct record *record = collector_take(), *next; record; record = next) {
        if (record->kind == RECORD_SAMPLE)
            add_sample(profile, record, with_stacks);
        else if (record->kind == RECORD_THROTTLE)
            ((struct event_totals *)profile_part(profile, TOTALS, profile_add_part(profile, TOTALS, &record->event)))
                ->throttles++;
        else
            processes_follow(record, profile);
        if (record->kind == RECORD_LOST)
            progress_of(profile)->lost += (double)record->lost;
        next = record->next;
        collector_give_back(record);
    }
}
