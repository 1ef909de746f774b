#include "regions/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LATEST "papi_hl_output"

/* A symbolic link to "=RUN", by which a run holds a folder until its first report is there. It cannot stay, because
 * PAPI's reader fails on any file but a report. */
#define CLAIM ".claim"

enum { MAX_ATTEMPTS = 1000, MAX_NAMESAKES = 10000, HEAD_SIZE = 2048 };

struct placement {
    const struct launch *launch;
    int parent, folder;
    bool claimed;
    struct saved_report *names;
};

/* Whose a folder is. */
struct owner {
    bool found, tally;
    char run[RUN_SIZE];
    time_t time;
};

static int open_folder(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool holds(int folder, const char *name)
{
    struct stat status;

    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

static void note_owner(struct owner *owner, int folder, const char *name, const char *run)
{
    struct stat status = {0};

    fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW);
    *owner = (struct owner){.found = true, .tally = run != NULL, .time = status.st_mtime};
    if (run)
        snprintf(owner->run, sizeof owner->run, "%.*s", (int)strspn(run, RUN_CHARACTERS), run);
}

static void read_owner(struct owner *owner, int folder, const char *name)
{
    static const char key[] = "\"run\":\"";
    char head[HEAD_SIZE] = "";
    int file = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    const char *run = file >= 0 && read(file, head, sizeof head - 1) > 0 ? strstr(head, key) : NULL;

    if (file >= 0)
        close(file);
    note_owner(owner, folder, name, run ? run + strlen(key) : NULL);
}

static void find_report(struct owner *owner, int folder)
{
    int copy = open_folder(folder, ".");
    DIR *listing = copy >= 0 ? fdopendir(copy) : NULL;
    const struct dirent *item;

    if (!listing) {
        if (copy >= 0)
            close(copy);
        return;
    }
    while ((item = readdir(listing)) && strncmp(item->d_name, "rank_", 5) != 0)
        continue;
    if (item)
        read_owner(owner, folder, item->d_name);
    closedir(listing);
}

static struct owner owner_of(struct placement *place, bool may_claim)
{
    struct owner owner = {0};
    char claim[RUN_SIZE + 1] = "", own[RUN_SIZE + 1];

    find_report(&owner, place->folder);
    if (owner.found)
        return owner;
    snprintf(own, sizeof own, "=%s", place->launch->run);
    place->claimed = may_claim && symlinkat(own, place->folder, CLAIM) == 0;
    if (readlinkat(place->folder, CLAIM, claim, sizeof claim - 1) > 0)
        note_owner(&owner, place->folder, CLAIM, claim + 1);
    find_report(&owner, place->folder); /* an earlier claim may have come and gone since the first look */
    return owner;
}

static void leave_folder(struct placement *place)
{
    if (place->claimed)
        unlinkat(place->folder, CLAIM, 0);
    if (place->folder >= 0)
        close(place->folder);
    place->claimed = false;
    place->folder = -1;
}

/* Finding its own file there tells a rank of a new run, even if the launcher gave both runs one name, or none. */
static bool is_ours(struct placement *place, const struct owner *owner)
{
    return !owner->found ||
           (owner->tally && strcmp(owner->run, place->launch->run) == 0 && !holds(place->folder, place->names->file));
}

static void name_archive(char name[NAME_MAX + 1], const char *run, int number)
{
    snprintf(name, NAME_MAX + 1, number > 1 ? LATEST "-%s~%d" : LATEST "-%s", run, number);
}

static bool is_still_latest(const struct placement *place)
{
    struct stat held, named;

    return fstat(place->folder, &held) == 0 && fstatat(place->parent, LATEST, &named, 0) == 0 &&
           held.st_ino == named.st_ino;
}

/* The new name depends on the old run alone. So a rank that comes second, and would move the new run's folder by
 * mistake, finds that name taken. Gives false if the folder cannot be moved. */
static bool set_aside(const struct placement *place, struct owner *owner)
{
    char name[NAME_MAX + 1];
    struct tm date = {0};

    gmtime_r(&owner->time, &date);
    if (!owner->run[0])
        strftime(owner->run, sizeof owner->run, "%Y%m%d-%H%M%S", &date);
    for (int number = 1; number <= MAX_NAMESAKES; number++) {
        if (!is_still_latest(place))
            return true;
        name_archive(name, owner->run, number);
        if (renameat(place->parent, LATEST, place->parent, name) == 0 || errno == ENOENT)
            return true;
        if (!holds(place->parent, name))
            return false;
    }
    return false;
}

/* Another run may have set this one's folder aside while some of its ranks were still at work. */
static bool enter_own_archive(struct placement *place)
{
    for (int number = 1; place->launch->run[0] && number <= MAX_NAMESAKES; number++) {
        name_archive(place->names->folder, place->launch->run, number);
        if ((place->folder = open_folder(place->parent, place->names->folder)) < 0)
            return false;
        if (!holds(place->folder, place->names->file))
            return true;
        leave_folder(place);
    }
    return false;
}

/* A folder that cannot be moved, such as a mount point, is shared: papi_report tells the runs apart. */
static int enter_folder(struct placement *place)
{
    for (int attempt = 1; !enter_own_archive(place); attempt++) {
        struct owner owner;
        int latest;

        strcpy(place->names->folder, LATEST);
        if (mkdirat(place->parent, LATEST, 0777) != 0 && errno != EEXIST)
            return errno;
        if ((latest = open_folder(place->parent, LATEST)) < 0) {
            if (errno != ENOENT || attempt >= MAX_ATTEMPTS)
                return errno;
            continue;
        }
        /* If the run's folder was set aside since the last look, claiming this one would split the run in two. */
        if (enter_own_archive(place)) {
            close(latest);
            break;
        }
        strcpy(place->names->folder, LATEST);
        place->folder = latest;
        owner = owner_of(place, true);
        if (is_ours(place, &owner) || attempt >= MAX_ATTEMPTS || !set_aside(place, &owner))
            break;
        leave_folder(place);
    }
    return 0;
}

/* PAPI's reader takes the last number for the rank, so it keeps these files apart too. */
static void name_file(struct saved_report *names, int rank, long long suffix)
{
    snprintf(names->file, sizeof names->file, suffix ? "rank_%06d_%lld.json" : "rank_%06d.json", rank, suffix);
}

void folder_set_aside_old(const char *directory, const struct launch *launch, bool forked)
{
    struct saved_report names;
    struct placement place = {launch, open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC), -1, false, &names};

    if (place.parent < 0)
        return;
    name_file(&names, launch->rank, forked ? getpid() : 0);
    if (!enter_own_archive(&place) && (place.folder = open_folder(place.parent, LATEST)) >= 0) {
        struct owner owner = owner_of(&place, false);

        if (!is_ours(&place, &owner))
            set_aside(&place, &owner);
    }
    leave_folder(&place);
    close(place.parent);
}

