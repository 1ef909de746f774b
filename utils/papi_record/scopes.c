/* libdw's searches by address need a table that clang leaves out, and walk a whole unit each time. So the ranges of
 * the units, and of the functions in each unit that a sample reaches, are sorted once here. */
#include "utils/papi_record/scopes.h"

#include <dwarf.h>
#include <string.h>

#include "os/array.h"
#include "utils/common/command.h"
#include "utils/papi_record/spans.h"

enum { MAX_NESTING = 512 };

struct unit {
    Dwarf_Die die;
    Dwarf_Die contents; /* the same, unless they are in a .dwo file */
    bool is_indexed;
    struct spans spans; /* a span's rank is how deeply its function is inlined */
    Dwarf_Die *functions;
    int function_count;
};

struct unit_table {
    Dwarf_Addr bias;
    struct spans spans;
    struct unit *units;
    int count;
};

/* The linker gives code that it has dropped the address 0. */
static bool add_ranges(struct spans *spans, Dwarf_Die *die, int rank, int index)
{
    Dwarf_Addr base, start, end;
    int before = spans->count;

    for (ptrdiff_t next = 0; (next = dwarf_ranges(die, next, &base, &start, &end)) > 0;)
        if (start > 1 && start < end)
            spans_add(spans, (struct address_span){start, end, rank, index});
    return spans->count > before;
}

/* libdw inflates every compressed section at once, which is most of what a short recording costs. Those on variables
 * and macros are of no use here, so our private copy of the file's headers is made to say that they are empty. */
static void hide_unused_sections(Dwfl_Module *module)
{
    GElf_Sym symbol;
    GElf_Addr address;
    GElf_Shdr header;
    Elf *elf;
    size_t names;

    if (!dwfl_module_getsym_info(module, 1, &symbol, &address, NULL, &elf, NULL) || elf_getshdrstrndx(elf, &names) != 0)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
        const char *name = header.sh_flags & SHF_COMPRESSED ? elf_strptr(elf, names, header.sh_name) : NULL;

        header.sh_type = SHT_NOBITS;
        if (name && (strstr(name, ".debug_loc") || strstr(name, ".debug_mac")))
            gelf_update_shdr(section, &header);
    }
}

static struct unit_table *load_units(Dwfl_Module *module)
{
    hide_unused_sections(module);

    struct unit_table *table = allocated(calloc(1, sizeof *table));
    Dwarf *dwarf = dwfl_module_getdwarf(module, &table->bias);
    struct unit unit = {0};
    uint8_t type;

    for (Dwarf_CU *next = NULL;
         dwarf && dwarf_get_units(dwarf, next, &next, NULL, &type, &unit.die, &unit.contents) == 0;) {
        if ((type != DW_UT_compile && type != DW_UT_skeleton) || !add_ranges(&table->spans, &unit.die, 0, table->count))
            continue;
        if (type != DW_UT_skeleton || !unit.contents.addr)
            unit.contents = unit.die;
        table->units = allocated(array_with_room(table->units, table->count, sizeof unit));
        table->units[table->count++] = unit;
    }
    spans_sort(&table->spans);
    return table;
}

static void index_functions(struct unit *unit, Dwarf_Die *parent, int rank, int nesting)
{
    Dwarf_Die die;

    if (nesting == MAX_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die), own_rank = tag == DW_TAG_subprogram ? 0 : rank + (tag == DW_TAG_inlined_subroutine);

        if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
            add_ranges(&unit->spans, &die, own_rank, unit->function_count)) {
            unit->functions = allocated(array_with_room(unit->functions, unit->function_count, sizeof die));
            unit->functions[unit->function_count++] = die;
        }
        if (tag != DW_TAG_enumeration_type && tag != DW_TAG_call_site && tag != DW_TAG_subroutine_type)
            index_functions(unit, &die, own_rank, nesting + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

/* Inlined code lies within its function, so the search backwards ends at a function. */
static int find_functions(struct unit *unit, uint64_t address, Dwarf_Die **by_rank)
{
    int count = 0;

    if (!unit->is_indexed) {
        index_functions(unit, &unit->contents, 0, 0);
        spans_sort(&unit->spans);
        unit->is_indexed = true;
    }
    for (int i = spans_search(&unit->spans, address); i >= 0; i--) {
        const struct address_span *span = &unit->spans.list[i];

        if (address < span->end && span->rank < MAX_SCOPES && !by_rank[span->rank]) {
            by_rank[span->rank] = &unit->functions[span->index];
            count = count > span->rank ? count : span->rank + 1;
        }
        if (span->rank == 0)
            break;
    }
    return count;
}

static const char *text_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;

    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

/* In libdw 0.188, dwarf_decl_file fails an assertion on a .dwo file. unit is NULL for the attribute's own. */
static const char *file_of(Dwarf_Die *die, unsigned name, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Die own;
    Dwarf_Word index;
    Dwarf_Files *files;

    if (dwarf_formudata(dwarf_attr_integrate(die, name, &attribute), &index) != 0)
        return NULL;
    if (!unit)
        unit = dwarf_cu_die(attribute.cu, &own, NULL, NULL, NULL, NULL, NULL, NULL);
    return dwarf_getsrcfiles(unit, &files, NULL) == 0 ? dwarf_filesrc(files, (size_t)index, NULL, NULL) : NULL;
}

static struct scope caller_of(Dwarf_Die *inlined, Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    Dwarf_Word line;

    if (dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0)
        return (struct scope){0};
    return (struct scope){.file = file_of(inlined, DW_AT_call_file, unit), .line = (int)line};
}

static bool is_fortran(int language)
{
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 || language == DW_LANG_Fortran95 ||
           language == DW_LANG_Fortran03 || language == DW_LANG_Fortran08;
}

static void describe(struct unit *unit, uint64_t address, struct scopes *scopes)
{
    Dwarf_Die *by_rank[MAX_SCOPES] = {NULL};
    Dwarf_Line *line = dwarf_getsrc_die(&unit->die, address);
    struct scope *scope = scopes->list;

    scopes->folder = text_of(&unit->die, DW_AT_comp_dir);
    scopes->is_fortran = is_fortran(dwarf_srclang(&unit->contents));
    if (line && dwarf_lineno(line, &scope->line) == 0)
        scope->file = dwarf_linesrc(line, NULL, NULL);
    for (int rank = find_functions(unit, address, by_rank); rank-- > 0;) {
        Dwarf_Die *die = by_rank[rank];

        if (!die)
            continue;
        scope->name = text_of(die, DW_AT_name);
        scope->linkage_name = text_of(die, DW_AT_linkage_name);
        scope->declared_in = file_of(die, DW_AT_decl_file, NULL);
        if (rank > 0) {
            scope = &scopes->list[scopes->count++];
            *scope = caller_of(die, &unit->die);
        }
    }
}

void scopes_at(struct object *object, uint64_t location, struct scopes *scopes)
{
    if (!object->units)
        object->units = load_units(object->module);

    const struct unit_table *table = object->units;
    uint64_t address = location - table->bias;
    int found = spans_search(&table->spans, address);

    scopes->list[0] = (struct scope){0};
    scopes->count = 1;
    scopes->folder = NULL;
    scopes->is_fortran = false;
    if (found >= 0 && address < table->spans.list[found].end)
        describe(&table->units[table->spans.list[found].index], address, scopes);
}
