/* sysfs and proc, as a tree in memory. */
#include <dirent.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/kernel/state.h"

enum { PATH_SIZE = 1024 };

#define FORMAT_PATH(path, format)                                                                                      \
    do {                                                                                                               \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        vsnprintf(path, sizeof(path), format, arguments);                                                              \
        va_end(arguments);                                                                                             \
    } while (0)

struct node {
    char *name;
    char *text; /* NULL in a folder */
    struct node *children, *next;
};

static struct node root;

static void *allocated(void *memory)
{
    if (!memory)
        sim_panic("out of memory");
    return memory;
}

/* Gives the link that holds the node, or NULL. New nodes go first, so that folders are not listed in order. */
static struct node **find(const char *path, bool create)
{
    struct node *folder = &root, **link = NULL;

    for (size_t length; *(path += strspn(path, "/")); path += length, folder = *link) {
        length = strcspn(path, "/");
        link = &folder->children;
        while (*link && (strncmp((*link)->name, path, length) != 0 || (*link)->name[length]))
            link = &(*link)->next;
        if (*link)
            continue;
        if (!create)
            return NULL;
        struct node *node = allocated(calloc(1, sizeof *node));
        *node = (struct node){.name = allocated(strndup(path, length)), .next = folder->children};
        link = &folder->children;
        *link = node;
    }
    return link;
}

void sim_write(const char *text, const char *path, ...)
{
    char full[PATH_SIZE];
    size_t size = strlen(text) + 2;

    FORMAT_PATH(full, path);
    struct node *file = *(struct node **)allocated(find(full, true));
    /* A text that fits needs no allocation, which the fault sweep would fail. */
    if (!file->text || strlen(file->text) + 1 < size) {
        free(file->text);
        file->text = allocated(malloc(size));
    }
    snprintf(file->text, size, "%s\n", text);
}

void sim_write_number(long long number, const char *path, ...)
{
    char full[PATH_SIZE], text[32];

    FORMAT_PATH(full, path);
    snprintf(text, sizeof text, "%lld", number);
    sim_write(text, "%s", full);
}

static void unlink_node(struct node **link) // NOLINT(misc-no-recursion)
{
    struct node *node = *link;

    while (node->children)
        unlink_node(&node->children);
    *link = node->next;
    free(node->name);
    free(node->text);
    free(node);
}

void sim_remove(const char *path, ...)
{
    char full[PATH_SIZE];

    FORMAT_PATH(full, path);
    struct node **link = find(full, false);
    if (link)
        unlink_node(link);
}

long long sim_setting(const char *path)
{
    struct node **link = find(path, false);

    return link && (*link)->text ? strtoll((*link)->text, NULL, 10) : 0;
}

static int look_up(enum sim_call call, const char *path, const struct node **node)
{
    int status = sim_enter(call);
    struct node **link = find(path, false);

    if (sim.watched && strstr(path, sim.watched))
        sim.watched_uses++;
    sim_unlock();
    *node = link ? *link : NULL;
    return status;
}

ssize_t kernel_read_file(const char *path, char *text, size_t size)
{
    const struct node *file;
    int status = look_up(SIM_READ_FILE, path, &file);

    text[0] = '\0';
    if (status < 0)
        return status;
    if (!file || !file->text)
        return file ? -EISDIR : -ENOENT;
    snprintf(text, size, "%s", file->text);
    return (ssize_t)strlen(text);
}

static bool names_own_threads(const char *path)
{
    char own[64];

    snprintf(own, sizeof own, "/proc/%d/task", getpid());
    return strcmp(path, own) == 0 || strcmp(path, "/proc/self/task") == 0;
}

/* The test's own threads are the real kernel's. */
static int list_own_threads(bool (*visit)(const char *name, void *context), void *context)
{
    DIR *folder = opendir("/proc/self/task");

    if (!folder)
        return -errno;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (entry->d_name[0] != '.' && !visit(entry->d_name, context))
            break;
    closedir(folder);
    return 0;
}

int kernel_list_folder(const char *path, bool (*visit)(const char *name, void *context), void *context)
{
    const struct node *folder;
    int status = look_up(SIM_LIST_FOLDER, path, &folder);

    if (status < 0)
        return status;
    if (names_own_threads(path))
        return list_own_threads(visit, context);
    if (!folder || folder->text)
        return folder ? -ENOTDIR : -ENOENT;
    for (const struct node *node = folder->children; node && visit(node->name, context);)
        node = node->next;
    return 0;
}
