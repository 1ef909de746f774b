"""A region as a decorator."""

from __future__ import annotations

import functools
import inspect
from typing import Any, Callable

from . import _native


def decorate(region: _native.Region, function: Callable[..., Any]) -> Callable[..., Any]:
    suspends = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if any(test(function) for test in suspends):
        raise TypeError(
            "a generator or coroutine returns before its work is done; "
            "use `with tally.region(...)` inside it, around code that does not yield or await"
        )
    begin, end = region.__enter__, region.__exit__

    # A plain function, which binds and pickles as the original does. `with` would double what it adds.
    @functools.wraps(function)
    def measured(*arguments: Any, **keywords: Any) -> Any:
        begin()
        try:
            result = function(*arguments, **keywords) if keywords else function(*arguments)
        except BaseException as error:
            end(type(error))
            raise
        end()
        return result

    return measured
