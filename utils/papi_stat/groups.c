#include "utils/papi_stat/groups.h"

#include <string.h>
#include <strings.h>

#include "os/error.h"
#include "utils/common/command.h"

extern const char embedded_groups_txt[];

/* The line of the group after this one, or of the first after NULL. */
static const char *next_group(const char *line)
{
    line = line ? strchr(line, '\n') + 1 : embedded_groups_txt;
    while (*line == '#' || *line == '\n')
        line = strchr(line, '\n') + 1;
    return *line ? line : NULL;
}

const char *group_names(void)
{
    static char names[PAPI_2MAX_STR_LEN];

    names[0] = '\0';
    for (const char *line = NULL; (line = next_group(line));) {
        size_t used = strlen(names);

        snprintf(names + used, sizeof names - used, "%s%.*s", used ? ", " : "", (int)strcspn(line, " "), line);
    }
    return names;
}

static void add_group(struct event_list *list, const char *name, size_t length)
{
    const char *line = next_group(NULL);

    while (line && (strcspn(line, " ") != length || strncasecmp(line, name, length) != 0))
        line = next_group(line);
    if (!line)
        usage_error("there is no group '%.*s'; the groups are %s", (int)length, name, group_names());
    if (event_list_add(list, line + length, strcspn(line, "\n") - length, (struct origin){.group = true}) != PAPI_OK)
        die("%s", error_text());
}

void groups_add(struct event_list *list, const char *names)
{
    do {
        size_t length = strcspn(names, ",");

        add_group(list, names, length);
        names += length;
    } while (*names++);
}
