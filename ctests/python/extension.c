/* An extension module as users write them: around(function) calls the function inside a region of C's. */
#include <Python.h>
#include <papi.h>

static PyObject *around(PyObject *module, PyObject *function)
{
    (void)module;
    PAPI_hl_region_begin("c");
    PyObject *result = PyObject_CallNoArgs(function);
    PAPI_hl_region_end("c");
    return result;
}

static PyMethodDef functions[] = {{"around", around, METH_O, NULL}, {0}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "extension", .m_methods = functions};

PyMODINIT_FUNC PyInit_extension(void)
{
    return PyModule_Create(&definition);
}
