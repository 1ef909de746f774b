/* tally._native: the calls of the library and of its measuring layer, as Python objects. _native.pyi lists them.
 * Every call keeps Python's global lock, which is all the locking that a meter needs. */
#ifndef PYTHON_NATIVE_H
#define PYTHON_NATIVE_H

/* One module then serves every Python from 3.9, except those without the global lock. */
#include <pyconfig.h>
#ifndef Py_GIL_DISABLED
#define Py_LIMITED_API 0x03090000
#endif

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

extern PyType_Spec meter_spec;
PyObject *make_region_type(void);

/* Each returns whether the status is a success, and otherwise raises tally.Error. The first is for the measuring
 * layer's calls and the second for the library's, which keep their sentences apart. */
bool layer_succeeded(int status);
bool library_succeeded(int status);

/* A tally.Error for the measuring layer's last failure, not raised. */
PyObject *layer_error(int status);

bool library_started(void);

/* In the headers of Python 3.12, Py_RETURN_NONE takes no reference, which an older Python needs. */
static inline PyObject *new_none(void)
{
    Py_IncRef(Py_None);
    return Py_None;
}

/* None for NULL. Bytes that are not UTF-8, as from a user's file, are replaced. */
PyObject *text_object(const char *text);

/* Takes over the item, which may be NULL after a failure. */
bool append_new(PyObject *list, PyObject *item);

PyObject *attribute_of_module(const char *module_name, const char *name);

/* Frees an object of a type that was made from a spec. */
void free_instance(PyObject *self);

/* The functions of the module. */
PyObject *region_named(PyObject *module, PyObject *name);
PyObject *list_events(PyObject *module, PyObject *unused);
PyObject *write_checkpoint(PyObject *module, PyObject *unused);
PyObject *finish_report(PyObject *module, PyObject *status);
PyObject *join_run(PyObject *module, PyObject *arguments);

#endif
