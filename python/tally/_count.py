"""Counts of a block of code, given back to the program."""

from __future__ import annotations

import contextlib
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple, Optional, Union

from . import _native
from ._errors import Error, IncompleteWarning

_Path = Union[str, os.PathLike[str]]
Quality = Literal["exact", "estimate", "lower_bound", "not_counted"]
_QUALITIES: tuple[Quality, ...] = ("exact", "estimate", "lower_bound", "not_counted")  # as in enum quality
_NOT_COUNTED = (None, _QUALITIES.index("not_counted"), 0.0)
# Failures that the program has to mend. Any other means that this machine lacks the event.
_MISTAKES = ("bad_use", "unknown_name", "bad_file")
_SHORTAGES = ("no_memory", "no_descriptors")


class _Metric(NamedTuple):
    name: str
    unit: str
    is_wanted: bool
    missing: str | None
    events: list[int]


class _Result(NamedTuple):
    values: dict[str, float | None]
    coverage: dict[str, float]
    quality: dict[str, Quality]
    metrics: dict[str, float | None]
    units: dict[str, str]
    missing: dict[str, Error]
    seconds: float
    verdict: str | None


class _Measurement:
    """Open counters, and the names under which they are shown."""

    def __init__(self, meter: _native.Meter, named: Iterable[str]) -> None:
        self.meter = meter
        self.named = list(named)
        self.indexes: dict[str, int] = {}
        self.missing: dict[str, Error] = {}
        self.refusals: list[Error] = []  # of the events that the metrics were tried with

    def needed(self, groups: str, metrics_file: _Path | None) -> list[str]:
        if metrics_file is not None:
            self.meter.load(metrics_file)
        if groups or metrics_file is not None:
            return self.meter.want(groups or None, self.refusals)
        return [] if self.named else self.meter.want("default", self.refusals)

    def open(self, groups: str, metrics_file: _Path | None) -> None:
        self.names = list(dict.fromkeys([*self.named, *self.needed(groups, metrics_file)]))
        self.metrics = [_Metric(*fields) for fields in self.meter.bind(tuple(self.names))]
        for metric in self.metrics:
            if metric.is_wanted and metric.missing is None:
                with contextlib.suppress(Error):  # it shows again when the events are added singly
                    self.meter.add(tuple(self.names[place] for place in metric.events))
        for name in self.names:
            self.add(name)
        refused = dict(self.meter.open())
        self.missing.update({name: refused[index] for name, index in self.indexes.items() if index in refused})
        self.missing.update({metric.name: self.error(metric.missing) for metric in self.metrics if metric.missing})

    def error(self, reason: str) -> Error:
        """A metric's reason for having no value, with the code and cause of the refusal that it quotes."""
        for refusal in self.refusals:
            if refusal.remedy in reason:
                return Error(refusal.code, refusal.cause, reason)
        return Error(_native.PAPI_ENOEVNT, "other", reason)

    def add(self, name: str) -> None:
        try:
            (self.indexes[name],) = self.meter.add((name,))
        except Error as error:
            if error.cause in _SHORTAGES or (error.cause in _MISTAKES and name in self.named):
                raise
            self.missing[name] = error.with_traceback(None)

    def read(self) -> _Result:
        readings, seconds = self.meter.read()
        events = {name: readings[self.indexes[name]] if name in self.indexes else _NOT_COUNTED for name in self.names}
        values, verdict = self.meter.evaluate([(value or 0, quality) for value, quality, _ in events.values()], seconds)
        result = _Result({}, {}, {}, {}, {}, dict(self.missing), seconds, verdict)
        for (name, unit, *_), (number, quality, reason) in zip(self.metrics, values):
            result.metrics[name] = number if reason is None else None
            result.quality[name] = _QUALITIES[quality]
            result.units[name] = unit
            if reason is not None:
                result.missing[name] = self.error(reason)
        for name, (value, quality, coverage) in events.items():
            result.values[name], result.quality[name], result.coverage[name] = value, _QUALITIES[quality], coverage
        return result

    def announce(self) -> None:
        """Says once for each cause what is left out. With nothing to count, that is a failure."""
        if all(name in self.missing for name in self.names):
            raise next(iter(self.missing.values()), Error(_native.PAPI_ENOEVNT, "other", "no metric needs an event"))
        by_cause: dict[str, list[str]] = {}
        for name, error in self.missing.items():
            by_cause.setdefault(error.cause, []).append(name)
        for names in by_cause.values():
            warnings.warn(f"not counting {', '.join(names)}: {self.missing[names[0]]}", IncompleteWarning, stacklevel=3)


