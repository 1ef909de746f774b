/* The registers that a sample carries, and what DWARF calls them.
 *
 * A sample holds the values of those in SAMPLED_REGISTERS, lowest bit first; the *_AT numbers are places in that list.
 * DWARF_REGISTERS gives the place of each of DWARF's registers from FIRST_DWARF_REGISTER up. */
#ifndef UTILS_PAPI_RECORD_REGISTERS_H
#define UTILS_PAPI_RECORD_REGISTERS_H

#define ONE_TO_THIRTY_ONE                                                                                              \
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

#if defined __x86_64__ && defined __LP64__
#define SAMPLED_REGISTERS 0xff01ffULL
#define DWARF_REGISTERS 0, 3, 2, 1, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 8
enum { PC_AT = 8, SP_AT = 7, FP_AT = 6, FIRST_DWARF_REGISTER = 0 };
#elif defined __aarch64__
#define SAMPLED_REGISTERS 0x1ffffffffULL
#define DWARF_REGISTERS 0, ONE_TO_THIRTY_ONE
enum { PC_AT = 32, SP_AT = 31, FP_AT = 29, FIRST_DWARF_REGISTER = 0 };
/* Pointer authentication signs a return address in the bits above. */
#define ADDRESS_BITS 0xffffffffffffULL
#elif defined __powerpc64__
#define SAMPLED_REGISTERS 0x11ffffffffULL
#define DWARF_REGISTERS 0, ONE_TO_THIRTY_ONE
enum { PC_AT = 32, SP_AT = 1, FP_AT = 31, FIRST_DWARF_REGISTER = 0 };
#define LINK_AT 33
#define DWARF_LINK_REGISTER 65
#elif defined __riscv && defined __LP64__
#define SAMPLED_REGISTERS 0xffffffffULL
#define DWARF_REGISTERS ONE_TO_THIRTY_ONE
enum { PC_AT = 0, SP_AT = 2, FP_AT = 8, FIRST_DWARF_REGISTER = 1 };
#else
#define SAMPLED_REGISTERS 0ULL
#define DWARF_REGISTERS 0
enum { PC_AT = 0, SP_AT = 0, FP_AT = 0, FIRST_DWARF_REGISTER = 0 };
#endif

#ifndef ADDRESS_BITS
#define ADDRESS_BITS (~0ULL)
#endif

enum { REGISTER_COUNT = __builtin_popcountll(SAMPLED_REGISTERS) };

#endif
