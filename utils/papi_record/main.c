/* papi_record: samples a command or a process, and writes a profile for papi_report.
 *
 * The kernel writes samples into rings. The collector's thread empties those and finds each sample's region. This
 * thread digests what it has queued: it follows the processes' mappings, unwinds and names each stack, and counts it in
 * the profile, which it writes out every second. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "definitions/text_file.h"
#include "os/array.h"
#include "os/clock.h"
#include "os/error.h"
#include "utils/common/child.h"
#include "utils/common/command.h"
#include "utils/common/output.h"
#include "utils/metrics/readable.h"
#include "utils/papi_record/attach.h"
#include "utils/papi_record/collector.h"
#include "utils/papi_record/digest.h"
#include "utils/papi_record/file.h"
#include "utils/papi_record/lanes.h"
#include "utils/papi_record/objects.h"
#include "utils/papi_record/rings.h"
#include "utils/papi_record/unwind.h"
#include "utils/profile/notes.h"

/* With its registers, a sample must stay below the kernel's 64 KiB. */
enum { DEFAULT_STACK_KIB = 16, MAX_STACK_KIB = 63 };
enum { DIGEST_EVERY_NS = 100000000, WRITE_EVERY_NS = 1000000000 };

static struct {
    char **events;
    int event_count, pid, stack_kib;
    bool with_stacks, ask_servers, quiet;
    const char *output;
} options;

static struct sampling sampling;
static struct profile profile;
static struct profile_file file;

static void add_events(const char *text)
{
    struct span list = {text, text + strlen(text)}, name;
    int status, before = options.event_count;

    while ((status = event_list_take(&list, &name)) > 0) {
        options.events = allocated(array_with_room(options.events, options.event_count, sizeof(char *)));
        options.events[options.event_count++] = allocated(strndup(name.start, span_length(name)));
    }
    if (status < 0 || options.event_count == before)
        usage_error("-e: %s", status < 0 ? error_text() : "no event is named");
}

static const struct flag flags[] = {
    {'e', "event", "EVENTS", "sample these (default: cycles, or the CPU clock)", .take = add_events},
    {'F', "frequency", "HZ", "about so many samples a second (default: 997; page faults 9973)",
     .number = &sampling.frequency, .min = 1, .max = 1000000},
    {'c', "period", "N", "one sample every N events", .number = &sampling.period, .min = 1, .max = INT_MAX},
    {'g', "call-stacks", NULL, "record who called; needs no frame pointers", .given = &options.with_stacks},
    {0, "stack-size", "KIB", "-g, looking at so much of the stack (default: 16)", .given = &options.with_stacks,
     .number = &options.stack_kib, .min = 1, .max = MAX_STACK_KIB},
    {'p', "pid", "PID", "sample that process; a command only says for how long", .number = &options.pid, .min = 1,
     .max = INT_MAX},
    {'o', "output", "FILE", "write there, not to papi.prof; %p, %h and %r are pid, host and rank",
     .text = &options.output},
    {0, "debuginfod", NULL, "ask the servers of DEBUGINFOD_URLS for missing debug files",
     .given = &options.ask_servers},
    {'q', "quiet", NULL, "do not say what was written", .given = &options.quiet},
    {0},
};

static const struct command command = {
    .name = "papi_record",
    .operands = "[--] COMMAND [ARGUMENT]...",
    .summary = "Samples a program, with its threads and children, to show where an event occurs.",
    .details = "papi_report FILE then shows functions; --lines, --regions, --callers FUNCTION and --html show more.",
    .flags = flags,
    .flags_end_at_operand = true,
    .usage_status = STATUS_OWN_FAILURE,
    .failure_status = STATUS_OWN_FAILURE,
};

static void check_options(bool has_command)
{
    if (!has_command && !options.pid)
        usage_error("give a command, or -p PID");
    if (sampling.frequency && sampling.period)
        usage_error("choose one of -F and -c");
    if (options.output && (!*options.output || strcmp(options.output, "-") == 0))
        usage_error("-o needs the name of a file");
    if (options.with_stacks)
        sampling.stack_bytes = 1024 * (options.stack_kib ? options.stack_kib : DEFAULT_STACK_KIB);
}

static void choose_events(void)
{
    library_start();
    sampling_prepare(&sampling);
    for (int i = 0; i < options.event_count; i++)
        sampling_add(&sampling, &profile, options.events[i]);
    if (options.event_count == 0)
        sampling_add_default(&sampling, &profile);
    PAPI_shutdown();
}

static char *joined(char *const *words)
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));

    for (; *words; words++)
        fprintf(stream, "%s%s", *words, words[1] ? " " : "");
    fclose(stream);
    return allocated(text);
}

