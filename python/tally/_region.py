"""A region as a decorator."""

from __future__ import annotations

import functools
import inspect
from typing import Any, Callable

from . import _native

# A plain function, which binds and pickles as the original does. It is compiled with the original's parameters and
# without `with`, since either packing the arguments or `with` would double what it adds to a call.
_WRAPPER = """
def wrap(_tally_function, _tally_begin, _tally_end, _tally_failure=BaseException):
    def measured({parameters}):
        _tally_begin()
        try:
            _tally_result = _tally_function({arguments})
        except _tally_failure:
            _tally_end(_tally_failure)
            raise
        _tally_end()
        return _tally_result
    return measured
"""


def _parameters_and_arguments(function: Callable[..., Any]) -> tuple[list[str], list[str]]:
    general = ["*arguments", "**keywords"]
    if not inspect.isfunction(function):
        return general, general
    code = function.__code__
    if code.co_flags & (inspect.CO_VARARGS | inspect.CO_VARKEYWORDS):
        return general, general
    positional = list(code.co_varnames[: code.co_argcount])
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    parameters = [*positional, "*", *keywords] if keywords else [*positional]
    if code.co_posonlyargcount:
        parameters.insert(code.co_posonlyargcount, "/")
    return parameters, [*positional, *(f"{name}={name}" for name in keywords)]


def decorate(region: _native.Region, function: Callable[..., Any]) -> Callable[..., Any]:
    suspends = (inspect.isgeneratorfunction, inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if any(test(function) for test in suspends):
        raise TypeError(
            "a generator or coroutine returns before its work is done; "
            "use `with tally.region(...)` inside it, around code that does not yield or await"
        )
    parameters, arguments = _parameters_and_arguments(function)
    source = _WRAPPER.format(parameters=", ".join(parameters), arguments=", ".join(arguments))
    names: dict[str, Any] = {}
    exec(compile(source, "<tally.region>", "exec"), names)
    measured: Callable[..., Any] = names["wrap"](function, region.__enter__, region.__exit__)
    if inspect.isfunction(function) and "*arguments" not in parameters:
        measured.__defaults__, measured.__kwdefaults__ = function.__defaults__, function.__kwdefaults__
    return functools.wraps(function)(measured)
