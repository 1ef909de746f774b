#include "definitions/presets.h"

#include <string.h>

enum {
    MSC = PAPI_PRESET_BIT_MSC,
    INS = PAPI_PRESET_BIT_INS,
    IDL = PAPI_PRESET_BIT_IDL,
    BR = PAPI_PRESET_BIT_BR,
    CND = PAPI_PRESET_BIT_CND,
    MEM = PAPI_PRESET_BIT_MEM,
    CACH = PAPI_PRESET_BIT_CACH,
    L1 = PAPI_PRESET_BIT_L1,
    L2 = PAPI_PRESET_BIT_L2,
    L3 = PAPI_PRESET_BIT_L3,
    TLB = PAPI_PRESET_BIT_TLB,
    FP = PAPI_PRESET_BIT_FP,
};

const struct preset presets[PRESET_COUNT] = {
    {"PAPI_L1_DCM", "L1 data misses", "Data accesses that missed the L1 cache", CACH | L1},
    {"PAPI_L1_ICM", "L1 instruction misses", "Instruction fetches that missed the L1 cache", CACH | L1 | INS},
    {"PAPI_L2_DCM", "L2 data misses", "Data accesses that missed the L2 cache", CACH | L2},
    {"PAPI_L2_ICM", "L2 instruction misses", "Instruction fetches that missed the L2 cache", CACH | L2 | INS},
    {"PAPI_L3_DCM", "L3 data misses", "Data accesses that missed the L3 cache", CACH | L3},
    {"PAPI_L3_ICM", "L3 instruction misses", "Instruction fetches that missed the L3 cache", CACH | L3 | INS},
    {"PAPI_L1_TCM", "L1 misses", "Accesses of any kind that missed the L1 cache", CACH | L1},
    {"PAPI_L2_TCM", "L2 misses", "Accesses of any kind that missed the L2 cache", CACH | L2},
    {"PAPI_L3_TCM", "L3 misses", "Accesses of any kind that missed the L3 cache", CACH | L3},
    {"PAPI_CA_SNP", "Snoop requests", "Snoop requests that keep the caches coherent", CACH},
    {"PAPI_CA_SHR", "Ownership requests, shared line", "Requests to own a cache line that other caches share", CACH},
    {"PAPI_CA_CLN", "Ownership requests, clean line", "Requests to own a cache line that is unmodified", CACH},
    {"PAPI_CA_INV", "Line invalidation requests", "Requests to invalidate a cache line", CACH},
    {"PAPI_CA_ITV", "Line intervention requests", "Requests that another core's cache had to answer", CACH},
    {"PAPI_L3_LDM", "L3 load misses", "Loads that missed the L3 cache", CACH | L3},
    {"PAPI_L3_STM", "L3 store misses", "Stores that missed the L3 cache", CACH | L3},
    {"PAPI_BRU_IDL", "Branch unit idle cycles", "Cycles in which no branch unit had work", IDL | BR},
    {"PAPI_FXU_IDL", "Integer unit idle cycles", "Cycles in which no integer unit had work", IDL},
    {"PAPI_FPU_IDL", "FP unit idle cycles", "Cycles in which no floating-point unit had work", IDL | FP},
    {"PAPI_LSU_IDL", "Load/store unit idle cycles", "Cycles in which no load or store unit had work", IDL | MEM},
    {"PAPI_TLB_DM", "Data TLB misses", "Data accesses that missed the TLB", TLB},
    {"PAPI_TLB_IM", "Instruction TLB misses", "Instruction fetches that missed the TLB", TLB | INS},
    {"PAPI_TLB_TL", "TLB misses", "Data accesses and instruction fetches that missed the TLB", TLB},
    {"PAPI_L1_LDM", "L1 load misses", "Loads that missed the L1 cache", CACH | L1},
    {"PAPI_L1_STM", "L1 store misses", "Stores that missed the L1 cache", CACH | L1},
    {"PAPI_L2_LDM", "L2 load misses", "Loads that missed the L2 cache", CACH | L2},
    {"PAPI_L2_STM", "L2 store misses", "Stores that missed the L2 cache", CACH | L2},
    {"PAPI_BTAC_M", "Branch target cache misses", "Branches whose target the predictor did not hold", CACH | BR},
    {"PAPI_PRF_DM", "Data prefetch misses", "Data prefetches that missed the cache", CACH},
    {"PAPI_L3_DCH", "L3 data hits", "Data accesses that hit the L3 cache", CACH | L3},
    {"PAPI_TLB_SD", "TLB shootdowns", "TLB entries invalidated at the request of another CPU", TLB},
    {"PAPI_CSR_FAL", "Failed conditional stores", "Store-conditional instructions that failed", CND | MEM},
    {"PAPI_CSR_SUC", "Successful conditional stores", "Store-conditional instructions that succeeded", CND | MEM},
    {"PAPI_CSR_TOT", "Conditional stores", "Store-conditional instructions, whatever their outcome", CND | MEM},
    {"PAPI_MEM_SCY", "Memory stall cycles", "Cycles lost waiting for any memory access", MEM},
    {"PAPI_MEM_RCY", "Memory read stall cycles", "Cycles lost waiting for a read from memory", MEM},
    {"PAPI_MEM_WCY", "Memory write stall cycles", "Cycles lost waiting for a write to memory", MEM},
    {"PAPI_STL_ICY", "Cycles without issue", "Cycles in which nothing was issued", INS},
    {"PAPI_FUL_ICY", "Cycles at full issue", "Cycles in which the core issued all that it can", INS},
    {"PAPI_STL_CCY", "Cycles without retirement", "Cycles in which nothing retired", INS},
    {"PAPI_FUL_CCY", "Cycles at full retirement", "Cycles in which the core retired all that it can", INS},
    {"PAPI_HW_INT", "Hardware interrupts", "Hardware interrupts that the core received", MSC},
    {"PAPI_BR_UCN", "Unconditional branches", "Branches that have no condition", BR | CND},
    {"PAPI_BR_CN", "Conditional branches", "Branches that depend on a condition", BR | CND},
    {"PAPI_BR_TKN", "Taken branches", "Conditional branches that were taken", BR | CND},
    {"PAPI_BR_NTK", "Branches not taken", "Conditional branches that fell through", BR | CND},
    {"PAPI_BR_MSP", "Mispredicted branches", "Conditional branches that were predicted wrongly", BR | CND},
    {"PAPI_BR_PRC", "Well-predicted branches", "Conditional branches that were predicted rightly", BR | CND},
    {"PAPI_FMA_INS", "FMA instructions", "Fused multiply-add instructions retired", INS | FP},
    {"PAPI_TOT_IIS", "Instructions issued", "Instructions issued, whether or not they retired", INS},
    {"PAPI_TOT_INS", "Instructions", "Instructions retired", INS},
    {"PAPI_INT_INS", "Integer instructions", "Instructions that compute on integers", INS},
    {"PAPI_FP_INS", "FP instructions", "Instructions that compute on floating-point numbers", INS | FP},
    {"PAPI_LD_INS", "Loads", "Instructions that read memory", MEM},
    {"PAPI_SR_INS", "Stores", "Instructions that write memory", MEM},
    {"PAPI_BR_INS", "Branches", "Branch instructions of every kind", BR},
    {"PAPI_VEC_INS", "Vector instructions", "SIMD instructions, which may include those on integers", INS},
    {"PAPI_RES_STL", "Resource stall cycles", "Cycles lost for want of any resource of the core", MSC | IDL},
    {"PAPI_FP_STAL", "FP stall cycles", "Cycles lost for want of a floating-point resource", IDL | FP},
    {"PAPI_TOT_CYC", "Cycles", "Core cycles, at whatever rate the core was running", MSC},
    {"PAPI_LST_INS", "Loads and stores", "Load instructions plus store instructions", INS | MEM},
    {"PAPI_SYC_INS", "Synchronizing instructions", "Barriers, fences and other synchronizing instructions", INS},
    {"PAPI_L1_DCH", "L1 data hits", "Data accesses that hit the L1 cache", CACH | L1},
    {"PAPI_L2_DCH", "L2 data hits", "Data accesses that hit the L2 cache", CACH | L2},
    {"PAPI_L1_DCA", "L1 data accesses", "Data accesses that reached the L1 cache", CACH | L1},
    {"PAPI_L2_DCA", "L2 data accesses", "Data accesses that reached the L2 cache", CACH | L2},
    {"PAPI_L3_DCA", "L3 data accesses", "Data accesses that reached the L3 cache", CACH | L3},
    {"PAPI_L1_DCR", "L1 data reads", "Reads of data from the L1 cache", CACH | L1},
    {"PAPI_L2_DCR", "L2 data reads", "Reads of data from the L2 cache", CACH | L2},
    {"PAPI_L3_DCR", "L3 data reads", "Reads of data from the L3 cache", CACH | L3},
    {"PAPI_L1_DCW", "L1 data writes", "Writes of data to the L1 cache", CACH | L1},
    {"PAPI_L2_DCW", "L2 data writes", "Writes of data to the L2 cache", CACH | L2},
    {"PAPI_L3_DCW", "L3 data writes", "Writes of data to the L3 cache", CACH | L3},
    {"PAPI_L1_ICH", "L1 instruction hits", "Instruction fetches that hit the L1 cache", CACH | L1 | INS},
    {"PAPI_L2_ICH", "L2 instruction hits", "Instruction fetches that hit the L2 cache", CACH | L2 | INS},
    {"PAPI_L3_ICH", "L3 instruction hits", "Instruction fetches that hit the L3 cache", CACH | L3 | INS},
    {"PAPI_L1_ICA", "L1 instruction accesses", "Instruction fetches that reached the L1 cache", CACH | L1 | INS},
    {"PAPI_L2_ICA", "L2 instruction accesses", "Instruction fetches that reached the L2 cache", CACH | L2 | INS},
    {"PAPI_L3_ICA", "L3 instruction accesses", "Instruction fetches that reached the L3 cache", CACH | L3 | INS},
    {"PAPI_L1_ICR", "L1 instruction reads", "Reads of instructions from the L1 cache", CACH | L1 | INS},
    {"PAPI_L2_ICR", "L2 instruction reads", "Reads of instructions from the L2 cache", CACH | L2 | INS},
    {"PAPI_L3_ICR", "L3 instruction reads", "Reads of instructions from the L3 cache", CACH | L3 | INS},
    {"PAPI_L1_ICW", "L1 instruction writes", "Writes of instructions to the L1 cache", CACH | L1 | INS},
    {"PAPI_L2_ICW", "L2 instruction writes", "Writes of instructions to the L2 cache", CACH | L2 | INS},
    {"PAPI_L3_ICW", "L3 instruction writes", "Writes of instructions to the L3 cache", CACH | L3 | INS},
    {"PAPI_L1_TCH", "L1 hits", "Accesses of any kind that hit the L1 cache", CACH | L1},
    {"PAPI_L2_TCH", "L2 hits", "Accesses of any kind that hit the L2 cache", CACH | L2},
    {"PAPI_L3_TCH", "L3 hits", "Accesses of any kind that hit the L3 cache", CACH | L3},
    {"PAPI_L1_TCA", "L1 accesses", "Accesses of any kind that reached the L1 cache", CACH | L1},
    {"PAPI_L2_TCA", "L2 accesses", "Accesses of any kind that reached the L2 cache", CACH | L2},
    {"PAPI_L3_TCA", "L3 accesses", "Accesses of any kind that reached the L3 cache", CACH | L3},
    {"PAPI_L1_TCR", "L1 reads", "Reads of any kind from the L1 cache", CACH | L1},
    {"PAPI_L2_TCR", "L2 reads", "Reads of any kind from the L2 cache", CACH | L2},
    {"PAPI_L3_TCR", "L3 reads", "Reads of any kind from the L3 cache", CACH | L3},
    {"PAPI_L1_TCW", "L1 writes", "Writes of any kind to the L1 cache", CACH | L1},
    {"PAPI_L2_TCW", "L2 writes", "Writes of any kind to the L2 cache", CACH | L2},
    {"PAPI_L3_TCW", "L3 writes", "Writes of any kind to the L3 cache", CACH | L3},
    {"PAPI_FML_INS", "FP multiplications", "Floating-point instructions that multiply", INS | FP},
    {"PAPI_FAD_INS", "FP additions", "Floating-point instructions that add or subtract", INS | FP},
    {"PAPI_FDV_INS", "FP divisions", "Floating-point instructions that divide", INS | FP},
    {"PAPI_FSQ_INS", "FP square roots", "Floating-point instructions that take a square root", INS | FP},
    {"PAPI_FNV_INS", "FP reciprocals", "Floating-point instructions that take a reciprocal", INS | FP},
    {"PAPI_FP_OPS", "FP operations", "Floating-point operations, one for each vector element", INS | FP},
    {"PAPI_SP_OPS", "SP operations", "Single-precision operations, one for each vector element", INS | FP},
    {"PAPI_DP_OPS", "DP operations", "Double-precision operations, one for each vector element", INS | FP},
    {"PAPI_VEC_SP", "SP vector instructions", "SIMD instructions on single-precision numbers", INS | FP},
    {"PAPI_VEC_DP", "DP vector instructions", "SIMD instructions on double-precision numbers", INS | FP},
    {"PAPI_REF_CYC", "Reference cycles", "Cycles of a clock whose rate is fixed, while the core runs", MSC},
    {"PAPI_HP_OPS", "HP operations", "Half-precision operations, one for each vector element", INS | FP},
    {"PAPI_VEC_HP", "HP vector instructions", "SIMD instructions on half-precision numbers", INS | FP},
};

int preset_index(const char *name)
{
    enum { PREFIX_LENGTH = sizeof "PAPI_" - 1 };
    char capitals[PRESET_NAME_SIZE] = {0};

    /* Not toupper: in a Turkish locale it does not turn i into I. */
    for (size_t i = 0; name[i]; i++) {
        if (i == sizeof capitals - 1)
            return -1;
        capitals[i] = (char)(name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]);
    }
    if (memcmp(capitals, "PAPI_", PREFIX_LENGTH) != 0)
        return -1;

    /* Every row of the table comes through here at init. The eight padded bytes compare as one word. */
    for (int index = 0; index < PRESET_COUNT; index++)
        if (memcmp(presets[index].name + PREFIX_LENGTH, capitals + PREFIX_LENGTH, sizeof capitals - PREFIX_LENGTH) == 0)
            return index;
    return -1;
}
