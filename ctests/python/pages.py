"""Work whose count of page faults is known."""

import mmap

FAULTS = "perf::PAGE-FAULTS"


def touch(pages):
    with mmap.mmap(-1, pages * mmap.PAGESIZE, flags=mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_NOHUGEPAGE)
        for offset in range(0, len(memory), mmap.PAGESIZE):
            memory[offset] = 1
