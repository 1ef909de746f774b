/* One measurement: a plan, its meter and the metrics over it. _count.py calls the methods in the order of this file. */
#include "native.h"

#include <unistd.h>

#include "measure/meter.h"
#include "measure/sets.h"
#include "metrics/metrics.h"
#include "os/clock.h"
#include "os/error.h"

struct measurement {
    PyObject base;
    struct measure_plan plan;
    struct meter meter;
    struct metrics *definitions;
    const struct metric *metrics;
    int metric_count, bound_count;
    struct reading *baseline; /* for each counter, from the start on */
    PyObject *left_out;       /* during the start */
    pid_t process;
    bool runs;
    long long began_ns, ended_ns;
};

static PyObject *meter_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    int whole_process, children;

    (void)keywords;
    if (!PyArg_ParseTuple(arguments, "pp", &whole_process, &children) || !library_started())
        return NULL;
    struct measurement *self = (struct measurement *)PyType_GenericAlloc(type, 0);
    if (!self)
        return NULL;
    self->plan.place = (struct place_to_count){whole_process ? PLACE_PROCESS : PLACE_THREAD, 0, children};
    self->process = getpid();
    if (layer_succeeded(metrics_open(&self->definitions)))
        return &self->base;
    Py_DECREF(&self->base);
    return NULL;
}

static PyObject *load(PyObject *object, PyObject *path)
{
    struct measurement *self = (struct measurement *)object;
    PyObject *encoded;

    if (!PyUnicode_FSConverter(path, &encoded))
        return NULL;
    int status = metrics_load_file(self->definitions, PyBytes_AsString(encoded), REGULAR_FILES_ONLY);
    Py_DECREF(encoded);
    return layer_succeeded(status) ? new_none() : NULL;
}

/* A metric keeps only the sentence of a refusal, so the whole failure is put on a list. */
static const char *note_refusal(void *refusals, const char *event)
{
    int status = measure_relay(PAPI_query_named_event(event));

    if (status != PAPI_OK && !PyErr_Occurred())
        append_new(refusals, layer_error(status));
    return status == PAPI_OK ? NULL : error_text();
}

static PyObject *want(PyObject *object, PyObject *arguments)
{
    struct metrics *definitions = ((struct measurement *)object)->definitions;
    const struct metric_event *events;
    const char *names;
    PyObject *refusals;

    if (!PyArg_ParseTuple(arguments, "zO!", &names, &PyList_Type, &refusals))
        return NULL;
    metrics_ask_with(definitions, note_refusal, refusals);
    int status = names ? metrics_want(definitions, names, PREFER_GROUP) : metrics_want_loaded(definitions);
    metrics_ask_with(definitions, NULL, NULL);
    PyObject *list = !PyErr_Occurred() && layer_succeeded(status) ? PyList_New(0) : NULL;
    for (int i = 0, count = metrics_events(definitions, &events); list && i < count; i++)
        if (!append_new(list, text_object(events[i].name)))
            Py_CLEAR(list);
    return list;
}

/* The texts of a tuple. Give the array to PyMem_Free. */
static const char **names_in(PyObject *tuple, int *count)
{
    Py_ssize_t size = PyTuple_Size(tuple);
    const char **names = size < 0 ? NULL : PyMem_Malloc((size_t)size * sizeof *names);

    if (size >= 0 && !names)
        PyErr_NoMemory();
    for (*count = 0; names && *count < size; ++*count) {
        if (!PyArg_Parse(PyTuple_GetItem(tuple, *count), "s", &names[*count])) {
            PyMem_Free(names);
            return NULL;
        }
    }
    return names;
}

static PyObject *list_of_numbers(const int *numbers, int count)
{
    PyObject *list = PyList_New(0);

    for (int i = 0; list && i < count; i++)
        if (!append_new(list, PyLong_FromLong(numbers[i])))
            Py_CLEAR(list);
    return list;
}