static int open_with_parents(const char *directory)
{
    char path[PATH_MAX];
    int folder = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC), cause = 0;

    if (folder >= 0 || errno != ENOENT)
        return folder;
    snprintf(path, sizeof path, "%s/", directory);
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST && !cause)
            cause = errno;
    }
    folder = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 && cause)
        errno = cause;
    return folder;
}

/* Gives 0 or an errno. Where there are no hard links, only a look can tell that the name is free. */
static int rename_unless_taken(int folder, const char *from, const char *to)
{
    if (linkat(folder, from, folder, to, 0) == 0)
        return 0;
    if (errno == EEXIST || holds(folder, to))
        return EEXIST;
    return renameat(folder, from, folder, to) == 0 ? 0 : errno;
}

static int publish(const struct placement *place, const char *temporary)
{
    int error = rename_unless_taken(place->folder, temporary, place->names->file);

    for (int i = 0; error == EEXIST && i < MAX_NAMESAKES; i++) {
        name_file(place->names, place->launch->rank, (long long)getpid() + i);
        error = rename_unless_taken(place->folder, temporary, place->names->file);
    }
    return error;
}

static int fill(int file, report_writer *write_report, const void *context)
{
    FILE *stream = fdopen(file, "w");
    int error = errno;

    if (!stream) {
        close(file);
        return error;
    }
    errno = EIO;
    write_report(stream, context);
    error = fflush(stream) != 0 || ferror(stream) ? errno : 0;
    return fclose(stream) != 0 && !error ? errno : error;
}

static int save_in_folder(const struct placement *place, report_writer *write_report, const void *context)
{
    char temporary[NAME_MAX + 1];
    int file, error, number = 0;

    do {
        snprintf(temporary, sizeof temporary, ".%s-%d-%d.tmp", place->names->file, (int)getpid(), number);
        file = openat(place->folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST && ++number < MAX_NAMESAKES);
    if (file < 0)
        return errno;
    error = fill(file, write_report, context);
    if (!error)
        error = publish(place, temporary);
    unlinkat(place->folder, temporary, 0);
    return error;
}

int folder_save(const char *directory, const struct launch *launch, bool forked, report_writer *write_report,
                const void *context, struct saved_report *saved)
{
    struct placement place = {launch, open_with_parents(directory), -1, false, saved};
    int error = errno;

    strcpy(saved->folder, LATEST);
    name_file(saved, launch->rank, forked ? getpid() : 0);
    if (place.parent < 0)
        return error;
    error = enter_folder(&place);
    if (!error)
        error = save_in_folder(&place, write_report, context);
    leave_folder(&place);
    close(place.parent);
    return error;
}
