#include "utils/common/banner.h"
#include "utils/common/events.h"

#define INDENT "                                "

static bool detail, json;

static const struct flag flags[] = {
    {'d', "detail", NULL, "add each component's version and abilities", .given = &detail},
    JSON_FLAG(&json),
    {0},
};

static const struct command command = {
    .name = "papi_component_avail",
    .summary = "Lists the components, and says why any of them is off.",
    .flags = flags,
};

static int pmu_count(const PAPI_component_info_t *info)
{
    int count = 0;

    while (count < PAPI_PMU_MAX && info->pmu_names[count])
        count++;
    return count;
}

static void print_built_in(const PAPI_component_info_t *info)
{
    printf("Name:   %-23s %s\n", info->name, info->description);
    if (info->disabled)
        printf("   \\-> Disabled: %s\n", info->disabled_reason);
    else if (info->partially_disabled)
        printf("   \\-> Partially disabled: %s\n", info->partially_disabled_reason);
    if (detail)
        printf(INDENT "Version:\t\t\t%s\n" INDENT "Number of native events:\t%d\n" INDENT
                      "Number of preset events:\t%d\n\n",
               info->version, info->num_native_events, info->num_preset_events);
}

static void print_active(const PAPI_component_info_t *info)
{
    int pmus = pmu_count(info);

    printf("Name:   %-23s %s\n", info->name, info->description);
    printf(INDENT "Native: %d, Preset: %d, Counters: %d\n", info->num_native_events, info->num_preset_events,
           info->num_cntrs);
    for (int i = 0; i < pmus; i++)
        printf("%s%s%s", i == 0 ? INDENT "PMUs supported: " : "", info->pmu_names[i], i + 1 < pmus ? ", " : "\n");
    putchar('\n');
    if (detail)
        printf(INDENT "Version:\t\t\t%s\n" INDENT "Fast counter read:\t\t%d\n\n", info->version,
               info->fast_counter_read);
}

static void print_text(void)
{
    print_banner("Available components and hardware information.");
    puts("Compiled-in components:");
    for (int component = 0; component < PAPI_num_components(); component++)
        print_built_in(describe_component(component));
    puts("\nActive components:");
    for (int component = 0; component < PAPI_num_components(); component++)
        if (!describe_component(component)->disabled)
            print_active(describe_component(component));
    putchar('\n');
    print_rule('-', LINE_WIDTH);
}

#ifdef HAVE_JANSSON
static json_t *component_json(const PAPI_component_info_t *info)
{
    const char *reason = info->partially_disabled ? info->partially_disabled_reason : NULL;
    json_t *pmus = json_array();

    for (int i = 0; i < pmu_count(info); i++)
        json_array_append_new(pmus, json_text(info->pmu_names[i]));
    return json_pack("{ss ss ss sb so si si si sb so}", "name", info->name, "description", info->description, "version",
                     info->version, "active", !info->disabled, "reason",
                     json_text(info->disabled ? info->disabled_reason : reason), "native_events",
                     info->num_native_events, "preset_events", info->num_preset_events, "counters", info->num_cntrs,
                     "fast_read", (int)info->fast_counter_read, "pmus", pmus);
}

static void print_json(void)
{
    json_t *document = banner_json(), *components = json_array();

    for (int component = 0; component < PAPI_num_components(); component++)
        json_array_append_new(components, component_json(describe_component(component)));
    json_put(document, "components", components);
    json_print(stdout, document);
}
#endif

int main(int argc, char **argv)
{
    command_parse(&command, argc, argv);
    library_start();
    if (json)
        WITH_JSON(print_json());
    else
        print_text();
    return command_finish(0);
}
