"""The events of this machine."""

from __future__ import annotations

from typing import NamedTuple

from . import _native


class Event(NamedTuple):
    name: str
    description: str
    unit: str
    component: str
    kind: str
    scope: str


def events() -> dict[str, Event]:
    """The presets, user-defined events and native events that count here, by name. Each is tried."""
    return {fields[0]: Event(*fields) for fields in _native.events()}
