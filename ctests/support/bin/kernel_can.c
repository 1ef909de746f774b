/* support/abilities.h for scripts: `kernel_can ABILITY` succeeds, or prints why not and exits with 1. */
#include <stdio.h>
#include <string.h>

#include "support/abilities.h"

int main(int argc, char **argv)
{
    static const char *const names[KERNEL_ABILITIES] = {
        [CAN_COUNT_SOFTWARE] = "count-software",        [CAN_COUNT_KERNEL_MODE] = "count-kernel-mode",
        [CAN_COUNT_WHOLE_CPUS] = "count-whole-cpus",    [CAN_OPEN_HARDWARE] = "open-hardware",
        [CAN_COUNT_HARDWARE] = "count-hardware",        [CAN_TELL_MODES_APART] = "tell-modes-apart",
        [CAN_READ_IN_USER_SPACE] = "read-in-user-space"};

    for (enum kernel_ability ability = 0; argc == 2 && ability < KERNEL_ABILITIES; ability++)
        if (strcmp(argv[1], names[ability]) == 0) {
            const char *reason = why_kernel_cannot(ability);

            if (reason)
                puts(reason);
            return reason != NULL;
        }
    fprintf(stderr, "kernel_can: no such ability\n");
    return 2;
}
