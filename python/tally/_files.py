"""Where the C library is: inside the package, or in the install that the package was built against."""

import os

from . import _native

_PACKAGE = os.path.dirname(os.path.abspath(__file__))
PAPI_REPORT = os.path.join(_PACKAGE, _native.TALLY_PREFIX, "bin", "papi_report")


def include_dir() -> str:
    """The folder of papi.h, for compiling an extension module."""
    return os.path.join(_PACKAGE, _native.TALLY_PREFIX, "include")


def library_dir() -> str:
    """The folder of libpapi, for linking an extension module."""
    return os.path.join(_PACKAGE, _native.TALLY_LIBDIR)
