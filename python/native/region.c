/* A region's name as a context manager. It holds no other state, so threads and recursive calls may share one. */
#include "native.h"

#include "papi.h"

struct region {
    PyObject base;
    PyObject *encoded;
    const char *name; /* inside `encoded` */
};

static PyObject *region_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    PyObject *name = PyTuple_Size(arguments) == 1 && !keywords ? PyTuple_GetItem(arguments, 0) : NULL;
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

static PyObject *region_enter(PyObject *self, PyObject *unused)
{
    int status = PAPI_hl_region_begin(((struct region *)self)->name);

    (void)unused;
    return status == PAPI_OK || library_succeeded(status) ? new_none() : NULL;
}

/* The block's own exception is never replaced. The report has the fault in any case. */
static PyObject *region_exit(PyObject *self, PyObject *exception)
{
    int status = PAPI_hl_region_end(((struct region *)self)->name);

    if (status == PAPI_OK || (PyTuple_Size(exception) > 0 && PyTuple_GetItem(exception, 0) != Py_None))
        return new_none();
    library_succeeded(status);
    return NULL;
}

static PyMethodDef methods[] = {
    {"__enter__", region_enter, METH_NOARGS, NULL}, {"__exit__", region_exit, METH_VARARGS, NULL}, {0}};
static PyType_Slot slots[] = {{Py_tp_new, region_new}, {Py_tp_dealloc, region_free}, {Py_tp_methods, methods}, {0}};

PyType_Spec region_spec = {"tally._native.Region", sizeof(struct region), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
                           slots};
