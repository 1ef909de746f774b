#include "components/table_common/sources.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/array.h"
#include "os/files.h"
#include "os/kernel.h"

atomic_ullong own_bytes_read, own_read_calls;

int source_failed(const char *path, long error)
{
    switch (-error) {
    case EACCES:
    case EPERM:
        return fail(PAPI_EPERM, "this user may not read %s; as root, run: chmod a+r %s", path, path);
    case ENOENT:
    case ENODEV:
    case ENXIO:
    case ESRCH:
        return fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_ECLOST,
                            "%s is gone; papi_native_avail lists what is there now", path);
    case EMFILE:
    case ENFILE:
        return fail_because(PAPIX_CAUSE_NO_DESCRIPTORS, PAPI_ECOUNT,
                            "no descriptor is left to read %s; raise the limit that ulimit -n shows", path);
    default:
        return fail(PAPI_ECMP, "the driver behind %s gives no value (%s); dmesg may say why", path,
                    strerror((int)-error));
    }
}

int source_text(const char *path, char *text, size_t size)
{
    long length = files_note(kernel_read_file(path, text, size));

    if (length < 0)
        return source_failed(path, length);
    /* One call gives the text, and one more finds its end. */
    own_read_calls += length > 0 && (size_t)length + 1 < size ? 2 : 1;
    own_bytes_read += (size_t)length;
    return (int)length;
}

int source_number(const char *path, uint64_t *number)
{
    char text[64], *end;
    int length = source_text(path, text, sizeof text);

    if (length < 0)
        return length;
    *number = strtoull(text, &end, 10);
    return end > text ? PAPI_OK : fail(PAPI_ECMP, "%s holds no number; its driver does not support it here", path);
}

int sample_files(struct table_set *set)
{
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++)
        cell->status = source_number(cell->entry->path, &cell->raw);
    return PAPI_OK;
}

struct listing {
    const char *prefix;
    char **names;
    int count;
    int status;
};

static bool collect(const char *name, void *context)
{
    struct listing *listing = context;

    if (strncmp(name, listing->prefix, strlen(listing->prefix)) != 0)
        return true;
    char **larger = array_with_room(listing->names, listing->count, sizeof(char *));
    listing->names = larger ? larger : listing->names;
    if (larger && (larger[listing->count] = strdup(name)))
        listing->count++;
    else
        listing->status = PAPI_ENOMEM;
    return listing->status == PAPI_OK;
}

static int by_version(const void *one, const void *other)
{
    return strverscmp(*(const char *const *)one, *(const char *const *)other);
}

void source_list(struct table *table, const char *folder, const char *prefix,
                 void (*visit)(struct table *table, const char *path, const char *name))
{
    struct listing listing = {.prefix = prefix, .status = table->status};

    files_note(kernel_list_folder(folder, collect, &listing));
    table->status = listing.status;
    if (listing.count)
        qsort(listing.names, (size_t)listing.count, sizeof(char *), by_version);
    for (int i = 0; i < listing.count; i++) {
        visit(table, TEXT("%s/%s", folder, listing.names[i]), listing.names[i]);
        free(listing.names[i]);
    }
    free(listing.names);
}

/* Vendors' libraries start threads and bring others along, such as GLib, that cannot be unloaded. */
void *library_open(const char *const *names)
{
    void *library = NULL;

    while (*names && !library)
        library = dlopen(*names++, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    return library;
}

/* ISO C has no conversion from dlsym's result to a function pointer. */
bool library_find(void *library, void *function, const char *name)
{
    void *address = name ? dlsym(library, name) : NULL;

    memcpy(function, &address, sizeof address);
    return address;
}
