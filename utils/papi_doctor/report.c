#include <ctype.h>
#include <string.h>

#include "utils/common/banner.h"
#include "utils/papi_doctor/checkup.h"

enum { LABEL_WIDTH = 14 };

static const char *hypervisor_of(const struct surroundings *machine)
{
    static const char *const names[] = {[HYPERVISOR_KVM] = "KVM",
                                        [HYPERVISOR_VMWARE] = "VMware",
                                        [HYPERVISOR_HYPER_V] = "Hyper-V",
                                        [HYPERVISOR_XEN] = "Xen"};

    if (machine->hypervisor == HYPERVISOR_OTHER)
        return *machine->hypervisor_name ? machine->hypervisor_name : "unknown";
    return names[machine->hypervisor];
}

static void print_label(const char *label)
{
    printf("%-*s", LABEL_WIDTH, label);
}

/* The length of the name without the number of its box: "uncore_imc_" of "uncore_imc_7". */
static int stem_length(const char *name)
{
    const char *last = strrchr(name, '_');

    return (int)(last && isdigit((unsigned char)last[1]) ? last + 1 - name : strchr(name, '\0') - name);
}

/* A server has a hundred boxes, so those of one kind are printed as "uncore_imc_*(8)". */
static void print_names(const char *label, const struct names *names)
{
    int column = LABEL_WIDTH;

    print_label(label);
    for (int first = 0, next = 1; first < names->count; first = next++) {
        const char *name = names->name[first];
        int stem = stem_length(name);

        while (name[stem] && next < names->count && stem_length(names->name[next]) == stem &&
               strncmp(name, names->name[next], (size_t)stem) == 0)
            next++;
        if (first > 0 && column + (int)strlen(name) + (int)strlen(" (99)") > LINE_WIDTH)
            column = printf("\n%*s", LABEL_WIDTH, "") - 1;
        else if (first > 0)
            column += printf(" ");
        column += next - first > 1 ? printf("%.*s*(%d)", stem, name, next - first) : printf("%s", name);
    }
    puts(names->count ? "" : "none");
}

static void print_machine(const struct surroundings *machine)
{
    print_label("Tally");
    puts(TALLY_VERSION);
    print_label("Kernel");
    printf("Linux %s on %s\n", machine->kernel, machine->architecture);
    print_label("CPU");
    printf("%s (family %d, model %d)\n", machine->cpu.name, machine->cpu.family, machine->cpu.model);
    print_label("Hypervisor");
    puts(hypervisor_of(machine) ? hypervisor_of(machine) : "none seen");
    print_label("Container");
    puts(machine->container ? machine->container : "none seen");
    print_names("Kernel PMUs", &machine->pmus);
}

static bool knows_a_model(const struct names *pmus)
{
    return pmus->count > names_have(pmus, "perf") + names_have(pmus, "perf_raw") + names_have(pmus, "ix86arch");
}

static void print_libpfm4(const struct surroundings *machine, const struct trials *tried)
{
    if (*tried->software.refusal && tried->libpfm4_pmus.count == 0) {
        print_label("libpfm4 PMUs");
        puts("not asked, since nothing counts");
        return;
    }
    print_names("libpfm4 PMUs", &tried->libpfm4_pmus);
    if (machine->forced_pmu)
        printf("%*sforced by LIBPFM_FORCE_PMU=%s\n", LABEL_WIDTH, "", machine->forced_pmu);
    else if (!knows_a_model(&tried->libpfm4_pmus))
        printf("%*sit does not know this CPU; use presets, or names like pmu/event/\n", LABEL_WIDTH, "");
}

static void print_permissions(const struct surroundings *machine, const struct trials *tried)
{
    print_label("Permissions");
    if (machine->has_paranoid)
        printf("perf_event_paranoid is %lld", machine->paranoid);
    else
        printf("there is no perf_event_paranoid");
    printf("; the process %s CAP_PERFMON\n", machine->perfmon ? "has" : "lacks");
    if (*tried->software.refusal)
        return;
    print_label("");
    printf("kernel mode: %s; whole CPUs: %s\n", tried->kernel_mode ? "yes" : "no (needs 1)",
           tried->whole_cpus ? "yes" : "no (needs 0)");
}

