"""Regions of the library's report."""

from __future__ import annotations

import functools
from typing import Any, Callable, TypeVar, cast

from . import _native

_Function = TypeVar("_Function", bound=Callable[..., Any])


class region(_native.Region):
    """Marks a `with` block, or each call of a function, as a region of the report that C's regions go to."""

    __slots__ = ()

    def __call__(self, function: _Function) -> _Function:
        import inspect  # slow to import, and only a decorator needs it

        suspends = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
        if any(test(function) for test in suspends):
            raise TypeError(
                "a generator or coroutine returns before its work is done; "
                "use `with tally.region(...)` inside it, around code that does not yield or await"
            )

        @functools.wraps(function)
        def measured(*arguments: Any, **keywords: Any) -> Any:
            with self:
                return function(*arguments, **keywords)

        return cast(_Function, measured)
