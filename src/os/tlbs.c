/* The TLBs of os/caches.h. One that holds pages of several sizes is listed once, under the smallest. */
#include "os/caches.h"
#include "os/kernel.h"

enum { EAX, EBX, ECX, EDX };
enum { CODE = PAPI_MH_TYPE_INST, DATA = PAPI_MH_TYPE_DATA, BOTH = PAPI_MH_TYPE_UNIFIED, FULL = FULLY_ASSOCIATIVE };
enum { PAGE_4K = 1 << 12, PAGE_2M = 1 << 21, PAGE_4M = 1 << 22, PAGE_1G = 1 << 30 };
enum { INTEL_DESCRIPTOR_LEAF = 2, INTEL_TLB_LEAF = 0x18, MAX_SUBLEAF = 32 };

#define EXTENDED_LEAVES 0x80000000U
#define AMD_L1_LEAF 0x80000005U
#define AMD_L2_LEAF 0x80000006U
#define AMD_1G_LEAF 0x80000019U
#define AMD_FEATURES_2_LEAF 0x80000021U

/* What the bytes of leaf 2 stand for, from Core 2 to Cascade Lake. Associativity 0: Intel does not state it. */
static const struct {
    unsigned char code;
    unsigned char level;
    PAPI_mh_tlb_info_t tlb;
} intel_descriptors[] = {
    {0x01, 1, {CODE, 32, PAGE_4K, 4}},    {0x02, 1, {CODE, 2, PAGE_4M, FULL}},  {0x03, 1, {DATA, 64, PAGE_4K, 4}},
    {0x04, 1, {DATA, 8, PAGE_4M, 4}},     {0x05, 2, {DATA, 32, PAGE_4M, 4}},    {0x0b, 1, {CODE, 4, PAGE_4M, 4}},
    {0x4f, 1, {CODE, 32, PAGE_4K, 0}},    {0x55, 1, {CODE, 7, PAGE_2M, FULL}},  {0x56, 1, {DATA, 16, PAGE_4M, 4}},
    {0x57, 1, {DATA, 16, PAGE_4K, 4}},    {0x59, 1, {DATA, 16, PAGE_4K, FULL}}, {0x5a, 1, {DATA, 32, PAGE_2M, 4}},
    {0x61, 1, {CODE, 48, PAGE_4K, FULL}}, {0x63, 1, {DATA, 32, PAGE_2M, 4}},    {0x63, 1, {DATA, 4, PAGE_1G, 4}},
    {0x64, 2, {DATA, 512, PAGE_4K, 4}},   {0x6a, 1, {DATA, 64, PAGE_4K, 8}},    {0x6b, 2, {DATA, 256, PAGE_4K, 8}},
    {0x6c, 2, {DATA, 128, PAGE_2M, 8}},   {0x6d, 2, {DATA, 16, PAGE_1G, FULL}}, {0x76, 1, {CODE, 8, PAGE_2M, FULL}},
    {0xa0, 1, {DATA, 32, PAGE_4K, FULL}}, {0xb0, 1, {CODE, 128, PAGE_4K, 4}},   {0xb1, 1, {CODE, 8, PAGE_2M, 4}},
    {0xb2, 1, {CODE, 64, PAGE_4K, 4}},    {0xb3, 1, {DATA, 128, PAGE_4K, 4}},   {0xb4, 2, {DATA, 256, PAGE_4K, 4}},
    {0xb5, 1, {CODE, 64, PAGE_4K, 8}},    {0xb6, 1, {CODE, 128, PAGE_4K, 8}},   {0xba, 2, {DATA, 64, PAGE_4K, 4}},
    {0xc0, 1, {DATA, 8, PAGE_4K, 4}},     {0xc1, 2, {BOTH, 1024, PAGE_4K, 8}},  {0xc2, 2, {DATA, 16, PAGE_2M, 4}},
    {0xc3, 2, {BOTH, 1536, PAGE_4K, 6}},  {0xc3, 2, {BOTH, 16, PAGE_1G, 4}},    {0xc4, 1, {DATA, 32, PAGE_2M, 4}},
    {0xca, 2, {BOTH, 512, PAGE_4K, 4}},
};

/* A leaf above the highest answers with another leaf's values. */
static bool read_leaf(uint32_t leaf, uint32_t subleaf, uint32_t registers[4])
{
    return kernel_cpuid(leaf & EXTENDED_LEAVES, 0, registers) && registers[EAX] >= leaf &&
           kernel_cpuid(leaf, subleaf, registers);
}

static int bits(uint32_t word, int lowest, int count)
{
    return (int)(word >> lowest & ((1U << count) - 1));
}