static void print_live_count(const char *label, const struct live_count *count)
{
    print_label(label);
    if (*count->refusal)
        printf("%s cannot be counted\n", count->what);
    else if (count->expected == 0)
        printf("%lld %s, in work of unknown length\n", count->measured, count->what);
    else
        printf("%lld %s, for %lld expected: %s\n", count->measured, count->what, count->expected,
               count_is_right(count) ? "right" : "WRONG");
}

static void print_trials(const struct surroundings *machine, const struct trials *tried)
{
    print_libpfm4(machine, tried);
    print_permissions(machine, tried);
    print_label("Counters");
    printf("%d free of %d; the NMI watchdog is %s\n", tried->free_counters, tried->counters,
           machine->watchdog ? "on" : "off");
    print_label("Presets");
    printf("%d available\n", tried->presets);
    print_label("Reads");
    puts(tried->fast_read ? "in user space" : "by system call");
    print_live_count("Live count", &tried->software);
    print_live_count("", &tried->hardware);
}

void print_checkup(const struct checkup *checkup)
{
    static const char *const verdicts[] = {"Hardware events count.", "Only software events count.", "Nothing counts."};

    print_machine(&checkup->machine);
    print_trials(&checkup->machine, &checkup->tried);
    for (int i = 0; i < checkup->problem_count; i++)
        printf("\nProblem: %s.\n    %s\n", checkup->problems[i].cause, checkup->problems[i].command);
    printf("\n%s\n", verdicts[checkup->verdict]);
}

#ifdef HAVE_JANSSON
static json_t *names_json(const struct names *names)
{
    json_t *list = json_array();

    for (int i = 0; i < names->count; i++)
        json_array_append_new(list, json_text(names->name[i]));
    return list;
}

static json_t *live_count_json(const struct live_count *count)
{
    return json_pack("{ss so so sb so}", "event", count->event, "expected",
                     count->expected ? json_integer(count->expected) : json_null(), "measured",
                     *count->refusal ? json_null() : json_integer(count->measured), "right", count_is_right(count),
                     "refusal", json_text(*count->refusal ? count->refusal : NULL));
}

static json_t *machine_json(const struct surroundings *machine)
{
    return json_pack("{ss so so s{so so si si si} so so so so}", "tally_version", TALLY_VERSION, "kernel",
                     json_text(machine->kernel), "architecture", json_text(machine->architecture), "cpu", "name",
                     json_text(machine->cpu.name), "vendor", json_text(machine->cpu.vendor), "family",
                     machine->cpu.family, "model", machine->cpu.model, "stepping", machine->cpu.stepping, "hypervisor",
                     json_text(hypervisor_of(machine)), "container", json_text(machine->container), "kernel_pmus",
                     names_json(&machine->pmus), "forced_pmu", json_text(machine->forced_pmu));
}

void print_checkup_json(const struct checkup *checkup)
{
    static const char *const verdicts[] = {"hardware", "software", "nothing"};
    const struct surroundings *machine = &checkup->machine;
    const struct trials *tried = &checkup->tried;
    json_t *document = machine_json(machine), *problems = json_array();

    json_put(document, "libpfm4_pmus", names_json(&tried->libpfm4_pmus));
    json_put(document, "permissions",
             json_pack("{so sb sb sb}", "perf_event_paranoid",
                       machine->has_paranoid ? json_integer(machine->paranoid) : json_null(), "cap_perfmon",
                       machine->perfmon, "kernel_mode", tried->kernel_mode, "whole_cpus", tried->whole_cpus));
    json_put(document, "counters",
             json_pack("{si si sb}", "total", tried->counters, "free", tried->free_counters, "nmi_watchdog",
                       machine->watchdog));
    json_put(document, "presets", json_integer(tried->presets));
    json_put(document, "fast_read", json_boolean(tried->fast_read));
    json_put(document, "live_counts",
             json_pack("[oo]", live_count_json(&tried->software), live_count_json(&tried->hardware)));
    for (int i = 0; i < checkup->problem_count; i++)
        json_array_append_new(problems, json_pack("{so ss}", "cause", json_text(checkup->problems[i].cause), "command",
                                                  checkup->problems[i].command));
    json_put(document, "problems", problems);
    json_put(document, "verdict", json_string(verdicts[checkup->verdict]));
    json_print(stdout, document);
}
#endif
