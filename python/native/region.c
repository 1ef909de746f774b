/* A region's name as a context manager. It holds no other state, so threads and recursive calls may share one.
 *
 * Making objects would be most of what `with tally.region(NAME)` costs. So regions are kept by name, and each keeps its
 * two methods ready bound. */
#include "native.h"

#include "papi.h"

#ifndef METH_FASTCALL
#define METH_FASTCALL 0x80 /* Python 3.9 has it, but leaves it out of the limited API */
#endif

enum { ENTER, EXIT, METHODS };
enum { MOST_KEPT = 4096 };

struct region {
    PyObject base;
    PyObject *encoded;
    const char *name; /* inside `encoded` */
    PyObject *bound[METHODS];
};

/* The class's attribute that gives a region's bound method. */
struct method {
    PyObject base;
    int index;
};

static PyTypeObject *region_type;
static PyObject *kept;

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
static PyObject *region_exit(PyObject *self, PyObject *const *exception, Py_ssize_t count)
{
    int status = PAPI_hl_region_end(((struct region *)self)->name);

    return may_go_on(status) || (count > 0 && exception[0] != Py_None) || library_succeeded(status) ? new_none() : NULL;
}

static PyMethodDef definitions[METHODS] = {{"__enter__", region_enter, METH_NOARGS, NULL},
                                           {"__exit__", (PyCFunction)(void (*)(void))region_exit, METH_FASTCALL, NULL}};

static PyObject *new_region(PyObject *name)
{
    struct region *self = (struct region *)PyType_GenericAlloc(region_type, 0);
    char *text;

    if (self && (self->encoded = PyUnicode_AsUTF8String(name)) &&
        PyBytes_AsStringAndSize(self->encoded, &text, NULL) == 0 &&
        (self->bound[ENTER] = PyCFunction_NewEx(&definitions[ENTER], &self->base, NULL)) &&
        (self->bound[EXIT] = PyCFunction_NewEx(&definitions[EXIT], &self->base, NULL))) {
        self->name = text;
        return &self->base;
    }
    Py_XDECREF((PyObject *)self);
    return NULL;
}

PyObject *region_named(PyObject *module, PyObject *name)
{
    (void)module;
    if (!PyUnicode_CheckExact(name) && !PyUnicode_Check(name))
        return PyErr_Format(PyExc_TypeError, "a region takes one name, as in tally.region(\"solve\")");
    PyObject *region = PyDict_GetItemWithError(kept, name);
    if (region || PyErr_Occurred()) {
        Py_XINCREF(region);
        return region;
    }
    if (PyDict_Size(kept) >= MOST_KEPT)
        PyDict_Clear(kept);
    if ((region = new_region(name)) && PyDict_SetItem(kept, name, region) != 0)
        Py_CLEAR(region);
    return region;
}

/* The bound methods refer back to the region, and have no way to let go of it. */
static int region_traverse(PyObject *self, visitproc visit, void *arg)
{
    Py_VISIT(Py_TYPE(self));
    for (int i = 0; i < METHODS; i++)
        Py_VISIT(((struct region *)self)->bound[i]);
    return 0;
}

static int region_clear(PyObject *self)
{
    for (int i = 0; i < METHODS; i++)
        Py_CLEAR(((struct region *)self)->bound[i]);
    return 0;
}

static void region_free(PyObject *self)
{
    PyObject_GC_UnTrack(self);
    region_clear(self);
    Py_XDECREF(((struct region *)self)->encoded);
    free_instance(self);
}

static PyObject *region_decorate(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    PyObject *function, *decorate;

    (void)keywords;
    if (!PyArg_ParseTuple(arguments, "O", &function) || !(decorate = attribute_of_module("tally._region", "decorate")))
        return NULL;
    PyObject *decorated = PyObject_CallFunctionObjArgs(decorate, self, function, NULL);
    Py_DECREF(decorate);
    return decorated;
}

static PyObject *region_reduce(PyObject *self, PyObject *unused)
{
    (void)unused;
    return Py_BuildValue("N(s)", attribute_of_module("tally._native", "region"), ((struct region *)self)->name);
}

static PyObject *method_of(PyObject *self, PyObject *region, PyObject *type)
{
    (void)type;
    if (region && Py_TYPE(region) != region_type)
        return PyErr_Format(PyExc_TypeError, "this is a method of regions");
    PyObject *method = region ? ((struct region *)region)->bound[((struct method *)self)->index] : self;
    Py_XINCREF(method);
    return method;
}

/* As type(region).__enter__(region), which is how contextlib.ExitStack calls it. */
static PyObject *method_call(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    PyObject *region = PyTuple_GetItem(arguments, 0);
    PyObject *method = region ? method_of(self, region, NULL) : NULL;
    PyObject *rest = method ? PyTuple_GetSlice(arguments, 1, PyTuple_Size(arguments)) : NULL;
    PyObject *result = rest ? PyObject_Call(method, rest, keywords) : NULL;

    Py_XDECREF(method);
    Py_XDECREF(rest);
    return result;
}

static PyObject *refuse_to_make(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type;
    (void)arguments;
    (void)keywords;
    return PyErr_Format(PyExc_TypeError, "regions are made by tally.region()");
}

static PyMethodDef methods[] = {{"__reduce__", region_reduce, METH_NOARGS, NULL}, {0}};
static PyType_Slot region_slots[] = {{Py_tp_new, refuse_to_make},
                                     {Py_tp_dealloc, region_free},
                                     {Py_tp_traverse, region_traverse},
                                     {Py_tp_clear, region_clear},
                                     {Py_tp_call, region_decorate},
                                     {Py_tp_methods, methods},
                                     {0}};
static PyType_Slot method_slots[] = {{Py_tp_descr_get, method_of}, {Py_tp_call, method_call}, {0}};
static PyType_Spec region_spec = {"tally._native.Region", sizeof(struct region), 0,
                                  Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, region_slots};
static PyType_Spec method_spec = {"tally._native.RegionMethod", sizeof(struct method), 0, Py_TPFLAGS_DEFAULT,
                                  method_slots};

PyObject *make_region_type(void)
{
    PyObject *type = (kept = PyDict_New()) ? PyType_FromSpec(&region_spec) : NULL;
    PyObject *method_type = type ? PyType_FromSpec(&method_spec) : NULL;
    bool is_made = method_type != NULL;

    for (int i = 0; is_made && i < METHODS; i++) {
        struct method *method = (struct method *)PyType_GenericAlloc((PyTypeObject *)method_type, 0);

        if (method)
            method->index = i;
        is_made = method && PyObject_SetAttrString(type, definitions[i].ml_name, &method->base) == 0;
        Py_XDECREF((PyObject *)method);
    }
    Py_XDECREF(method_type);
    if (!is_made)
        Py_CLEAR(type);
    Py_XINCREF(type);
    region_type = (PyTypeObject *)type;
    return type;
}
