/* Which files and runs a folder holds. Each list is a JSON array of paths, in the order of the numbers in them. */
#ifndef PAPI_REPORT_FOLDERS_H
#define PAPI_REPORT_FOLDERS_H

#include "utils/papi_report/support.h"

struct folder {
    json_t *files;    /* those of the run that naming the folder means: its papi_hl_output's, or else its own */
    json_t *numbered; /* run_1, run_2 and so on */
    json_t *others;   /* the other runs in it: folders with reports, such as those that a later run moved aside */
    int error;        /* errno, if it cannot be listed */
};

bool is_folder(const char *path);
void folder_list(struct folder *folder, const char *path);
void folder_free(struct folder *folder);

/* Paths need not be UTF-8, so they are added with this. */
void add_path(json_t *paths, const char *path);

#endif
