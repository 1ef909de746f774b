#include "utils/profile/load.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "utils/common/command.h"
#include "utils/profile/notes.h"
#include "utils/profile/read.h"
#include "utils/profile/report.h"

static bool ends_with(const char *name, const char *end)
{
    return strlen(name) >= strlen(end) && strcasecmp(name + strlen(name) - strlen(end), end) == 0;
}

static bool is_profile_file(const char *path)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    bool is = stream && profile_begins(stream);

    if (stream)
        fclose(stream);
    return is;
}

static bool load_file(struct profile *profile, const char *path)
{
    FILE *stream = fopen(path, "re");
    size_t line = 0;
    enum outcome outcome = stream ? profile_read(profile, stream, &line) : READ_NO_PROFILE;
    bool has_failed = !stream || ferror(stream);

    if (has_failed)
        profile_note(profile, "Cannot read %s: %s.", path, strerror(errno));
    else if (outcome == READ_NO_PROFILE)
        profile_note(profile, "Skipped %s: it does not begin as papi_record's files do.", path);
    else if (outcome == READ_NEWER)
        profile_note(profile, "Skipped %s: its format is not version " PROFILE_VERSION "; use a newer papi_report.",
                     path);
    else if (outcome == READ_REPEATED)
        profile_note(profile, "Skipped %s: that recording has been read already.", path);
    else if (outcome == READ_UNFINISHED)
        profile_note(profile, "%s has no end: its recording was killed or is still running, or the file was cut.",
                     path);
    else if (outcome == READ_DAMAGED)
        profile_note(profile, "%s is damaged at line %zu; only what comes before that is shown.", path, line);
    else if (outcome == READ_ALTERED)
        profile_note(profile, "%s is damaged: its checksum is wrong, so any figure may be.", path);
    if (stream)
        fclose(stream);
    return !has_failed && outcome <= READ_REPEATED;
}

struct folder {
    int profiles;
    bool has_json, is_sound;
};

/* With no profile it only looks. papi_record's own drafts and the previous papi.prof are passed over. Gives false if
 * path is no folder. */
static bool walk_folder(const char *path, struct profile *profile, struct folder *folder)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, versionsort);

    *folder = (struct folder){.is_sound = true};
    if (count < 0)
        return false;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *file = formatted("%s/%s", path, name);

        if (ends_with(name, ".json")) {
            folder->has_json = true;
        } else if (*name != '.' && !ends_with(name, ".old") && (ends_with(name, ".prof") || is_profile_file(file))) {
            folder->profiles++;
            folder->is_sound &= !profile || load_file(profile, file);
        }
        free(file);
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool is_profile(const char *path)
{
    struct folder folder;

    if (walk_folder(path, NULL, &folder))
        return folder.profiles > 0 && !folder.has_json;
    return ends_with(path, ".prof") || is_profile_file(path);
}

bool profile_load(struct profile *profile, char *const *paths, int count)
{
    bool is_sound = true;

    profile_init(profile);
    for (int i = 0; i < count; i++) {
        struct folder folder;

        if (!walk_folder(paths[i], profile, &folder)) {
            is_sound &= load_file(profile, paths[i]);
            continue;
        }
        if (folder.profiles == 0)
            profile_note(profile, "%s holds no profile.", paths[i]);
        is_sound &= folder.is_sound && folder.profiles > 0;
    }
    if (profile_count(profile, EVENT) == 0) {
        profile_print_notes(profile);
        die("there is no profile to show; papi_record writes one");
    }
    profile_review(profile);
    return is_sound;
}
