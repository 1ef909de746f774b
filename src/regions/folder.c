#include "regions/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A symbolic link to "RANKS=RUN", by which a run holds a folder until its first report is there. It cannot stay,
 * because PAPI's reader fails on any file but a report. */
#define CLAIM ".claim"

enum { MAX_ATTEMPTS = 1000, MAX_NAMESAKES = 10000, HEAD_SIZE = 1024 };

struct placement {
    const struct launch *launch;
    const struct report_contents *contents;
    struct report_file *file;
    int parent, folder;
    bool holds_claim;
};

/* Whose a folder is. */
struct owner {
    bool found, tally;
    char run[RUN_SIZE];
    long ranks;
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

/* Calls `visit` for the names that begin so, until it gives true. opendir would allocate. */
static bool find_name(int folder, const char *prefix, bool (*visit)(const char *name, void *context), void *context)
{
    struct listed {
        uint64_t inode, offset;
        unsigned short size;
        unsigned char type;
        char name[];
    };
    _Alignas(struct listed) char listing[512];
    int copy = open_folder(folder, ".");
    bool found = false;

    for (long size; !found && copy >= 0 && (size = syscall(SYS_getdents64, copy, listing, sizeof listing)) > 0;) {
        for (long at = 0; !found && at < size; at += ((const struct listed *)(listing + at))->size) {
            const char *name = ((const struct listed *)(listing + at))->name;

            found = strncmp(name, prefix, strlen(prefix)) == 0 && visit(name, context);
        }
    }
    if (copy >= 0)
        close(copy);
    return found;
}

/* The start of a report, which says whose it is. It holds until the next call. */
static const char *head_of(int folder, const char *name)
{
    static char head[HEAD_SIZE];
    int file = openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    ssize_t size = file >= 0 ? read(file, head, sizeof head - 1) : 0;

    if (file >= 0)
        close(file);
    head[size > 0 ? size : 0] = '\0';
    return head;
}

/* `key` is as the file spells it, up to the value's first character. */
static bool copy_value(char *value, size_t size, const char *head, const char *key)
{
    const char *at = strstr(head, key);

    if (at)
        snprintf(value, size, "%.*s", (int)strspn(at + strlen(key), RUN_CHARACTERS ":"), at + strlen(key));
    return at != NULL;
}

static bool is_own_report(const char *head, const struct launch *launch)
{
    char process[sizeof launch->process];

    return copy_value(process, sizeof process, head, "\"process\":\"") && strcmp(process, launch->process) == 0;
}

static time_t time_of(int folder, const char *name)
{
    struct stat status = {0};

    fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW);
    return status.st_mtime;
}

struct owner_search {
    int folder;
    struct owner *owner;
};

static bool read_owner(const char *name, void *context)
{
    const struct owner_search *search = context;
    const char *head = head_of(search->folder, name);
    struct owner *owner = search->owner;
    char ranks[16] = "";

    *owner = (struct owner){.found = true, .time = time_of(search->folder, name)};
    owner->tally = copy_value(owner->run, sizeof owner->run, head, "\"run\":\"");
    copy_value(ranks, sizeof ranks, head, "\"ranks\":\"");
    owner->ranks = strtol(ranks, NULL, 10);
    return true;
}

static void find_owner(struct placement *place, struct owner *owner)
{
    struct owner_search search = {place->folder, owner};
    char claim[RUN_SIZE + 16];
    ssize_t size;

    *owner = (struct owner){0};
    if (find_name(place->folder, "rank_", read_owner, &search))
        return;
    snprintf(claim, sizeof claim, "%d=%s", place->launch->ranks, place->launch->run);
    place->holds_claim = symlinkat(claim, place->folder, CLAIM) == 0;
    if ((size = readlinkat(place->folder, CLAIM, claim, sizeof claim - 1)) > 0) {
        claim[size] = '\0';
        *owner = (struct owner){.found = true, .ranks = strtol(claim, NULL, 10), .time = time_of(place->folder, CLAIM)};
        owner->tally = copy_value(owner->run, sizeof owner->run, claim, "=");
    }
    find_name(place->folder, "rank_", read_owner, &search); /* an earlier claim may have come and gone meanwhile */
}

static void leave_folder(struct placement *place)
{
    if (place->holds_claim)
        unlinkat(place->folder, CLAIM, 0);
    if (place->folder >= 0)
        close(place->folder);
    place->holds_claim = false;
    place->folder = -1;
}

static bool enter(struct placement *place, const char *name)
{
    leave_folder(place);
    if (name != place->file->folder)
        snprintf(place->file->folder, sizeof place->file->folder, "%s", name);
    return (place->folder = open_folder(place->parent, name)) >= 0;
}

