import os
from collections.abc import Callable
from typing import Any, TypeVar

from ._errors import Error

_Function = TypeVar("_Function", bound=Callable[..., Any])

PAPI_EINVAL: int
PAPI_ENOEVNT: int
TALLY_VERSION: str
TALLY_PREFIX: str  # absolute, or relative to the package
TALLY_LIBDIR: str

def region(name: str, /) -> Region: ...
def events() -> list[tuple[str, str, str, str, str, str]]: ...
def checkpoint() -> None: ...
def finish(exit_status: int, /) -> None: ...
def join_run(pid: int, started_ns: int, /) -> None: ...

class Region:
    def __call__(self, function: _Function, /) -> _Function: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *exception: object) -> None: ...

class Meter:
    def __init__(self, whole_process: bool, children: bool, /) -> None: ...
    def load(self, metrics_file: str | os.PathLike[str], /) -> None: ...
    def want(self, groups: str | None, refusals: list[Error], /) -> list[str]:
        """The events that these groups need, or with None those of the loaded metrics. Adds to `refusals`."""
    def bind(self, events: tuple[str, ...], /) -> list[tuple[str, str, bool, str | None, list[int]]]:
        """Each metric's name, unit, whether it was asked for, why it is missing, and its events' places."""
    def add(self, events: tuple[str, ...], /) -> list[int]:
        """Plans the events together, and gives their indexes."""
    def open(self) -> list[tuple[int, Error]]:
        """Gives the events that have been refused since they were planned."""
    def start(self) -> None: ...
    def close(self) -> None: ...
    def read(self) -> tuple[list[tuple[float | None, int, float]], float]:
        """Each event's value, quality and coverage; and the seconds."""
    def evaluate(
        self, values_and_qualities: list[tuple[float, int]], seconds: float, /
    ) -> tuple[list[tuple[float, int, str | None]], str | None]:
        """Each metric's value, quality and reason for having none; and the verdict."""
