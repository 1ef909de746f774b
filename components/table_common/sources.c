#include "components/table_common/sources.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/array.h"
#include "os/files.h"
#include "os/kernel.h"

atomic_ullong own_bytes_read, own_read_calls;

const char *table_format(char text[NAME_SIZE], const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, NAME_SIZE, format, arguments);
    va_end(arguments);
    return text;
}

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
    /* A call gives at most a page of these files, and one more finds their end. */
    own_read_calls += 1 + ((size_t)length + 4095) / 4096;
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

/* Room for 8,192 CPUs or 20,000 interfaces. Only the pages that are written cost memory. */
enum { LINES_SIZE = 4 << 20 };

int open_lines(struct table_set *set)
{
    set->handle = malloc(LINES_SIZE);
    return set->handle ? PAPI_OK : fail_no_memory();
}

void close_lines(struct table_set *set)
{
    free(set->handle);
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + strspn(line, "\n ");
}

static int parse_field(const char *text, const struct table_entry *entry, uint64_t *number)
{
    size_t length = strlen(entry->label);

    for (const char *line = text + strspn(text, " "); *line; line = next_line(line)) {
        if (strncmp(line, entry->label, length) != 0 || (line[length] != ':' && line[length] != ' '))
            continue;
        char *end = (char *)line + length + 1;
        for (int field = 0; field <= entry->field; field++) {
            end += strspn(end, " ");
            if (*end < '0' || *end > '9')
                return fail_because(PAPIX_CAUSE_OLD_KERNEL, PAPI_ENOEVNT, "this kernel's %s lacks %s; use a newer one",
                                    entry->path, entry->name);
            *number = strtoull(end, &end, 10);
        }
        return PAPI_OK;
    }
    return fail_because(PAPIX_CAUSE_TARGET_GONE, PAPI_ECLOST,
                        "%s is gone from %s; papi_native_avail lists what is there now", entry->label, entry->path);
}

void parse_lines(struct table_set *set, const char *text)
{
    for (struct cell *cell = set->cells; cell < set->cells + set->count; cell++)
        cell->status = parse_field(text, cell->entry, &cell->raw);
}

int sample_lines(struct table_set *set)
{
    int length = source_text(set->cells->entry->path, set->handle, LINES_SIZE);

    if (length < 0)
        return length;
    parse_lines(set, set->handle);
    return PAPI_OK;
}

int source_lines(struct table *table, const char *path, void (*visit)(struct table *table, const char *line))
{
    char *text = malloc(LINES_SIZE);
    int length = text ? source_text(path, text, LINES_SIZE) : fail_no_memory();

    for (const char *line = length > 0 ? text + strspn(text, " ") : ""; *line; line = next_line(line))
        visit(table, line);
    free(text);
    if (length < 0 && error_cause() == PAPIX_CAUSE_TARGET_GONE)
        return fail_because(PAPIX_CAUSE_NO_DEVICE, PAPI_ENOSUPP,
                            "there is no %s; mount /proc, or use a kernel that is built with it", path);
    return length < 0 ? length : PAPI_OK;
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