static void describe_run(const struct launch *launch, char *const *words)
{
    char *what = options.pid ? attach_name(options.pid) : joined(words);
    char *rate = sampling_rate(&sampling);
    struct recording run = {.rank = (uint32_t)launch->rank,
                            .ranks = (uint32_t)launch->ranks,
                            .stack_bytes = (uint32_t)sampling.stack_bytes};

    run.command = profile_add_text(&profile, what);
    run.host = profile_add_text(&profile, launch->host);
    run.started = profile_add_text(&profile, launch->started);
    run.job = profile_add_text(&profile, launch->run);
    run.rate = profile_add_text(&profile, rate);
    profile_add_part(&profile, RUN, &run);
    free(what);
    free(rate);
}

/* Ranks must not overwrite each other, so a name that they would share gets the rank before its .prof. */
static char *output_path(const struct launch *launch, pid_t pid)
{
    const char *pattern = options.output ? options.output : PROFILE_DEFAULT_PATH;
    char *path = output_expand(pattern, pid, launch);
    const char *dot = strrchr(basename(path), '.');

    if (launch->ranks == 1 || strstr(pattern, "%r") || strstr(pattern, "%p") || !strncmp(path, "/dev/null", 9))
        return path;

    size_t stem = dot ? (size_t)(dot - path) : strlen(path);
    char *own = formatted("%.*s.%d%s", (int)stem, path, launch->rank, path + stem);

    free(path);
    return own;
}

/* Nobody asked for the default file to be replaced. */
static void keep_earlier_file(const char *path)
{
    char *old = formatted("%s.old", path);

    rename(path, old);
    free(old);
}

static void record_until_done(struct child *child, bool has_command, long long start)
{
    long long written_at = start;

    for (bool is_done = false; !is_done;) {
        int signal = signals_wait(child, DIGEST_EVERY_NS);
        long long now = clock_nanoseconds(CLOCK_MONOTONIC);

        is_done = has_command ? child_ended(child) : signal || rings_are_deserted();
        progress_of(&profile)->elapsed_ns = (double)(now - start);
        if (is_done) {
            rings_stop();
            collector_stop();
        }
        digest_records(&profile, options.with_stacks);
        if (!is_done && now - written_at >= WRITE_EVERY_NS) {
            file_update(&file, &profile);
            written_at = now;
        }
    }
}

static bool finish(void)
{
    double lost = (double)rings_read_totals(&profile), samples = 0;

    /* The kernel announces a loss only once there is room again. */
    if (lost > progress_of(&profile)->lost)
        progress_of(&profile)->lost = lost;
    lanes_review(&profile);

    bool is_whole = file_finish(&file, &profile);

    profile_review(&profile);
    profile_print_notes(&profile);
    for (uint32_t number = 1; number <= profile_count(&profile, SAMPLES); number++)
        samples += ((const struct samples *)profile_part(&profile, SAMPLES, number))->tally.samples;
    if (is_whole && !options.quiet)
        notice("wrote %s sample%s; see papi_report %s", readable_exact((long long)samples).text,
               samples == 1 ? "" : "s", file.path);
    return is_whole;
}

int main(int argc, char **argv)
{
    static char *path;
    char *const *words = argv + command_parse(&command, argc, argv);
    bool has_command = *words != NULL;
    struct child child = {0};
    struct launch launch;
    struct timespec now;

    check_options(has_command);
    inheritance_save();
    profile_init(&profile);
    choose_events();
    signals_hold(has_command);
    if (!options.pid)
        lanes_create();
    if (has_command && !child_fork(&child, words))
        return child.status;

    /* From here on a failure ends the waiting child too, which finds its gate closed. */
    pid_t target = options.pid ? options.pid : child.pid;

    clock_gettime(CLOCK_REALTIME, &now);
    launch_identify(&launch, target, now);
    describe_run(&launch, words);
    path = output_path(&launch, target);
    if (!output_check(path))
        return STATUS_OWN_FAILURE;
    objects_prepare(options.ask_servers);
    if (options.with_stacks)
        unwind_prepare();
    rings_create(&sampling);
    long long start = clock_nanoseconds(CLOCK_MONOTONIC);
    if (options.pid)
        attach(options.pid);
    else
        rings_follow(child.pid, true);
    collector_start();
    if (has_command && !child_release(&child, words[0])) {
        collector_stop();
        return child.status;
    }
    if (!options.output)
        keep_earlier_file(path);
    file_begin(&file, path, &profile);
    record_until_done(&child, has_command, start);
    return finish() || child.status ? child.status : STATUS_OWN_FAILURE;
}
