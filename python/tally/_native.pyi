import os

from ._errors import Error

PAPI_EINVAL: int
PAPI_ENOEVNT: int
TALLY_VERSION: str
TALLY_PREFIX: str  # absolute, or relative to the package
TALLY_LIBDIR: str

def events() -> list[tuple[str, str, str, str, str, str]]: ...

class Region:
    def __init__(self, name: str, /) -> None: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *exception: object) -> None: ...

class Meter:
    def __init__(self, whole_process: bool, children: bool, /) -> None: ...
    def load(self, metrics_file: str | os.PathLike[str], /) -> None: ...
    def want(self, groups: str | None, /) -> list[str]:
        """The events that these groups need, or with None those of the loaded metrics."""
    def bind(self, events: tuple[str | None, ...], /) -> list[tuple[str, str, bool, list[int]]]:
        """Each metric's name, unit, whether it is to be planned for, and its events' places among those given."""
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
