"""Hardware performance counters, metrics and regions.

with tally.count("PAPI_TOT_INS", "perf::PAGE-FAULTS") as counts:
    work()
print(counts["perf::PAGE-FAULTS"])
"""

try:
    from ._native import TALLY_VERSION as __version__
except ImportError as error:
    if "PAPIX_" not in str(error):
        raise
    raise ImportError(
        f"this process has loaded a libpapi that is PAPI's or an older Tally's; import tally first ({error})"
    ) from None

from . import _processes
from ._count import Counts, count
from ._errors import Error, IncompleteWarning
from ._events import Event, events
from ._files import include_dir, library_dir
from ._native import region
from ._report import Row, read_report

__all__ = [
    "Counts",
    "Error",
    "Event",
    "IncompleteWarning",
    "Row",
    "__version__",
    "count",
    "events",
    "include_dir",
    "library_dir",
    "read_report",
    "region",
]

_processes.watch()