static PyObject *bind_metrics(PyObject *object, PyObject *tuple)
{
    struct measurement *self = (struct measurement *)object;
    const char **names = names_in(tuple, &self->bound_count);

    if (!names)
        return NULL;
    self->metric_count = metrics_bind(self->definitions, names, self->bound_count, &self->metrics);
    PyMem_Free(names);
    PyObject *list = layer_succeeded(self->metric_count) ? PyList_New(0) : NULL;
    for (int i = 0; list && i < self->metric_count; i++) {
        const struct metric *metric = &self->metrics[i];

        if (!append_new(list, Py_BuildValue("NNNNN", text_object(metric->name), text_object(metric->unit),
                                            PyBool_FromLong(metric->wanted), text_object(metric->missing),
                                            list_of_numbers(metric->events, metric->event_count))))
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *add(PyObject *object, PyObject *tuple)
{
    struct measurement *self = (struct measurement *)object;
    int count;
    const char **names = names_in(tuple, &count);
    int *events = names ? PyMem_Malloc((size_t)count * sizeof *events) : NULL;
    PyObject *list = NULL;

    if (names && !events)
        PyErr_NoMemory();
    if (events && layer_succeeded(plan_add_together(&self->plan, names, count, events)))
        list = list_of_numbers(events, count);
    PyMem_Free(names);
    PyMem_Free(events);
    return list;
}

static void note_left_out(const struct meter *meter, int counter)
{
    const struct measurement *self = meter->context;

    for (int i = 0; i < self->plan.event_count; i++)
        for (int term = 0; term < self->plan.events[i].counter_count && !PyErr_Occurred(); term++)
            if (self->plan.events[i].counters[term] == counter)
                append_new(self->left_out, Py_BuildValue("iN", i, layer_error(PAPI_ENOEVNT)));
}

static PyObject *open_counters(PyObject *object, PyObject *unused)
{
    struct measurement *self = (struct measurement *)object;

    (void)unused;
    plan_finish(&self->plan);
    self->meter =
        (struct meter){.plan = &self->plan, .place = self->plan.place, .left_out = note_left_out, .context = self};
    self->baseline = PyMem_Malloc((size_t)self->plan.counter_count * sizeof *self->baseline);
    if (!layer_succeeded(self->baseline ? meter_create(&self->meter) : fail_no_memory()) ||
        !(self->left_out = PyList_New(0)))
        return NULL;
    meter_start(&self->meter);
    self->runs = true;
    if (PyErr_Occurred())
        Py_CLEAR(self->left_out);
    return self->left_out;
}

/* Apart from the opening, so that the counts hold neither that nor the warnings about it. */
static PyObject *start(PyObject *object, PyObject *unused)
{
    struct measurement *self = (struct measurement *)object;

    (void)unused;
    self->began_ns = clock_nanoseconds(CLOCK_MONOTONIC);
    meter_sample(&self->meter);
    for (int i = 0; i < self->plan.counter_count; i++)
        self->baseline[i] = reading_from(&self->meter.sample[i]);
    return new_none();
}

static void sample(struct measurement *self)
{
    if (!self->runs)
        return;
    /* A forked child has none of these sets, and may have made others with their numbers. */
    if (getpid() != self->process)
        meter_forget(&self->meter);
    meter_sample(&self->meter);
    self->ended_ns = clock_nanoseconds(CLOCK_MONOTONIC);
}

static void close_counters(struct measurement *self)
{
    if (self->runs && getpid() != self->process)
        meter_forget(&self->meter);
    if (self->runs) {
        self->ended_ns = clock_nanoseconds(CLOCK_MONOTONIC);
        meter_stop(&self->meter);
    }
    self->runs = false;
}

static PyObject *stop(PyObject *object, PyObject *unused)
{
    (void)unused;
    close_counters((struct measurement *)object);
    return new_none();
}

static PyObject *value_object(struct event_value value, int number)
{
    if (value.quality == QUALITY_NOT_COUNTED)
        return new_none();
    if (number == PAPI_DATATYPE_FP64)
        return PyFloat_FromDouble(number_to_double(value.bits, number));
    return number == PAPI_DATATYPE_UINT64 ? PyLong_FromUnsignedLongLong((unsigned long long)value.bits)
                                          : PyLong_FromLongLong(value.bits);
}

static PyObject *new_list_if(bool has_memory)
{
    if (has_memory)
        return PyList_New(0);
    PyErr_NoMemory();
    return NULL;
}

static PyObject *read_events(PyObject *object, PyObject *unused)
{
    struct measurement *self = (struct measurement *)object;
    const struct measure_plan *plan = &self->plan;

    (void)unused;
    sample(self);
    struct reading *readings = PyMem_Malloc((size_t)plan->counter_count * sizeof *readings);
    PyObject *list = new_list_if(readings);
    for (int i = 0; list && i < plan->counter_count; i++)
        readings[i] = meter_between(self->baseline[i], reading_from(&self->meter.sample[i]), &plan->counters[i].type);
    for (int i = 0; list && i < plan->event_count; i++) {
        const struct event_type *type = &plan->events[i].type;
        struct event_value value = plan_value(plan, i, readings);

        if (!append_new(list,
                        Py_BuildValue("Nid", value_object(value, type->number), (int)value.quality, value.coverage)))
            Py_CLEAR(list);
    }
    PyMem_Free(readings);
    return Py_BuildValue("Nd", list, (double)(self->ended_ns - self->began_ns) / 1e9);
}

static bool take_inputs(PyObject *list, struct metric_input *inputs, int count)
{
    for (int i = 0, quality; i < count; i++) {
        PyObject *pair = PyList_GetItem(list, i);

        if (!pair || !PyArg_ParseTuple(pair, "di", &inputs[i].value, &quality))
            return false;
        inputs[i].quality = (enum quality)quality;
    }
    return true;
}

static PyObject *evaluate(PyObject *object, PyObject *arguments)
{
    struct measurement *self = (struct measurement *)object;
    char verdict[ERROR_SIZE];
    PyObject *given;
    double seconds;

    if (!PyArg_ParseTuple(arguments, "Od", &given, &seconds))
        return NULL;
    struct metric_input *inputs = PyMem_Malloc((size_t)self->bound_count * sizeof *inputs);
    struct metric_result *results = PyMem_Malloc((size_t)self->metric_count * sizeof *results);
    PyObject *list = new_list_if(inputs && results);
    if (list && !take_inputs(given, inputs, self->bound_count))
        Py_CLEAR(list);
    for (int i = 0; list && i < self->metric_count; i++) {
        results[i] = metric_evaluate(&self->metrics[i], inputs, seconds);
        if (!append_new(
                list, Py_BuildValue("diN", results[i].value, (int)results[i].quality, text_object(results[i].reason))))
            Py_CLEAR(list);
    }
    bool has_verdict = list && metrics_verdict(self->metrics, results, self->metric_count, verdict, sizeof verdict);
    PyMem_Free(inputs);
    PyMem_Free(results);
    return list ? Py_BuildValue("NN", list, text_object(has_verdict ? verdict : NULL)) : NULL;
}

static void meter_dealloc(PyObject *object)
{
    struct measurement *self = (struct measurement *)object;

    close_counters(self);
    meter_free(&self->meter);
    plan_destroy(&self->plan);
    if (self->definitions)
        metrics_close(self->definitions);
    PyMem_Free(self->baseline);
    free_instance(object);
}

static PyMethodDef methods[] = {{"load", load, METH_O, NULL},
                                {"want", want, METH_VARARGS, NULL},
                                {"bind", bind_metrics, METH_O, NULL},
                                {"add", add, METH_O, NULL},
                                {"open", open_counters, METH_NOARGS, NULL},
                                {"start", start, METH_NOARGS, NULL},
                                {"close", stop, METH_NOARGS, NULL},
                                {"read", read_events, METH_NOARGS, NULL},
                                {"evaluate", evaluate, METH_VARARGS, NULL},
                                {0}};
static PyType_Slot slots[] = {{Py_tp_new, meter_new}, {Py_tp_dealloc, meter_dealloc}, {Py_tp_methods, methods}, {0}};

PyType_Spec meter_spec = {"tally._native.Meter", sizeof(struct measurement), 0, Py_TPFLAGS_DEFAULT, slots};
