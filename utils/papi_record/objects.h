/* The programs and libraries that have been mapped.
 *
 * Each is opened once, however many processes map it and wherever, and gets a range of its own in one made-up address
 * space, far above any real address. libdw sees only that space. A `location` is an address in it, so it names a byte
 * of code for good: what has been worked out about it holds for every process. */
#ifndef UTILS_PAPI_RECORD_OBJECTS_H
#define UTILS_PAPI_RECORD_OBJECTS_H

#include <elfutils/libdwfl.h>

#include "utils/papi_record/records.h"

struct object {
    char *key;
    char *path;
    uint64_t base; /* of its range */
    Elf *elf;      /* NULL, like the module, if the file could not be opened */
    Dwfl_Module *module;
    uint64_t bias; /* a location less this is the address in the file's own tables */
    uint64_t entry;

    /* Built when they are first needed. */
    struct symbol_table *symbols;
    struct unit_table *units;
};

/* Without `ask_servers`, no debuginfod server is asked. Call it once the command's process has its environment. */
void objects_prepare(bool ask_servers);
Dwfl *objects_space(void);

/* The object's number, or 0 for memory that is no file. The process lends its view of the file system. */
uint32_t object_open(const char *path, const struct file_identity *identity, uint32_t pid);

/* The location of an offset in the object's file. */
uint64_t object_location(uint32_t number, uint64_t offset);

/* Whether the location is in the code with which the kernel starts a program or the dynamic loader. */
bool location_is_start(uint64_t location);

/* NULL for a real address. It holds until the next object_open. */
struct object *object_at(uint64_t location);

#endif
