/* The memory that a workload walks, sized from the machine's caches. */
#ifndef VALIDATION_TESTS_ARENA_H
#define VALIDATION_TESTS_ARENA_H

#include <stddef.h>
#include <stdint.h>

/* The walk goes from offset x to (x * MULTIPLIER + step) & mask, and so visits each multiple of step once a lap in an
 * order that no prefetcher follows. */
#define MULTIPLIER UINT64_C(6364136223846793005)

enum footprint { IN_L1, PAST_L1, IN_L2, PAST_L2, IN_L3, PAST_L3, PAST_TLB };

struct arena {
    char *memory; /* each place holds the offset of the next, or an instruction */
    uint64_t mask;
    uint64_t step;
    uint64_t position; /* a run goes on from where the last one stopped */
};

/* In bytes; 0 if the machine has no data cache of that level, or does not say. */
uint64_t cache_size(int level);

/* Both give NULL, or why this machine can have no such arena. The second puts the instruction in each place. */
const char *arena_open(struct arena *arena, enum footprint footprint);
const char *arena_make_code(struct arena *arena, uint32_t instruction);

long arena_places(const struct arena *arena);
void arena_close(struct arena *arena);

#endif
