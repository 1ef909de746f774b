#include "utils/profile/report.h"

#include <stdlib.h>

#include "utils/common/json.h"
#include "utils/profile/load.h"
#include "utils/profile/show.h"

static void check_options(const struct profile_options *options, int count)
{
    if (options->lines + options->regions + (options->callers != NULL) + options->folded > 1)
        usage_error("choose one of --lines, --regions, --callers and --folded");
    if (options->folded && (options->json || options->csv || options->html))
        usage_error("--folded is a format of its own");
    if (options->diff && (options->folded || options->callers))
        usage_error("--diff compares functions, --lines or --regions");
    if (options->diff && count != 2)
        usage_error("--diff needs two profiles, each a file or a folder");
    if (options->source && !options->html)
        usage_error("--source needs --html");
}

int profile_report(const struct profile_options *options, char *const *paths, int count)
{
    static char default_path[] = PROFILE_DEFAULT_PATH;
    struct profile profiles[2];
    bool is_sound;

    check_options(options, count);
    json_prepare(NULL);
    if (count == 0)
        is_sound = profile_load(profiles, (char *[]){default_path}, 1);
    else
        is_sound = profile_load(profiles, paths, options->diff ? 1 : count);
    if (options->diff)
        is_sound &= profile_load(&profiles[1], paths + 1, 1);
    is_sound &= profile_show(stdout, options, profiles);
    for (int side = 0; side <= options->diff; side++)
        profile_free(&profiles[side]);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
