#include "utils/common/banner.h"
#include "utils/common/memory.h"

enum { RULE_WIDTH = 72 };

static bool json;

static const struct flag flags[] = {JSON_FLAG(&json), {0}};

static const struct command command = {
    .name = "papi_mem_info",
    .summary = "Describes the TLBs and the caches.",
    .flags = flags,
};

static void print_number(const char *label, int number, const char *unit)
{
    if (number > 0)
        printf("  %-19s%6d%s\n", label, number, unit);
    else
        printf("  %-19s%6s\n", label, "Unknown");
}

static void print_associativity(int ways)
{
    if (ways == SHRT_MAX)
        printf("  %-19s%6s\n", "Associativity:", "Full");
    else
        print_number("Associativity:", ways, "");
    putchar('\n');
}

static void print_tlbs(void)
{
    const PAPI_mh_tlb_info_t *tlb;

    puts("TLB Information.");
    puts(next_tlb(&(int){-1}) ? "  A level has an entry for each size of page\n  that it can hold.\n"
                              : "  This CPU, or its hypervisor,\n  does not describe its TLBs.\n");
    for (int place = -1; (tlb = next_tlb(&place));) {
        printf("L%d %s TLB:\n", level_at(place), contents_of(tlb->type));
        print_number("Page Size:", tlb->page_size / 1024, " KB");
        print_number("Number of Entries:", tlb->num_entries, "");
        print_associativity(tlb->associativity);
    }
}

static void print_caches(void)
{
    const PAPI_mh_cache_info_t *cache;

    puts("\nCache Information.");
    puts(next_cache(&(int){-1}) ? "" : "  The kernel does not describe the caches.\n");
    for (int place = -1; (cache = next_cache(&place));) {
        printf("L%d %s Cache:\n", level_at(place), contents_of(cache->type));
        print_number("Total size:", cache->size / 1024, " KB");
        print_number("Line size:", cache->line_size, " B");
        print_number("Number of Lines:", cache->num_lines, "");
        print_associativity(cache->associativity);
    }
}

int main(int argc, char **argv)
{
    command_parse(&command, argc, argv);
    library_start();
    if (json) {
        WITH_JSON(json_print(stdout, json_pack("{so so}", "tlbs", tlbs_json(), "caches", caches_json())));
    } else {
        puts("Memory Cache and TLB Hierarchy Information.");
        print_rule('-', RULE_WIDTH);
        print_tlbs();
        print_caches();
    }
    return command_finish(0);
}
