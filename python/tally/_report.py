"""Stored reports. papi_report reads them in a process of its own, since it ends itself if memory runs out."""

from __future__ import annotations

import csv
import io
import os
import re
import subprocess
import warnings
from typing import Any, Callable, TypedDict, cast

from . import _native
from ._errors import Error, IncompleteWarning
from ._files import PAPI_REPORT


class Row(TypedDict):
    run: int
    rank: int
    host: str
    pid: int
    thread: int
    region: str
    path: str
    calls: float
    event: str
    value: float | None
    units: str
    kind: str
    scope: str
    quality: str
    coverage: float


def _number(field: str) -> float | None:
    if not field:
        return None
    return int(field) if field.lstrip("-").isdigit() else float(field)


def _text(field: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return field[1:] if re.match(r"'[-=+@\t\r]", field) else field


_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["run", "rank", "pid", "thread", "calls", "value"], _number),
    "coverage": float,
}


def read_report(*paths: str | os.PathLike[str]) -> list[Row]:
    """A row for each run, rank, thread, region and event of the folders or files; by default, of papi_hl_output.

    The regions of this process and of its finished workers are written first, so that a notebook can read its own.
    """
    _native.checkpoint()
    try:
        done = subprocess.run([PAPI_REPORT, "--csv", "--raw", "--", *paths], capture_output=True)
    except FileNotFoundError:
        raise Error(_native.PAPI_EINVAL, "other", f"{PAPI_REPORT} is missing; install Tally's commands") from None
    notes = re.sub(r"(?m)^papi_report: ", "", done.stderr.decode(errors="replace")).strip()
    if done.returncode < 0:
        raise Error(_native.PAPI_EINVAL, "other", f"papi_report died of signal {-done.returncode}")
    if not done.stdout:
        raise Error(_native.PAPI_EINVAL, "bad_file", notes)
    for note in notes.splitlines():
        warnings.warn(note, IncompleteWarning, stacklevel=2)
    # A path of regions may be longer than the limit, which is the whole program's.
    csv.field_size_limit(max(csv.field_size_limit(), min(len(done.stdout), 2**31 - 1)))
    rows = csv.DictReader(io.StringIO(done.stdout.decode(errors="replace"), newline=""))
    return [cast(Row, {key: _READERS.get(key, _text)(field) for key, field in row.items()}) for row in rows]
