/* A region's name as a context manager. It holds no other state, so threads and recursive calls may share one. */
#include "native.h"

#include "papi_ext.h"

struct region {
    PyObject base;
    PyObject *encoded;
    const char *name; /* inside `encoded` */
};

static PyObject *region_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    bool has_keywords = keywords && PyDict_Size(keywords) > 0;
    PyObject *name = PyTuple_Size(arguments) == 1 && !has_keywords ? PyTuple_GetItem(arguments, 0) : NULL;
    char *text;

    if (!name || !PyUnicode_Check(name))
        return PyErr_Format(PyExc_TypeError, "a region takes one name, as in tally.region(\"solve\")");
    PyObject *encoded = PyUnicode_AsUTF8String(name);
    bool is_valid = encoded && PyBytes_AsStringAndSize(encoded, &text, NULL) == 0;
    struct region *region = is_valid ? (struct region *)PyType_GenericAlloc(type, 0) : NULL;
    if (!region) {
        Py_XDECREF(encoded);
        return NULL;
    }
    region->encoded = encoded;
    region->name = text;
    return &region->base;
}

static void region_free(PyObject *self)
{
    Py_DECREF(((struct region *)self)->encoded);
    free_instance(self);
}

/* A call that is too deep to be recorded still has to run. The report says that it was lost. */
static bool may_go_on(int status)
{
    return status == PAPI_OK || status == PAPI_ENOMEM;
}

static PyObject *region_enter(PyObject *self, PyObject *unused)
{
    int status = PAPI_hl_region_begin(((struct region *)self)->name);

    (void)unused;
    return may_go_on(status) || library_succeeded(status) ? new_none() : NULL;
}

/* The block's own exception is never replaced. The report has the fault in any case. */
static PyObject *region_exit(PyObject *self, PyObject *exception)
{
    int status = PAPI_hl_region_end(((struct region *)self)->name);

    if (may_go_on(status) || (PyTuple_Size(exception) > 0 && PyTuple_GetItem(exception, 0) != Py_None))
        return new_none();
    library_succeeded(status);
    return NULL;
}

static PyMethodDef methods[] = {
    {"__enter__", region_enter, METH_NOARGS, NULL}, {"__exit__", region_exit, METH_VARARGS, NULL}, {0}};
static PyType_Slot slots[] = {{Py_tp_new, region_new}, {Py_tp_dealloc, region_free}, {Py_tp_methods, methods}, {0}};

PyType_Spec region_spec = {"tally._native.Region", sizeof(struct region), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                           slots};

PyObject *write_checkpoint(PyObject *module, PyObject *unused)
{
    (void)module;
    (void)unused;
    return library_succeeded(PAPIX_hl_checkpoint()) ? new_none() : NULL;
}

PyObject *finish_report(PyObject *module, PyObject *status)
{
    int number;

    (void)module;
    return PyArg_Parse(status, "i", &number) && library_succeeded(PAPIX_hl_finish(number)) ? new_none() : NULL;
}

PyObject *join_run(PyObject *module, PyObject *arguments)
{
    long long started_ns;
    int pid;

    (void)module;
    if (!PyArg_ParseTuple(arguments, "iL", &pid, &started_ns))
        return NULL;
    return library_succeeded(PAPIX_hl_join_run(pid, started_ns)) ? new_none() : NULL;
}
