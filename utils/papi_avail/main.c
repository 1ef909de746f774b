#include <string.h>

#include "papi_ext.h"
#include "utils/common/banner.h"
#include "utils/common/events.h"
#include "utils/papi_avail/groups.h"
#include "utils/papi_avail/other_cpu.h"

static bool available_only, detail, groups, json;
static bool categories[PAPI_PRESET_ENUM_FP + 1];
static const char *chosen, *other_cpu, *metrics_file;

#define CATEGORY(name, category, help)                                                                                 \
    {                                                                                                                  \
        0, name, NULL, "keep " help, .given = &categories[PAPI_PRESET_ENUM_##category]                                 \
    }

static const struct flag flags[] = {
    {'a', "avail", NULL, "list only the events that can be counted", .given = &available_only},
    {'c', "check", NULL, "the same as -a, since every event is tried", .given = &available_only},
    {'d', "detail", NULL, "show each event's definition", .given = &detail},
    {'e', NULL, "EVENT", "describe one event, and say why if it cannot be counted", .text = &chosen},
    {0, "cpu", "NAME", "list another CPU's definitions, such as those of skx", .text = &other_cpu},
    {0, "groups", NULL, "list the groups of metrics, and why any does not work here", .given = &groups},
    {0, "metrics", "FILE", "the same, with the groups of that metric file", .text = &metrics_file},
    JSON_FLAG(&json),
    CATEGORY("br", BR, "branch presets"),
    CATEGORY("cache", CACH, "cache presets"),
    CATEGORY("cnd", CND, "presets of conditional instructions"),
    CATEGORY("fp", FP, "floating-point presets"),
    CATEGORY("idl", IDL, "presets of stalled or idle cycles"),
    CATEGORY("ins", INS, "instruction presets"),
    CATEGORY("l1", L1, "level 1 cache presets"),
    CATEGORY("l2", L2, "level 2 cache presets"),
    CATEGORY("l3", L3, "level 3 cache presets"),
    CATEGORY("mem", MEM, "memory presets"),
    CATEGORY("msc", MSC, "miscellaneous presets"),
    CATEGORY("tlb", TLB, "TLB presets"),
    {0},
};

static const struct command command = {
    .name = "papi_avail",
    .summary = "Lists the presets and the user-defined events, and whether each can be counted here.",
    .details = "A preset is kept if it is in any of the chosen categories.",
    .flags = flags,
};

static void describe(int code, PAPI_event_info_t *info)
{
    (other_cpu ? other_cpu_describe : describe_event)(code, info);
}

/* Why the event cannot be counted, or NULL. */
static const char *obstacle(const PAPI_event_info_t *info)
{
    if (other_cpu)
        return info->count ? NULL : "the table does not define it for that CPU";

    int status = PAPI_query_event((int)info->event_code);

    return status == PAPI_OK ? NULL : library_reason(status);
}

static bool in_chosen_category(const PAPI_event_info_t *info)
{
    unsigned wanted = 0;

    for (int category = PAPI_PRESET_ENUM_MSC; category <= PAPI_PRESET_ENUM_FP; category++)
        wanted |= (unsigned)categories[category] << category;
    return wanted == 0 || (info->event_type & wanted);
}

/* Steps to the next event that the flags keep. */
static bool next_listed(int *code, PAPI_event_info_t *info)
{
    while ((other_cpu ? other_cpu_next : next_defined)(code)) {
        describe(*code, info);
        if (in_chosen_category(info) && (info->count || !available_only))
            return true;
    }
    return false;
}

static void print_section(const char *title)
{
    print_rule('=', LINE_WIDTH);
    printf("  %s\n", title);
    print_rule('=', LINE_WIDTH);
    if (detail)
        puts("Symbol       Event Code Count   |Short Description|\n |Long Description|\n |Developer's Notes|\n"
             " |Derived|\n |PostFix|\n Native Code[n]: <hex> |name|");
    else
        print_preset_heading(!available_only);
}

static void print_term(const PAPI_event_info_t *info, int term)
{
    printf(" Native Code[%d]: %#x |%s|\n", term, info->code[term], info->name[term]);
}

static void print_detailed_row(const PAPI_event_info_t *info)
{
    printf("%s\t%#x\t%u\t|%s|\n |%s|\n |%s|\n |%s|\n |%s|\n", info->symbol, info->event_code, info->count,
           info->short_descr, info->long_descr, info->note, info->derived, info->postfix);
    for (int term = 0; term < term_count(info); term++)
        print_term(info, term);
}

static const char *verb(int count)
{
    return count == 1 ? "is" : "are";
}

static void notice_withheld_presets(void)
{
    char names[PAPI_MAX_PRESET_EVENTS * sizeof " PAPI_VEC_INS"] = "", name[PAPI_MAX_STR_LEN];

    for (int code = 0; next_defined(&code) && IS_PRESET(code);)
        if (PAPI_query_event(code) != PAPI_OK && PAPIX_last_cause() == PAPIX_CAUSE_HYPERVISOR &&
            PAPI_event_code_to_name(code, name) == PAPI_OK)
            snprintf(names + strlen(names), sizeof names - strlen(names), " %s", name);
    if (*names)
        notice("the hypervisor withholds%s; see papi_doctor", names);
}

static void print_list(void)
{
    int listed = 0, available = 0, derived = 0;
    bool among_presets = true;
    PAPI_event_info_t info;

    print_section("PAPI Preset Events");
    for (int code = 0; next_listed(&code, &info); listed++) {
        if (among_presets && IS_USER_DEFINED(code)) {
            among_presets = false;
            putchar('\n');
            print_section("User Defined Events");
        }
        if (detail)
            print_detailed_row(&info);
        else
            print_preset_row(&info, !available_only);
        available += info.count > 0;
        derived += is_derived(&info);
    }
    if (available_only)
        printf("Of %d available events, %d %s derived.\n\n", available, derived, verb(derived));
    else
        printf("Of %d possible events, %d %s available, of which %d %s derived.\n\n", listed, available,
               verb(available), derived, verb(derived));
    if (!other_cpu) {
        notice_hardware_obstacle();
        notice_withheld_presets();
    }
}

static void print_definition(const PAPI_event_info_t *info)
{
    PAPI_event_info_t native;

    printf("Number of Native Events:      %u\n"
           "Short Description:           |%s|\n"
           "Long Description:            |%s|\n"
           "Developer's Notes:           |%s|\n"
           "Derived Type:                |%s|\n"
           "Postfix Processing String:   |%s|\n",
           info->count, info->short_descr, info->long_descr, info->note, info->derived, info->postfix);
    for (int term = 0; term < term_count(info); term++) {
        print_term(info, term);
        if (other_cpu)
            continue;
        describe_event((int)info->code[term], &native);
        printf(" Number of Register Values: %u\n Native Event Description: |%s|\n\n", native.count, native.long_descr);
    }
}

static void print_native(const PAPI_event_info_t *info)
{
    PAPI_event_info_t mask;

    printf("Number of Register Values:    %u\nDescription:                 |%s|\n", info->count, info->long_descr);
    for (int code = (int)info->event_code, count = 0; next_mask(&code); count++) {
        describe_event(code, &mask);
        printf("%s Mask Info:                  |%s|%s|\n", count == 0 ? "\nUnit Masks:\n" : "", mask_name(info, &mask),
               mask_description(&mask));
    }
}

static void print_one(const PAPI_event_info_t *info)
{
    printf("Event name:                   %s\nEvent Code:                   %#x\n", info->symbol, info->event_code);
    if (IS_NATIVE((int)info->event_code))
        print_native(info);
    else
        print_definition(info);
    if (IS_PRESET((int)info->event_code) && info->count == 0)
        printf("\nPRESET event %s is NOT available on this architecture!\n\n", info->symbol);
}

static void print_text(const PAPI_event_info_t *one)
{
    if (other_cpu)
        printf("The presets that the built-in table defines for %s.\n"
               "They were not opened, so \"available\" only means defined.\n\n",
               other_cpu);
    else
        print_banner("Available PAPI preset and user defined events plus hardware information.");
    if (one)
        print_one(one);
    else
        print_list();
}

#ifdef HAVE_JANSSON
static json_t *event_json(const PAPI_event_info_t *info)
{
    json_t *terms = json_array(), *reason = json_text(obstacle(info));

    for (int term = 0; term < term_count(info); term++)
        json_array_append_new(terms, json_text(info->name[term]));
    json_t *event =
        json_pack("{so sI sb so so so so ss ss so}", "name", json_text(info->symbol), "code",
                  (json_int_t)info->event_code, "available", json_is_null(reason), "reason", reason,
                  "short_description", json_text(info->short_descr), "description", json_text(info->long_descr), "note",
                  json_text(info->note), "derived", info->derived, "postfix", info->postfix, "terms", terms);
    return with_event_type(event, info);
}

static void print_json(const PAPI_event_info_t *one)
{
    json_t *document =
        other_cpu ? json_pack("{ss so}", "tally_version", TALLY_VERSION, "cpu", json_text(other_cpu)) : banner_json();
    json_t *events = json_array();
    PAPI_event_info_t info;

    if (one)
        json_array_append_new(events, event_json(one));
    for (int code = 0; !one && next_listed(&code, &info);)
        json_array_append_new(events, event_json(&info));
    json_put(document, "opened", json_boolean(!other_cpu));
    json_put(document, "events", events);
    json_print(stdout, document);
}
#endif

int main(int argc, char **argv)
{
    PAPI_event_info_t one = {0};

    command_parse(&command, argc, argv);
    if ((groups || metrics_file) && (other_cpu || chosen))
        usage_error("--groups lists all of this machine's groups; leave out -e and --cpu");
    if (other_cpu)
        other_cpu_select(other_cpu);
    else
        library_start();
    if (groups || metrics_file) {
        list_groups(metrics_file, json);
        return command_finish(0);
    }
    if (chosen)
        describe((other_cpu ? other_cpu_named : event_named)(chosen), &one);
    if (json)
        WITH_JSON(print_json(chosen ? &one : NULL));
    else
        print_text(chosen ? &one : NULL);
    if (chosen && obstacle(&one))
        die("cannot count %s: %s", chosen, obstacle(&one));
    return command_finish(0);
}
