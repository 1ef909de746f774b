#include "utils/papi_report/folders.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define OUTPUT_FOLDER "papi_hl_output"

bool is_folder(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void add_path(json_t *paths, const char *path)
{
    json_array_append_new(paths, json_string_nocheck(path));
}

static char *path_in(const char *folder, const char *name)
{
    return text_format("%s%s%s", folder, folder[0] && folder[strlen(folder) - 1] == '/' ? "" : "/", name);
}

static int is_visible(const struct dirent *item)
{
    return item->d_name[0] != '.';
}

static bool is_report_name(const char *name)
{
    const char *extension = strrchr(name, '.');

    return extension && strcasecmp(extension, ".json") == 0;
}

static bool is_numbered_run(const char *name)
{
    return strncmp(name, "run_", 4) == 0 && name[4] && !name[4 + strspn(name + 4, "0123456789")];
}

/* Adds the folder's reports and, unless `folders` is NULL, its folders. Gives errno. */
static int list_items(const char *path, json_t *reports, json_t *folders)
{
    struct dirent **items = NULL;
    int count = scandir(path, &items, is_visible, versionsort), error = count < 0 ? errno : 0;

    for (int i = 0; i < count; i++) {
        char *inner = path_in(path, items[i]->d_name);

        if (is_report_name(items[i]->d_name))
            add_path(reports, inner);
        else if (folders && is_folder(inner))
            add_path(folders, inner);
        free(inner);
        free(items[i]);
    }
    free(items);
    return error;
}

/* Any folder may have JSON files, so only those named as ranks' make it a run. */
static bool holds_a_run(const char *path)
{
    char *inner = path_in(path, OUTPUT_FOLDER);
    bool found = is_folder(inner);
    json_t *files = json_array();

    list_items(path, files, NULL);
    for (size_t i = 0; i < json_array_size(files); i++)
        found |= strncmp(strrchr(line_at(files, i), '/'), "/rank_", 6) == 0;
    json_decref(files);
    free(inner);
    return found;
}

void folder_list(struct folder *folder, const char *path)
{
    char *output = path_in(path, OUTPUT_FOLDER);
    json_t *folders = json_array();

    *folder = (struct folder){json_array(), json_array(), json_array(), 0};
    folder->error = list_items(path, folder->files, folders);
    if (is_folder(output)) {
        json_array_clear(folder->files);
        folder->error = list_items(output, folder->files, NULL);
    }
    for (size_t i = 0; i < json_array_size(folders); i++) {
        const char *inner = line_at(folders, i), *name = strrchr(inner, '/') + 1;

        if (is_numbered_run(name))
            add_path(folder->numbered, inner);
        else if (strcmp(name, OUTPUT_FOLDER) != 0 &&
                 (json_array_size(folder->files) == 0 || strncmp(name, OUTPUT_FOLDER, strlen(OUTPUT_FOLDER)) == 0) &&
                 holds_a_run(inner))
            add_path(folder->others, inner);
    }
    json_decref(folders);
    free(output);
}

void folder_free(struct folder *folder)
{
    json_decref(folder->files);
    json_decref(folder->numbered);
    json_decref(folder->others);
}
