/* Settings from the environment. */
#ifndef OS_SETTINGS_H
#define OS_SETTINGS_H

#include <stdbool.h>

/* Set to anything but "", "0", "no", "off" or "false". */
bool setting_is_on(const char *name);

/* NULL if it is unset or empty. A privileged program takes no path from its caller, and warns that it does not. */
const char *setting_of_path(const char *name);

#endif
