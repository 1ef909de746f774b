"""What Python adds to a region's begin and end: regions.py CALLS.so

The ways are timed in short batches that take turns. Each figure is the median over the rounds, less the loop or the
call that a program would have anyway."""

import ctypes
import platform
import statistics
import sys
import timeit

import tally

CALLS, ROUNDS = 100, 2000


def plain(argument: int) -> None:
    pass


library = ctypes.CDLL(sys.argv[1])
names = {
    "tally": tally,
    "library": library,
    "region": tally.region("work"),
    "plain": plain,
    "decorated": tally.region("work")(plain),
}
# Each with what the program would do without the region.
WAYS = {
    'with tally.region("work")': ('with tally.region("work"): pass', "pass"),
    "with a region made earlier": ("with region: pass", "pass"),
    '@tally.region("work")': ("decorated(1)", "plain(1)"),
    "the C calls through ctypes": (
        'library.PAPI_hl_region_begin(b"work"); library.PAPI_hl_region_end(b"work")',
        "pass",
    ),
}
timers = {statement: timeit.Timer(statement, globals=names) for pair in WAYS.values() for statement in pair}
in_c = timeit.Timer(lambda: library.begin_and_end(CALLS))

rounds = [
    {"C": in_c.timeit(1), **{statement: timer.timeit(CALLS) for statement, timer in timers.items()}}
    for _ in range(ROUNDS)
]


def median_ns(statement: str, *less: str) -> float:
    return statistics.median(times[statement] - sum(times[other] for other in less) for times in rounds) / CALLS * 1e9


print(f"A region's begin and end under Python {platform.python_version()}, in nanoseconds")
print(f"{'':32} {'in all':>8} {'added':>8}\n{'C':32} {median_ns('C'):8.0f}")
for label, (statement, without) in WAYS.items():
    print(f"{label:32} {median_ns(statement, without):8.0f} {median_ns(statement, without, 'C'):8.0f}")