static void add_tlb(PAPI_mh_info_t *hierarchy, int number, PAPI_mh_tlb_info_t tlb)
{
    PAPI_mh_level_t *level = tlb.type && tlb.num_entries ? hierarchy_level(hierarchy, number) : NULL;

    for (int slot = 0; level && slot < PAPI_MH_MAX_LEVELS; slot++)
        if (level->tlb[slot].type == PAPI_MH_TYPE_EMPTY) {
            level->tlb[slot] = tlb;
            return;
        }
}

/* The low half of each of AMD's registers describes the instruction TLB, and the high half the data TLB. */
static void add_amd_short_pair(PAPI_mh_info_t *hierarchy, uint32_t word, int page_size)
{
    for (int type = CODE; type <= DATA; type++, word >>= 16) {
        int ways = bits(word, 8, 8);

        add_tlb(hierarchy, 1, (PAPI_mh_tlb_info_t){type, bits(word, 0, 8), page_size, ways == 0xff ? FULL : ways});
    }
}

static void add_amd_pair(PAPI_mh_info_t *hierarchy, int level, uint32_t word, int page_size, int factor)
{
    static const int ways[16] = {0, 1, 2, 3, 4, 6, 8, 0, 16, 0, 32, 48, 64, 96, 128, FULL};

    for (int type = CODE; type <= DATA; type++, word >>= 16)
        add_tlb(hierarchy, level,
                (PAPI_mh_tlb_info_t){type, bits(word, 0, 12) * factor, page_size, ways[bits(word, 12, 4)]});
}

static void describe_amd(PAPI_mh_info_t *hierarchy)
{
    uint32_t registers[4];
    /* From Zen 5 the second level outgrows its field, and a feature bit says that it is given in units of 32. */
    int factor = read_leaf(AMD_FEATURES_2_LEAF, 0, registers) && bits(registers[EAX], 14, 1) ? 32 : 1;

    if (read_leaf(AMD_L1_LEAF, 0, registers)) {
        add_amd_short_pair(hierarchy, registers[EBX], PAGE_4K);
        add_amd_short_pair(hierarchy, registers[EAX], PAGE_2M);
    }
    if (read_leaf(AMD_L2_LEAF, 0, registers)) {
        add_amd_pair(hierarchy, 2, registers[EBX], PAGE_4K, factor);
        add_amd_pair(hierarchy, 2, registers[EAX], PAGE_2M, factor);
    }
    if (read_leaf(AMD_1G_LEAF, 0, registers)) {
        add_amd_pair(hierarchy, 1, registers[EAX], PAGE_1G, 1);
        add_amd_pair(hierarchy, 2, registers[EBX], PAGE_1G, factor);
    }
}

static void add_intel_subleaf(PAPI_mh_info_t *hierarchy, const uint32_t registers[4])
{
    static const int types[32] = {PAPI_MH_TYPE_EMPTY, DATA, CODE, BOTH, DATA /* loads */, DATA /* stores */};
    uint32_t sizes = registers[EBX];
    int ways = bits(sizes, 16, 16);
    int smallest = sizes & 1 ? PAGE_4K : sizes & 2 ? PAGE_2M : sizes & 4 ? PAGE_4M : PAGE_1G;

    add_tlb(hierarchy, bits(registers[EDX], 5, 3),
            (PAPI_mh_tlb_info_t){types[bits(registers[EDX], 0, 5)], ways * bits(registers[ECX], 0, 15), smallest,
                                 bits(registers[EDX], 8, 1) ? FULL : ways});
}

static bool has_descriptor(const uint32_t registers[4], int code)
{
    /* The first byte is a count, and a register whose top bit is set holds nothing. */
    for (int byte = 1; byte < 16; byte++)
        if (!bits(registers[byte / 4], 31, 1) && bits(registers[byte / 4], byte % 4 * 8, 8) == code)
            return true;
    return false;
}

static void describe_intel(PAPI_mh_info_t *hierarchy)
{
    uint32_t registers[4];

    if (read_leaf(INTEL_TLB_LEAF, 0, registers))
        for (uint32_t subleaf = 0, last = registers[EAX]; subleaf <= last && subleaf <= MAX_SUBLEAF; subleaf++)
            if (kernel_cpuid(INTEL_TLB_LEAF, subleaf, registers))
                add_intel_subleaf(hierarchy, registers);
    if (hierarchy->level[0].tlb[0].type != PAPI_MH_TYPE_EMPTY || !read_leaf(INTEL_DESCRIPTOR_LEAF, 0, registers))
        return;
    for (size_t i = 0; i < sizeof intel_descriptors / sizeof *intel_descriptors; i++)
        if (has_descriptor(registers, intel_descriptors[i].code))
            add_tlb(hierarchy, intel_descriptors[i].level, intel_descriptors[i].tlb);
}

void tlbs_describe(PAPI_mh_info_t *hierarchy, int vendor)
{
    if (vendor == PAPI_VENDOR_AMD)
        describe_amd(hierarchy);
    else if (vendor == PAPI_VENDOR_INTEL)
        describe_intel(hierarchy);
}
