/* The module itself, and the turning of failures into exceptions. */
#include "native.h"

#include "measure/sets.h"
#include "os/error.h"

static const char *const cause_names[] = {
    [PAPIX_CAUSE_BAD_USE] = "bad_use",
    [PAPIX_CAUSE_UNKNOWN_NAME] = "unknown_name",
    [PAPIX_CAUSE_BAD_FILE] = "bad_file",
    [PAPIX_CAUSE_NO_MEMORY] = "no_memory",
    [PAPIX_CAUSE_NO_DESCRIPTORS] = "no_descriptors",
    [PAPIX_CAUSE_NO_PERF_EVENTS] = "no_perf_events",
    [PAPIX_CAUSE_OLD_KERNEL] = "old_kernel",
    [PAPIX_CAUSE_NO_PMU] = "no_pmu",
    [PAPIX_CAUSE_HYPERVISOR] = "hypervisor",
    [PAPIX_CAUSE_NOT_ON_THIS_CPU] = "not_on_this_cpu",
    [PAPIX_CAUSE_PARANOID] = "paranoid",
    [PAPIX_CAUSE_SANDBOX] = "sandbox",
    [PAPIX_CAUSE_SECURITY_MODULE] = "security_module",
    [PAPIX_CAUSE_FORBIDDEN] = "forbidden",
    [PAPIX_CAUSE_COUNTERS_TAKEN] = "counters_taken",
    [PAPIX_CAUSE_DOES_NOT_FIT] = "does_not_fit",
    [PAPIX_CAUSE_TARGET_GONE] = "target_gone",
    [PAPIX_CAUSE_NO_DEVICE] = "no_device",
    [PAPIX_CAUSE_TURNED_OFF] = "turned_off",
};

static PyObject *error_type;

PyObject *text_object(const char *text)
{
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace") : new_none();
}

bool append_new(PyObject *list, PyObject *item)
{
    bool appended = item && PyList_Append(list, item) == 0;

    Py_XDECREF(item);
    return appended;
}

PyObject *attribute_of_module(const char *module_name, const char *name)
{
    PyObject *module = PyImport_ImportModule(module_name);
    PyObject *attribute = module ? PyObject_GetAttrString(module, name) : NULL;

    Py_XDECREF(module);
    return attribute;
}

void free_instance(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);

    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

PyObject *layer_error(int status)
{
    size_t cause = error_cause();
    const char *name = cause < sizeof cause_names / sizeof *cause_names ? cause_names[cause] : NULL;

    return PyObject_CallFunction(error_type, "isN", status, name ? name : "other", text_object(error_text()));
}

bool layer_succeeded(int status)
{
    if (status >= 0)
        return true;
    PyObject *error = layer_error(status);
    if (error)
        PyErr_SetObject(error_type, error);
    Py_XDECREF(error);
    return false;
}

bool library_succeeded(int status)
{
    return layer_succeeded(measure_relay(status));
}

/* Not at the import, so that a program may set the library's variables after it. */
bool library_started(void)
{
    if (PAPI_is_initialized() != PAPI_NOT_INITED)
        return true;
    if (!library_succeeded(PAPI_library_init(PAPI_VER_CURRENT)))
        return false;
    const char *event_file_faults = PAPIX_last_error();
    return !*event_file_faults || PyErr_WarnFormat(PyExc_RuntimeWarning, 2, "%s", event_file_faults) == 0;
}

/* Takes over the type, which may be NULL after a failure. */
static bool add_type(PyObject *module, const char *name, PyObject *type)
{
    bool added = type && PyObject_SetAttrString(module, name, type) == 0;

    Py_XDECREF(type);
    return added;
}

static const char region_doc[] =
    "region(name, /)\n--\n\n"
    "Marks a `with` block, or each call of a function, as a region of the report that C's regions go to.";

static PyMethodDef functions[] = {
    {"region", region_named, METH_O, region_doc},        {"events", list_events, METH_NOARGS, NULL},
    {"checkpoint", write_checkpoint, METH_NOARGS, NULL}, {"finish", finish_report, METH_O, NULL},
    {"join_run", join_run, METH_VARARGS, NULL},          {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tally._native", .m_size = -1,
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void)
{
    error_type = attribute_of_module("tally._errors", "Error");
    PyObject *module = error_type ? PyModule_Create(&definition) : NULL;
    if (module && add_type(module, "Meter", PyType_FromSpec(&meter_spec)) &&
        add_type(module, "Region", make_region_type()) && PyModule_AddIntMacro(module, PAPI_EINVAL) == 0 &&
        PyModule_AddIntMacro(module, PAPI_ENOEVNT) == 0 && PyModule_AddStringMacro(module, TALLY_VERSION) == 0 &&
        PyModule_AddStringMacro(module, TALLY_PREFIX) == 0 && PyModule_AddStringMacro(module, TALLY_LIBDIR) == 0)
        return module;
    Py_XDECREF(module);
    return NULL;
}
