/* The traced calls in Chrome's trace format, for Perfetto. Real pids repeat across hosts, so processes and threads are
 * numbered afresh, and named for their ranks. Times count from the first call, by the hosts' own clocks. */
#include <stdlib.h>

#include "utils/papi_report/export.h"

struct trace {
    FILE *stream;
    const struct run *run;
    long double first_begin;
    bool begun;
};

bool run_has_trace(const struct run *run)
{
    for (size_t i = 0; i < run->thread_count; i++)
        if (run->threads[i].trace.count > 0)
            return true;
    return false;
}

static void write_event(struct trace *trace, json_t *event)
{
    fputs(trace->begun ? ",\n" : "\n", trace->stream);
    json_dumpf(event, trace->stream, JSON_COMPACT | JSON_PRESERVE_ORDER | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    json_decref(event);
    trace->begun = true;
}

static void write_track(struct trace *trace, const char *sort, size_t process, size_t thread, char *name,
                        long long order)
{
    write_event(trace, json_pack("{ss so sI sI s{so}}", "ph", "M", "name", json_sprintf("%s_name", sort), "pid",
                                 (json_int_t)process + 1, "tid", (json_int_t)thread, "args", "name", json_text(name)));
    write_event(trace,
                json_pack("{ss so sI sI s{sI}}", "ph", "M", "name", json_sprintf("%s_sort_index", sort), "pid",
                          (json_int_t)process + 1, "tid", (json_int_t)thread, "args", "sort_index", (json_int_t)order));
    free(name);
}

static json_t *counts_of(const struct run_thread *thread, const json_t *events, size_t call)
{
    json_t *counts = json_object();

    for (size_t i = 0; i < thread->trace_width && i < json_array_size(events); i++) {
        struct value value = unpack_value(thread->trace.values[call * thread->trace_width + i]);
        char *name = text_format("%s%s", line_at(events, i),
                                 value.quality == QUALITY_ESTIMATE      ? " (estimate)"
                                 : value.quality == QUALITY_LOWER_BOUND ? " (lower bound)"
                                                                        : "");

        if (is_counted(value))
            json_put(counts, name, number_json(value.number));
        free(name);
    }
    return counts;
}

/* Viewers nest calls that begin together in the order in which they come. */
static int outermost_first(const void *left, const void *right, void *run)
{
    const struct call *a = *(const struct call *const *)left, *b = *(const struct call *const *)right;
    struct region *const *regions = ((const struct run *)run)->regions;

    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return a->nsec != b->nsec ? (a->nsec > b->nsec ? -1 : 1) : regions[a->node]->depth - regions[b->node]->depth;
}

static void write_thread(struct trace *trace, size_t index)
{
    const struct run *run = trace->run;
    const struct run_thread *thread = &run->threads[index];
    const struct process *process = process_of(run, index);
    const struct call **calls = array_of(thread->trace.count, sizeof(struct call *));
    size_t tid =
        run->process_count + 1 + index; /* a thread with its process's number would be taken for its main one */

    write_track(trace, "thread", thread->process, tid,
                text_format("thread %lld (tid %lld)", thread->number, thread->tid), thread->number);
    for (size_t i = 0; i < thread->trace.count; i++)
        calls[i] = &thread->trace.calls[i];
    qsort_r(calls, thread->trace.count, sizeof(struct call *), outermost_first, (void *)run);
    for (size_t i = 0; i < thread->trace.count; i++) {
        long double begin = (long double)process->time_origin + (long double)calls[i]->begin - trace->first_begin;

        write_event(trace,
                    json_pack("{ss ss sI sI so so so}", "ph", "X", "name", run->regions[calls[i]->node]->name, "pid",
                              (json_int_t)thread->process + 1, "tid", (json_int_t)tid, "ts", number_json(begin / 1000),
                              "dur", number_json((long double)calls[i]->nsec / 1000), "args",
                              counts_of(thread, process->trace_events, (size_t)(calls[i] - thread->trace.calls))));
    }
    free(calls);
}

void run_write_trace(FILE *stream, const struct run *run)
{
    struct trace trace = {stream, run, INFINITY, false};

    for (size_t i = 0; i < run->thread_count; i++)
        for (size_t k = 0; k < run->threads[i].trace.count; k++)
            trace.first_begin = fminl(trace.first_begin, (long double)process_of(run, i)->time_origin +
                                                             (long double)run->threads[i].trace.calls[k].begin);
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", stream);
    for (size_t i = 0; i < run->process_count; i++) {
        const struct process *process = &run->processes[i];

        write_track(&trace, "process", i, 0,
                    text_format("rank %lld (%s%spid %lld)", process->rank, process->host, process->host[0] ? ", " : "",
                                process->pid),
                    process->rank);
    }
    for (size_t i = 0; i < run->thread_count; i++)
        write_thread(&trace, i);
    fputs("\n]}\n", stream);
}
