/* What the kernel lets this process do. The answers come from system calls of our own, never from the library under
 * test, so that a broken library fails its tests and does not skip them. Nothing is remembered between calls. */
#ifndef CTESTS_SUPPORT_ABILITIES_H
#define CTESTS_SUPPORT_ABILITIES_H

enum kernel_ability {
    CAN_COUNT_SOFTWARE,     /* its own page faults and clocks, in user mode */
    CAN_COUNT_KERNEL_MODE,  /* the same in the kernel, where context switches happen */
    CAN_COUNT_WHOLE_CPUS,   /* everything on a CPU */
    CAN_OPEN_HARDWARE,      /* there is a PMU, though under a hypervisor it may count nothing */
    CAN_COUNT_HARDWARE,     /* it counts instructions */
    CAN_TELL_MODES_APART,   /* it leaves the kernel's instructions out when asked to */
    CAN_READ_IN_USER_SPACE, /* its counters can be read without a system call */
    KERNEL_ABILITIES
};

/* NULL if it can, otherwise the reason. */
const char *why_kernel_cannot(enum kernel_ability ability);

#define kernel_can(ability) (!why_kernel_cannot(ability))

#endif
