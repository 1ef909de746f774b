#include "os/settings.h"

#include <stdlib.h>
#include <string.h>

#include "os/ascii.h"
#include "os/error.h"

bool setting_is_on(const char *name)
{
    const char *value = getenv(name);

    return value && *value && strcmp(value, "0") != 0 && !ascii_equal(value, "no") && !ascii_equal(value, "off") &&
           !ascii_equal(value, "false");
}

const char *setting_of_path(const char *name)
{
    const char *value = getenv(name);
    atomic_bool warned = false;

    if (!value || !*value)
        return NULL;
    if (secure_getenv(name))
        return value;
    warn_once(&warned, "%s is ignored, because this program is set-uid or has capabilities; run a copy without them",
              name);
    return NULL;
}
