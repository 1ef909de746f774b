/* Which machine this is. Only machine_cpu is cheap enough for init. */
#ifndef OS_MACHINE_H
#define OS_MACHINE_H

#include "papi.h"

struct cpu_model {
    char vendor[32];             /* "GenuineIntel", "AuthenticAMD"; on Arm "arm"; "" if unknown */
    int family;                  /* on Arm the implementer */
    int model;                   /* on Arm the part number */
    int stepping;                /* on Arm the revision */
    char name[PAPI_MAX_STR_LEN]; /* for people; never empty */
};

/* The first CPU, from one short read of /proc/cpuinfo. */
void machine_cpu(struct cpu_model *cpu);

enum hypervisor {
    HYPERVISOR_NONE,
    HYPERVISOR_KVM,
    HYPERVISOR_VMWARE,
    HYPERVISOR_HYPER_V,
    HYPERVISOR_XEN,
    HYPERVISOR_OTHER
};

/* Also writes the name that the hypervisor gives itself, such as its CPUID signature, or "". */
enum hypervisor machine_hypervisor(char name[PAPI_MAX_STR_LEN]);

/* The kind of container that the process is in, such as "Docker", or NULL. */
const char *machine_container(void);

/* Never 0, and the same for as long as the process lives. */
int machine_max_mhz(void);

#endif
