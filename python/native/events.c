/* The events that count here, each found by trying it. */
#include "native.h"

#include "values/reading.h"

/* Gives 1 if it was added, 0 if it does not count, and -1 with an exception. */
static int add_if_it_counts(PyObject *list, int code)
{
    PAPIX_description_t type = {.size = sizeof type};
    PAPI_event_info_t info;
    int status = PAPI_query_event(code);

    if (PyErr_CheckSignals() != 0)
        return -1;
    if (status != PAPI_OK && status != PAPI_ENOMEM && PAPIX_last_cause() != PAPIX_CAUSE_NO_DESCRIPTORS)
        return 0;
    bool added = library_succeeded(status) && library_succeeded(PAPI_get_event_info(code, &info)) &&
                 library_succeeded(PAPIX_describe_event(code, &type)) &&
                 append_new(list, Py_BuildValue("NNNsss", text_object(info.symbol), text_object(info.long_descr),
                                                text_object(type.unit), type.component_name, kind_name(type.kind),
                                                scope_name(type.scope)));
    return added ? 1 : -1;
}

static bool add_defined(PyObject *list, int code)
{
    for (int step = PAPI_ENUM_FIRST; PAPI_enum_event(&code, step) == PAPI_OK; step = PAPI_ENUM_EVENTS)
        if (add_if_it_counts(list, code) < 0)
            return false;
    return true;
}

/* An event that needs a unit mask is listed with each mask that counts. */
static bool add_natives(PyObject *list, int component)
{
    int code = PAPI_NATIVE_MASK;

    for (int step = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, step, component) == PAPI_OK; step = PAPI_ENUM_EVENTS) {
        int added = add_if_it_counts(list, code), mask = code;
        bool needs_mask = added == 0;

        while (needs_mask && added >= 0 && PAPI_enum_cmp_event(&mask, PAPI_NTV_ENUM_UMASKS, component) == PAPI_OK)
            added = add_if_it_counts(list, mask);
        if (added < 0)
            return false;
    }
    return true;
}

PyObject *list_events(PyObject *module, PyObject *unused)
{
    PyObject *list = library_started() ? PyList_New(0) : NULL;
    bool listed = list && add_defined(list, PAPI_PRESET_MASK) && add_defined(list, PAPI_UE_MASK);

    (void)module;
    (void)unused;
    for (int component = 0; listed && component < PAPI_num_components(); component++)
        listed = add_natives(list, component);
    if (!listed)
        Py_CLEAR(list);
    return list;
}