/* Finding its rank's file there tells a rank of a new run, even if the launcher gave both runs one name, or none. */
static bool has_room(const struct placement *place)
{
    return place->launch->is_forked || place->launch->is_copy || !holds(place->folder, place->file->name);
}

static bool is_ours(const struct placement *place, const struct owner *owner)
{
    return !owner->found || (owner->tally && strcmp(owner->run, place->launch->run) == 0 &&
                             owner->ranks == place->launch->ranks && has_room(place));
}

static void name_archive(char name[NAME_MAX + 1], const char *run, int number)
{
    snprintf(name, NAME_MAX + 1, number > 1 ? LATEST_FOLDER "-%s~%d" : LATEST_FOLDER "-%s", run, number);
}

static bool is_still_latest(const struct placement *place)
{
    struct stat held, named;

    return fstat(place->folder, &held) == 0 && fstatat(place->parent, LATEST_FOLDER, &named, 0) == 0 &&
           held.st_ino == named.st_ino;
}

/* The new name depends on the old run alone. So a rank that comes second, and would move the new run's folder by
 * mistake, finds that name taken. Gives false if the folder cannot be moved, or is a link, which the user wants kept.
 */
static bool set_aside(const struct placement *place, struct owner *owner)
{
    char name[NAME_MAX + 1];
    struct tm date = {0};

    if (place->contents->in_handler || readlinkat(place->parent, LATEST_FOLDER, name, 1) > 0)
        return false;
    gmtime_r(&owner->time, &date);
    if (!owner->run[0])
        strftime(owner->run, sizeof owner->run, "%Y%m%d-%H%M%S", &date);
    for (int number = 1; number <= MAX_NAMESAKES; number++) {
        if (!is_still_latest(place))
            return true;
        name_archive(name, owner->run, number);
        if (renameat(place->parent, LATEST_FOLDER, place->parent, name) == 0 || errno == ENOENT)
            return true;
        if (!holds(place->parent, name))
            return false;
    }
    return false;
}

/* The folder that bears the run's name. Another run may have given it that name while some ranks had yet to start. */
static bool enter_archive(struct placement *place, const char *run, bool may_make)
{
    for (int number = 1; run[0] && number <= MAX_NAMESAKES; number++) {
        name_archive(place->file->folder, run, number);
        if (may_make)
            mkdirat(place->parent, place->file->folder, 0777);
        if (!enter(place, place->file->folder) && errno != EACCES)
            return false;
        if (place->folder >= 0 && has_room(place) && faccessat(place->folder, ".", W_OK, AT_EACCESS) == 0)
            return true;
    }
    return false;
}

/* The latest folder is another user's, and stays where it is. */
static int enter_beside_latest(struct placement *place)
{
    char user[32];

    snprintf(user, sizeof user, "user%u", (unsigned)geteuid());
    place->file->is_displaced = enter_archive(place, place->launch->run[0] ? place->launch->run : user, true);
    if (!place->file->is_displaced)
        strcpy(place->file->folder, LATEST_FOLDER);
    return place->file->is_displaced ? 0 : EACCES;
}

/* A folder that cannot be moved, such as a mount point, is shared: papi_report tells the runs apart. */
static int enter_runs_folder(struct placement *place)
{
    for (int attempt = 1; !enter_archive(place, place->launch->run, false); attempt++) {
        struct owner owner;
        int latest;

        strcpy(place->file->folder, LATEST_FOLDER);
        if (mkdirat(place->parent, LATEST_FOLDER, 0777) != 0 && errno != EEXIST)
            return errno;
        if ((latest = open_folder(place->parent, LATEST_FOLDER)) < 0) {
            if (errno == ENOENT && attempt < MAX_ATTEMPTS)
                continue;
            return errno == EACCES ? enter_beside_latest(place) : errno;
        }
        /* If the run's folder was set aside since the last look, claiming this one would split the run in two. */
        if (enter_archive(place, place->launch->run, false)) {
            close(latest);
            break;
        }
        leave_folder(place);
        strcpy(place->file->folder, LATEST_FOLDER);
        place->folder = latest;
        find_owner(place, &owner);
        if (is_ours(place, &owner) || attempt >= MAX_ATTEMPTS || !set_aside(place, &owner))
            return faccessat(latest, ".", W_OK, AT_EACCESS) == 0 || errno != EACCES ? 0 : enter_beside_latest(place);
    }
    return 0;
}

