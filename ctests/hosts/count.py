"""Counts and samples page faults in two threads through the C interface, as ctypes bindings do."""

import ctypes
import mmap
import sys
import threading

PAGES = 10000
papi = ctypes.CDLL(sys.argv[1])
identify = ctypes.CFUNCTYPE(ctypes.c_ulong)(threading.get_ident)
results = []


def check(status):
    assert status >= 0, status


def count():
    handle, code, faults = ctypes.c_int(-1), ctypes.c_int(), ctypes.c_longlong()
    samples = ctypes.c_uint(0)
    check(papi.PAPI_register_thread())
    check(papi.PAPI_event_name_to_code(b"perf::PAGE-FAULTS", ctypes.byref(code)))
    check(papi.PAPI_create_eventset(ctypes.byref(handle)))
    check(papi.PAPI_add_event(handle, code))
    # No Python may run in a signal handler, so the samples go to a profile of one 32-bit bucket.
    check(papi.PAPI_profil(ctypes.byref(samples), 4, None, 2, handle, code, 100, 0x10))
    memory = mmap.mmap(-1, PAGES * mmap.PAGESIZE, flags=mmap.MAP_PRIVATE)
    memory.madvise(mmap.MADV_NOHUGEPAGE)
    check(papi.PAPI_start(handle))
    for page in range(PAGES):
        memory[page * mmap.PAGESIZE] = 1
    check(papi.PAPI_stop(handle, ctypes.byref(faults)))
    results.append((faults.value, samples.value))


check(papi.PAPI_library_init(0x07020000))
check(papi.PAPI_thread_init(identify))
threads = [threading.Thread(target=count) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
for result in results:
    print(*result)
