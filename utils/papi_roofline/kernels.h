/* The loops that papi_roofline times, in the widest vector instructions that this CPU and its kernel offer. */
#ifndef PAPI_ROOFLINE_KERNELS_H
#define PAPI_ROOFLINE_KERNELS_H

#include <stddef.h>

/* Data is aligned to this, and its size a multiple of it. */
enum { KERNEL_BLOCK = 2048, STREAM_KERNELS = 3 };

/* Goes over the data so many times, if it uses any. Gives the operations done, or the bytes loaded and stored. */
typedef double kernel(void *data, size_t bytes, long long rounds);

struct kernels {
    const char *instructions;
    kernel *doubles, *singles;
    kernel *streams[STREAM_KERNELS]; /* each stores only where it has loaded, so no hidden read adds to the traffic */
};

const struct kernels *widest_kernels(void);

#endif
