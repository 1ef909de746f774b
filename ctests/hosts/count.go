// Counts and samples page faults through the C interface, while Go's scheduler preempts a goroutine that spins.
package main

/*
#include <papi.h>

static volatile int overflows;

static void count_overflow(int set, void *address, long long vector, void *context) { overflows++; }
static int sample(int set, int code) { return PAPI_overflow(set, code, 100, 0, count_overflow); }
static int samples(void) { return overflows; }
*/
import "C"

import (
	"fmt"
	"log"
	"runtime"
	"syscall"
)

func check(status C.int) {
	if status < 0 {
		log.Fatal(C.GoString(C.PAPI_strerror(status)))
	}
}

func main() {
	var set, code C.int = C.PAPI_NULL, 0
	var faults C.longlong
	const pages = 10000

	runtime.LockOSThread()
	go func() {
		for spins := 0; ; spins++ {
		}
	}()
	check(C.PAPI_library_init(C.PAPI_VER_CURRENT))
	check(C.PAPI_event_name_to_code(C.CString("perf::PAGE-FAULTS"), &code))
	check(C.PAPI_create_eventset(&set))
	check(C.PAPI_add_event(set, code))
	check(C.sample(set, code))
	size := syscall.Getpagesize()
	memory, err := syscall.Mmap(-1, 0, pages*size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil || syscall.Madvise(memory, syscall.MADV_NOHUGEPAGE) != nil {
		log.Fatal("no memory")
	}
	check(C.PAPI_start(set))
	for page := 0; page < pages; page++ {
		memory[page*size] = 1
		// A collection must stop the spinning goroutine, which takes one of the runtime's own signals.
		if page%1000 == 0 {
			runtime.GC()
		}
	}
	check(C.PAPI_stop(set, &faults))
	fmt.Println(faults, C.samples())
}
