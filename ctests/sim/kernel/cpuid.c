/* The CPUID instruction. A leaf that was never set reads as zeros. */
#include <string.h>

#include "sim/kernel/state.h"

static struct {
    uint32_t leaf, registers[4];
} leaves[32];
static size_t leaf_count;

static size_t position_of(uint32_t leaf)
{
    size_t i = 0;

    while (i < leaf_count && leaves[i].leaf != leaf)
        i++;
    return i;
}

void sim_set_cpuid(uint32_t leaf, uint32_t eax, uint32_t ebx, uint32_t ecx, uint32_t edx)
{
    size_t i = position_of(leaf);

    if (i == leaf_count && ++leaf_count == LENGTH(leaves))
        sim_panic("too many CPUID leaves");
    leaves[i].leaf = leaf;
    memcpy(leaves[i].registers, (uint32_t[]){eax, ebx, ecx, edx}, sizeof leaves[i].registers);
}

bool kernel_cpuid(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    (void)subleaf;
    memcpy(registers, leaves[position_of(leaf)].registers, sizeof leaves->registers);
    return sim_hardware.has_cpuid;
}