/* PAPI's reader takes the last number for the rank, so it keeps these files apart too. */
static void name_file(struct report_file *file, int rank, long long suffix)
{
    snprintf(file->name, sizeof file->name, suffix ? "rank_%06d_%lld.json" : "rank_%06d.json", rank, suffix);
}

void folder_join_own_run(const char *directory, struct launch *launch)
{
    struct report_file file;
    char path[sizeof LATEST_FOLDER + sizeof file.name];
    int parent = open(directory, O_PATH | O_DIRECTORY | O_CLOEXEC);
    const char *head;

    if (parent < 0)
        return;
    name_file(&file, launch->rank, launch->is_forked ? launch->pid : 0);
    snprintf(path, sizeof path, LATEST_FOLDER "/%s", file.name);
    head = head_of(parent, path);
    close(parent);
    if ((launch->is_copy = is_own_report(head, launch))) {
        copy_value(launch->run, sizeof launch->run, head, "\"run\":\"");
        copy_value(launch->started, sizeof launch->started, head, "\"started\":\"");
    }
}

static int open_with_parents(const char *directory)
{
    static char path[PATH_MAX];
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
    struct report_file *file = place->file;
    int error;

    if (file->is_claimed)
        return renameat(place->folder, temporary, place->folder, file->name) == 0 ? 0 : errno;
    error = rename_unless_taken(place->folder, temporary, file->name);
    for (int i = 0; error == EEXIST && i < MAX_NAMESAKES; i++) {
        name_file(file, place->launch->rank, (long long)place->launch->pid + i);
        error = rename_unless_taken(place->folder, temporary, file->name);
    }
    file->is_claimed = !error;
    return error;
}

static int save_in_folder(const struct placement *place)
{
    char temporary[sizeof place->file->name + 32];
    int file, error, number = 0;

    do {
        snprintf(temporary, sizeof temporary, ".%s-%d-%d.tmp", place->file->name, (int)getpid(), number);
        file = openat(place->folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file < 0 && errno == EEXIST && ++number < MAX_NAMESAKES);
    if (file < 0)
        return errno;
    error = place->contents->write(file, place->contents->context);
    if (close(file) != 0 && !error)
        error = errno;
    if (!error)
        error = publish(place, temporary);
    unlinkat(place->folder, temporary, 0);
    return error;
}

static bool enter_if_it_has_own_file(const char *name, void *context)
{
    struct placement *place = context;

    return enter(place, name) && is_own_report(head_of(place->folder, place->file->name), place->launch);
}

/* In a run with no name, a rank may have joined an older run that lacked its file, and been set aside with that. */
static bool move_to_latest(struct placement *place)
{
    struct report_file file = {.folder = ""};
    struct placement latest = {place->launch, place->contents, &file, place->parent, -1, false};
    struct owner owner = {0};

    if (place->launch->run[0] || place->launch->is_forked || place->launch->is_copy ||
        strcmp(place->file->folder, LATEST_FOLDER) == 0)
        return false;
    name_file(&file, place->launch->rank, 0);
    if (enter(&latest, LATEST_FOLDER) &&
        find_name(latest.folder, "rank_", read_owner, &(struct owner_search){latest.folder, &owner}) &&
        is_ours(&latest, &owner) && save_in_folder(&latest) == 0) {
        unlinkat(place->folder, place->file->name, 0);
        *place->file = file;
    }
    leave_folder(&latest);
    return file.is_claimed;
}

static int replace_or_claim(struct placement *place)
{
    const struct launch *launch = place->launch;
    struct report_file *file = place->file;
    int error;

    file->is_claimed = file->is_claimed && (enter_if_it_has_own_file(file->folder, place) ||
                                            find_name(place->parent, LATEST_FOLDER, enter_if_it_has_own_file, place));
    if (file->is_claimed)
        return move_to_latest(place) ? 0 : save_in_folder(place);
    name_file(file, launch->rank, launch->is_forked || launch->is_copy ? launch->pid : 0);
    error = enter_runs_folder(place);
    return error ? error : save_in_folder(place);
}

int folder_save(const char *directory, const struct launch *launch, struct report_file *file,
                const struct report_contents *contents)
{
    struct placement place = {launch, contents, file, open_with_parents(directory), -1, false};
    int error = errno;

    if (!file->is_claimed) {
        strcpy(file->folder, LATEST_FOLDER);
        name_file(file, launch->rank, launch->is_forked ? launch->pid : 0);
    }
    if (place.parent < 0)
        return error;
    error = replace_or_claim(&place);
    leave_folder(&place);
    close(place.parent);
    return error;
}
