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

/* Whose machine a guest is on, which decides what its user can change. */
enum platform {
    PLATFORM_BARE,
    PLATFORM_KVM,
    PLATFORM_VMWARE,
    PLATFORM_HYPER_V,
    PLATFORM_WSL,
    PLATFORM_XEN,
    PLATFORM_EC2,
    PLATFORM_GOOGLE,
    PLATFORM_AZURE,
    PLATFORM_OTHER
};

/* The DMI asset tag of every machine in Azure. */
#define AZURE_ASSET_TAG "7783-7084-3265-9085-8269-3286-77"

enum platform machine_platform(void);

/* A few words that name the platform, and its setting for a PMU. */
const char *platform_setting(enum platform platform);

/* The capability that lifts that level of perf_event_paranoid for this process, or NULL if none can. */
const char *machine_capability(long long paranoid);

/* The kind of container that the process is in, such as "Docker", or NULL. */
const char *machine_container(void);

/* Never 0, and the same for as long as the process lives. */
int machine_max_mhz(void);

#endif
