"""What the package raises and warns of."""

from __future__ import annotations


class Error(Exception):
    """A failure: PAPI's `code`, a `cause` to switch on, and in `remedy` the sentence that says why and what to do."""

    def __init__(self, code: int, cause: str, remedy: str) -> None:
        super().__init__(code, cause, remedy)
        self.code = code
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return self.remedy


class IncompleteWarning(RuntimeWarning):
    """Something that was asked for is left out, and the rest goes on."""