class Counts(Mapping[str, Optional[float]]):
    """What `count` gives: each event's value, or None if it was not counted. Inside the block, the values so far."""

    def __init__(
        self,
        events: tuple[str, ...],
        groups: str,
        whole_process: bool,
        children: bool,
        metrics_file: _Path | None,
    ) -> None:
        self._events = events
        self._groups = groups
        self._place = (whole_process, children)
        self._metrics_file = metrics_file
        self._running: _Measurement | None = None
        self._last: _Result | None = None

    def __enter__(self) -> Counts:
        if self._running:
            raise Error(_native.PAPI_EINVAL, "bad_use", "these counts are running; call tally.count() for each block")
        measurement = _Measurement(_native.Meter(*self._place), self._events)
        try:
            measurement.open(self._groups, self._metrics_file)
            measurement.announce()
        except BaseException:
            measurement.meter.close()
            raise
        self._running = measurement
        measurement.meter.start()
        return self

    def __exit__(self, *exception: object) -> None:
        measurement = self._running
        if measurement:
            measurement.meter.close()
            self._running = None
            self._last = measurement.read()

    def _result(self) -> _Result:
        result = self._running.read() if self._running else self._last
        if result is None:
            raise Error(_native.PAPI_EINVAL, "bad_use", "nothing is counted yet; use `with tally.count(...) as counts`")
        return result

    def __getitem__(self, event: str) -> float | None:
        return self._result().values[event]

    def __iter__(self) -> Iterator[str]:
        return iter(self._result().values)

    def __len__(self) -> int:
        return len(self._result().values)

    def __repr__(self) -> str:
        return f"<Counts {self._result().values if self._running or self._last else 'not started'}>"

    @property
    def coverage(self) -> dict[str, float]:
        """The share of the time in which each event was counted: 1 only if it is exact."""
        return self._result().coverage

    @property
    def quality(self) -> dict[str, Quality]:
        """How good each event's and each metric's value is."""
        return self._result().quality

    @property
    def metrics(self) -> dict[str, float | None]:
        """The metrics that were asked for, and the common ones that the events allow."""
        return self._result().metrics

    @property
    def units(self) -> dict[str, str]:
        """The unit of each metric."""
        return self._result().units

    @property
    def missing(self) -> dict[str, Error]:
        """Why an event was refused, or a metric has no value."""
        return self._result().missing

    @property
    def seconds(self) -> float:
        """The elapsed time."""
        return self._result().seconds

    @property
    def verdict(self) -> str | None:
        """With a top-down group, a sentence that names the main limit."""
        return self._result().verdict


def count(
    *events: str,
    groups: str | Iterable[str] = (),
    scope: Literal["thread", "process"] = "thread",
    children: bool = False,
    metrics_file: _Path | None = None,
) -> Counts:
    """Counts events, and those of groups and metrics, in a `with` block. With none, it counts the default group.

    `scope="process"` counts every thread, such as NumPy's. `children=True` adds the threads and processes that are
    started inside the block.
    """
    if not all(isinstance(event, str) for event in events):
        raise TypeError("each event is an argument of its own, and a str; for a list, write tally.count(*names)")
    if scope not in ("thread", "process"):
        raise Error(_native.PAPI_EINVAL, "bad_use", f"the scope is 'thread' or 'process', not {scope!r}")
    listed = groups if isinstance(groups, str) else ",".join(groups)
    return Counts(events, listed, scope == "process", children, metrics_file)
