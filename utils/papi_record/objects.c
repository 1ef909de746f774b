#include "utils/papi_record/objects.h"

#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <elfutils/libdwelf.h>

#include "utils/common/command.h"
#include "utils/profile/notes.h"

#define FIRST_LOCATION (1ULL << 62)
#define RANGE_SIZE (1ULL << 40)
#define DELETED " (deleted)"

static struct pool objects;
static Dwfl *space;

static struct object *object_numbered(uint32_t number)
{
    return pool_member(&objects, number);
}

static int hand_over_elf(Dwfl_Module *module, void **user_data, const char *name, Dwarf_Addr base, char **file_name,
                         Elf **elf)
{
    (void)module;
    (void)user_data;
    *file_name = strdup(name);
    *elf = object_at(base)->elf;
    return -1;
}

void objects_prepare(bool ask_servers)
{
    static const Dwfl_Callbacks callbacks = {.find_elf = hand_over_elf, .find_debuginfo = dwfl_standard_find_debuginfo};

    if (!ask_servers)
        unsetenv("DEBUGINFOD_URLS");
    objects = pool_create(sizeof(struct object), 0);
    space = allocated(dwfl_begin(&callbacks));
}

Dwfl *objects_space(void)
{
    return space;
}

/* The kernel gives every process of one word size the same. */
static Elf *own_vdso(void)
{
    const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);

    if (!header)
        return NULL;

    size_t size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;

    return elf_memory(memcpy(allocated(malloc(size)), header, size), size);
}

static bool is_the_one(Elf *elf, const struct stat *status, const struct file_identity *identity)
{
    const void *build_id;

    if (!identity->build_id_size)
        return status->st_ino == identity->inode;
    return dwelf_elf_gnu_build_id(elf, &build_id) == (ssize_t)identity->build_id_size &&
           memcmp(build_id, identity->build_id, identity->build_id_size) == 0;
}

static Elf *open_if_same(const char *path, const struct file_identity *identity)
{
    struct stat status;
    int fd = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

    if (fd < 0)
        return NULL;

    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);

    if (elf_kind(elf) != ELF_K_ELF || !is_the_one(elf, &status, identity) || elf_cntl(elf, ELF_C_FDREAD) != 0) {
        elf_end(elf);
        elf = NULL;
    }
    close(fd);
    return elf;
}

/* The process may be in a container, and its program may have been replaced or deleted since it started. */
static Elf *find_file(const char *path, const struct file_identity *identity, uint32_t pid)
{
    char *inside = formatted("/proc/%" PRIu32 "/root%s", pid, path), *program = formatted("/proc/%" PRIu32 "/exe", pid);
    const char *candidates[] = {path, inside, program};
    Elf *elf = NULL;

    for (size_t i = 0; !elf && i < sizeof candidates / sizeof *candidates; i++)
        elf = open_if_same(candidates[i], identity);
    free(inside);
    free(program);
    return elf;
}

static bool next_loaded_segment(Elf *elf, int *index, GElf_Phdr *segment)
{
    while (gelf_getphdr(elf, (*index)++, segment))
        if (segment->p_type == PT_LOAD)
            return true;
    return false;
}

static void report_module(struct object *object)
{
    GElf_Phdr segment;
    GElf_Ehdr header;
    GElf_Addr bias;
    int index = 0;

    if (!next_loaded_segment(object->elf, &index, &segment) || !gelf_getehdr(object->elf, &header))
        return;
    dwfl_report_begin_add(space);
    Dwfl_Module *module = dwfl_report_module(space, object->path, object->base, object->base + RANGE_SIZE / 2);

    dwfl_report_end(space, NULL, NULL);
    if (module && dwfl_module_getelf(module, &bias)) {
        object->module = module;
        object->bias = bias;
        object->entry = header.e_entry ? bias + header.e_entry : 0;
    }
}

static char *key_of(const char *path, const struct file_identity *identity)
{
    char build_id[2 * MAX_BUILD_ID + 1] = "";

    for (size_t i = 0; i < identity->build_id_size && i < MAX_BUILD_ID; i++)
        sprintf(build_id + 2 * i, "%02x", identity->build_id[i]);
    return formatted("%s %" PRIu64 " %" PRIu64 " %s", build_id, identity->inode, identity->generation, path);
}

uint32_t object_open(const char *path, const struct file_identity *identity, uint32_t pid)
{
    bool is_vdso = strcmp(path, "[vdso]") == 0;

    if (!is_vdso && (path[0] != '/' || path[1] == '/' || strncmp(path, "/dev/zero", strlen("/dev/zero")) == 0 ||
                     strncmp(path, "/anon_hugepage", strlen("/anon_hugepage")) == 0))
        return 0;

    char *key = key_of(path, identity);
    uint32_t number = pool_add(&objects, key);
    struct object *object = object_numbered(number);
    size_t length = strlen(path);

    free(key);
    if (object->path)
        return number;
    if (length > strlen(DELETED) && strcmp(path + length - strlen(DELETED), DELETED) == 0)
        length -= strlen(DELETED);
    object->path = allocated(strndup(path, length));
    object->bias = object->base = FIRST_LOCATION + number * RANGE_SIZE;
    object->elf = is_vdso ? own_vdso() : find_file(object->path, identity, pid);
    if (object->elf)
        report_module(object);
    if (!object->module)
        object->elf = NULL;
    return number;
}

/* Linkers differ in how far a segment's address is from its offset, so each is asked. */
uint64_t object_location(uint32_t number, uint64_t offset)
{
    const struct object *object = object_numbered(number);
    GElf_Phdr segment;

    for (int index = 0; object->elf && next_loaded_segment(object->elf, &index, &segment);) {
        if (offset - segment.p_offset < segment.p_filesz) {
            offset += object->bias - object->base + segment.p_vaddr - segment.p_offset;
            break;
        }
    }
    return object->base + offset % RANGE_SIZE;
}

struct object *object_at(uint64_t location)
{
    uint64_t number = (location - FIRST_LOCATION) / RANGE_SIZE;

    return number >= 1 && number <= objects.count ? object_numbered((uint32_t)number) : NULL;
}

bool location_is_start(uint64_t location)
{
    enum { START_CODE_BYTES = 64 };
    const struct object *object = object_at(location);

    return object && location - object->entry < START_CODE_BYTES;
}
