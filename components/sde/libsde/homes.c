/* A library may be unloaded without unregistering its counters. Reading one would then touch memory that is gone. */
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "counters.h"

struct search {
    uintptr_t address, identity;
    int position; /* among the loaded files: the program is first */
    unsigned long long unloads;
};

static int examine(struct dl_phdr_info *file, size_t size, void *argument)
{
    struct search *search = argument;

    (void)size;
    search->unloads = file->dlpi_subs;
    for (const ElfW(Phdr) *part = file->dlpi_phdr; part < file->dlpi_phdr + file->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && search->address - file->dlpi_addr - part->p_vaddr < part->p_memsz) {
            search->identity = file->dlpi_addr ^ hash_bytes(file->dlpi_name, strlen(file->dlpi_name));
            return 1;
        }
    search->position++;
    return 0;
}

/* 0 if no loaded file holds the address. */
static uintptr_t identity_at(const void *address)
{
#ifdef DLFO_STRUCT_HAS_EH_DBASE /* glibc 2.35 can tell without a lock */
    struct dl_find_object file;

    if (_dl_find_object((void *)address, &file) != 0)
        return 0;
    return (uintptr_t)file.dlfo_map_end * 31 + (uintptr_t)file.dlfo_eh_frame;
#else
    struct search search = {.address = (uintptr_t)address};

    dl_iterate_phdr(examine, &search);
    return search.identity;
#endif
}

struct home home_of(const void *address, const void *caller)
{
    struct search search = {.address = (uintptr_t)address};

    if (!dl_iterate_phdr(examine, &search)) {
        search = (struct search){.address = (uintptr_t)(address = caller)};
        if (!dl_iterate_phdr(examine, &search))
            return (struct home){0};
    }
    return search.position == 0 ? (struct home){0} : (struct home){address, identity_at(address), search.unloads};
}

bool home_stands(const struct home *home)
{
    return !home->address || identity_at(home->address) == home->identity;
}
