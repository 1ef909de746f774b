#include "utils/papi_record/symbols.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"
#include "utils/papi_record/spans.h"
#include "utils/profile/notes.h"

struct symbol_table {
    struct spans spans;
};

/* Of several names for one function, the one that programs call has the fewest underscores, and is not local. */
static int rank_of(const char *name, const GElf_Sym *symbol)
{
    return (GELF_ST_BIND(symbol->st_info) != STB_LOCAL) - 2 * (int)strspn(name, "_");
}

/* libdw's own search looks at every symbol each time, and falls back on a neighbour. */
static struct symbol_table *load_symbols(Dwfl_Module *module)
{
    struct symbol_table *table = allocated(calloc(1, sizeof *table));

    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        GElf_Word section;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, &section, NULL, NULL);

        if (name && *name && symbol.st_size && section != SHN_UNDEF &&
            (GELF_ST_TYPE(symbol.st_info) == STT_FUNC || GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC ||
             GELF_ST_TYPE(symbol.st_info) == STT_NOTYPE))
            spans_add(&table->spans, (struct address_span){start, start + symbol.st_size, rank_of(name, &symbol), i});
    }
    spans_sort(&table->spans);
    return table;
}

const char *symbol_at(struct object *object, uint64_t location)
{
    GElf_Sym symbol;
    GElf_Addr start;

    if (!object->symbols)
        object->symbols = load_symbols(object->module);

    const struct spans *spans = &object->symbols->spans;
    int found = spans_search(spans, location);

    if (found < 0 || location >= spans->list[found].end)
        return NULL;
    return dwfl_module_getsym_info(object->module, spans->list[found].index, &symbol, &start, NULL, NULL, NULL);
}

static void drop_suffixes(char *name)
{
    static const char *const marks[] = {".constprop.", ".isra.",      ".part.", ".cold",
                                        ".lto_priv.",  ".localalias", ".llvm.", ".__uniq."};

    name[strcspn(name, "@")] = '\0';
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        char *mark = strstr(name, marks[i]);

        if (mark && mark != name)
            *mark = '\0';
    }
}

/* Wherever a C++ program runs, its library is there to be asked. */
static char *cpp_name(const char *name)
{
    static char *(*demangle)(const char *name, char *buffer, size_t *size, int *status);
    static bool has_looked;
    int status;

    if (strncmp(name, "_Z", 2) != 0)
        return NULL;
    if (!has_looked) {
        void *library = dlopen("libstdc++.so.6", RTLD_LAZY);

        *(void **)&demangle = library ? dlsym(library, "__cxa_demangle") : NULL;
        has_looked = true;
    }
    return demangle ? demangle(name, NULL, NULL, &status) : NULL;
}

/* As gfortran, flang and Intel's compilers spell a module's procedure. The last looks much like a name in C. */
static char *fortran_name(const char *name)
{
    static const struct {
        const char *before, *between, *after;
    } spellings[] = {{"__", "_MOD_", ""}, {"_QM", "P", ""}, {"", "_mp_", "_"}};

    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        size_t before = strlen(spellings[i].before), after = strlen(spellings[i].after);
        const char *between =
            strncmp(name, spellings[i].before, before) ? NULL : strstr(name + before, spellings[i].between);
        const char *procedure = between ? between + strlen(spellings[i].between) : "";
        size_t length = strlen(procedure);

        if (between && between > name + before && length > after &&
            strcmp(procedure + length - after, spellings[i].after) == 0)
            return formatted("%.*s::%.*s", (int)(between - name - (ptrdiff_t)before), name + before,
                             (int)(length - after), procedure);
    }
    return strncmp(name, "_QP", 3) == 0 ? formatted("%s", name + 3) : NULL;
}

char *readable_name(const char *symbol)
{
    char *name = formatted("%s", symbol), *decoded;

    drop_suffixes(name);
    if (!(decoded = cpp_name(name)) && !(decoded = fortran_name(name)))
        return name;
    free(name);
    return decoded;
}
