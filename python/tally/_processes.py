"""Keeps a program's processes in one report, where Python starts or ends them in ways that the library cannot see."""

from __future__ import annotations

import atexit
import contextlib
import os
import re
import sys
from typing import NamedTuple, NoReturn

from . import _native
from ._errors import Error

_FORKED_WITHOUT_EXEC = 0x40  # the kernel's PF_FORKNOEXEC
# How multiprocessing starts a worker or a fork server, and how joblib starts a worker.
_WORKER_COMMAND = rb"from multiprocessing\.(spawn|forkserver) import |\0-m\0[\w.]*\.popen_loky_posix\0"


class _Status(NamedTuple):
    parent: int
    is_forked: bool
    start_ticks: int


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _status(pid: int) -> _Status:
    fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
    return _Status(int(fields[1]), bool(int(fields[6]) & _FORKED_WITHOUT_EXEC), int(fields[19]))


def _is_worker(pid: int) -> bool:
    status = _status(pid)
    if not status.is_forked and not re.search(_WORKER_COMMAND, _read(f"/proc/{pid}/cmdline")):
        return False
    try:
        return os.path.samefile(f"/proc/{pid}/exe", f"/proc/{status.parent}/exe")  # an orphan's is not the same
    except OSError:
        return False


def _program() -> int:
    """Found from the kernel's records, since the program itself need not have imported this package."""
    pid = os.getpid()
    while _is_worker(pid):
        pid = _status(pid).parent
    return pid


def _started_ns(pid: int) -> int:
    boot_seconds = int(_read("/proc/stat").partition(b"\nbtime ")[2].split()[0])
    return boot_seconds * 10**9 + _status(pid).start_ticks * 10**9 // os.sysconf("SC_CLK_TCK")


def _report_before_os_exit() -> None:
    """A forked worker ends with os._exit. Its parent would write its report, but only if that has the library too."""
    leave = os._exit

    def report_and_leave(status: int) -> NoReturn:
        try:
            _native.finish(status)
        finally:
            leave(status)

    os._exit = report_and_leave


def _report_if_interrupted() -> None:
    """After a KeyboardInterrupt that nobody caught, Python kills itself without calling C's exit."""
    if isinstance(getattr(sys, "last_value", None), KeyboardInterrupt):
        _native.checkpoint()


def watch() -> None:
    atexit.register(_report_if_interrupted)
    # Without /proc, or after a region of C's, the library's own idea of the run stands.
    with contextlib.suppress(OSError, Error):
        program = _program()
        _native.join_run(program, _started_ns(program))
        if program != os.getpid():
            _report_before_os_exit()
