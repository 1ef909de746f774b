/* The calls that write this process's report, and say whose run it belongs to. */
#include "native.h"

#include "papi_ext.h"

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
