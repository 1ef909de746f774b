#include "os/program.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/error.h"
#include "os/fields.h"
#include "os/files.h"

/* The lines about memory follow the user's groups; this leaves room for thousands. */
enum { STATUS_SIZE = 65536 };

static void find_segments(const struct dl_phdr_info *object, PAPI_address_map_t *map)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        char *start = (char *)(object->dlpi_addr + segment->p_vaddr);

        if (segment->p_type != PT_LOAD)
            continue;
        if (segment->p_flags & PF_X) {
            map->text_start = map->text_start ? map->text_start : start;
            map->text_end = start + segment->p_memsz;
        }
        if (segment->p_flags & PF_W) {
            map->data_start = map->data_start ? map->data_start : start;
            map->data_end = map->bss_start = start + segment->p_filesz;
            map->bss_end = start + segment->p_memsz;
        }
    }
}

static int visit_executable(struct dl_phdr_info *object, size_t size, void *map)
{
    (void)size;
    find_segments(object, map);
    return 1;
}

void program_executable(PAPI_exe_info_t *info)
{
    memset(info, 0, sizeof *info);
    if (readlink("/proc/self/exe", info->fullname, sizeof info->fullname - 1) < 0)
        snprintf(info->fullname, sizeof info->fullname, "%s", program_invocation_name);
    const char *slash = strrchr(info->fullname, '/');
    const char *name = slash ? slash + 1 : info->fullname;
    memcpy(info->address_info.name, name, strlen(name));
    dl_iterate_phdr(visit_executable, &info->address_info);
}

struct library_walk {
    PAPI_shlib_info_t found;
    bool past_executable;
};

static int visit_library(struct dl_phdr_info *object, size_t size, void *context)
{
    struct library_walk *walk = context;
    char path[PATH_MAX];

    (void)size;
    if (!walk->past_executable) {
        walk->past_executable = true;
        return PAPI_OK;
    }
    /* The vDSO is no file and has no folder. A library whose file is gone keeps the name that it was loaded by. */
    bool is_file = realpath(object->dlpi_name, path) != NULL;
    if (!is_file && !strchr(object->dlpi_name, '/'))
        return PAPI_OK;
    PAPI_address_map_t *maps = realloc(walk->found.map, (size_t)(walk->found.count + 1) * sizeof *maps);
    if (!maps)
        return fail_no_memory();
    walk->found.map = maps;
    PAPI_address_map_t *map = memset(&maps[walk->found.count++], 0, sizeof *map);
    snprintf(map->name, sizeof map->name, "%.*s", (int)sizeof map->name - 1, is_file ? path : object->dlpi_name);
    find_segments(object, map);
    return PAPI_OK;
}

int program_libraries(PAPI_shlib_info_t *libraries)
{
    struct library_walk walk = {0};
    int status = dl_iterate_phdr(visit_library, &walk);

    if (status == PAPI_OK)
        *libraries = walk.found;
    else
        free(walk.found.map);
    return status;
}

/* The third number of statm, in pages. */
static long long shared_pages(void)
{
    char text[128], *next = text;
    long long pages = 0;

    file_text(text, sizeof text, "/proc/self/statm");
    for (int i = 0; i < 3; i++)
        pages = strtoll(next, &next, 10);
    return pages;
}

static int read_sizes(char *status, PAPI_dmem_info_t *info)
{
    if (!file_text(status, STATUS_SIZE, "/proc/self/status") || field_number(status, "VmSize", -1) < 0)
        return fail(PAPI_ESYS, "cannot read the memory sizes in /proc/self/status; check that /proc is mounted");
    *info = (PAPI_dmem_info_t){.peak = field_number(status, "VmPeak", 0),
                               .size = field_number(status, "VmSize", 0),
                               .resident = field_number(status, "VmRSS", 0),
                               .high_water_mark = field_number(status, "VmHWM", 0),
                               .shared = shared_pages() * (getpagesize() / 1024),
                               .text = field_number(status, "VmExe", 0),
                               .library = field_number(status, "VmLib", 0),
                               .heap = field_number(status, "VmData", 0),
                               .locked = field_number(status, "VmLck", 0),
                               .stack = field_number(status, "VmStk", 0),
                               .pagesize = getpagesize(),
                               .pte = field_number(status, "VmPTE", 0)};
    return PAPI_OK;
}

int program_memory(PAPI_dmem_info_t *info)
{
    char *status = malloc(STATUS_SIZE);
    unsigned mark = files_mark();
    int result = status ? files_confirm(mark, read_sizes(status, info)) : fail_no_memory();

    free(status);
    return result;
}
