#include <ctype.h>
#include <string.h>

#include "utils/common/banner.h"
#include "utils/papi_doctor/checkup.h"

enum { LABEL_WIDTH = 14 };

static FILE *out;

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
    fprintf(out, "%-*s", LABEL_WIDTH, label);
}

/* The length of the name without the number of its box: "uncore_imc_" of "uncore_imc_7". */
static int stem_length(const char *name)
{
    const char *last = strrchr(name, '_');

    return (int)(last && isdigit((unsigned char)last[1]) ? last + 1 - name : strchr(name, '\0') - name);
}

/* A server has a hundred boxes, so those of one kind are printed as "uncore_imc_*(8)". */
static void print_names(const char *label, const struct name_list *names)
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
            column = fprintf(out, "\n%*s", LABEL_WIDTH, "") - 1;
        else if (first > 0)
            column += fprintf(out, " ");
        column += next - first > 1 ? fprintf(out, "%.*s*(%d)", stem, name, next - first) : fprintf(out, "%s", name);
    }
    fprintf(out, "%s\n", names->count ? "" : "none");
}

static void print_machine(const struct surroundings *machine)
{
    print_label("Tally");
    fprintf(out, "%s\n", TALLY_VERSION);
    print_label("Kernel");
    fprintf(out, "Linux %s on %s\n", machine->kernel, machine->architecture);
    print_label("CPU");
    fprintf(out, "%s (family %d, model %d)\n", machine->cpu.name, machine->cpu.family, machine->cpu.model);
    print_label("Hypervisor");
    fprintf(out, "%s\n", hypervisor_of(machine) ? hypervisor_of(machine) : "none seen");
    print_label("Container");
    fprintf(out, "%s\n", machine->container ? machine->container : "none seen");
    print_names("Kernel PMUs", &machine->pmus);
}

static void print_libpfm4(const struct surroundings *machine, const struct trials *tried)
{
    if (*tried->software.refusal && tried->libpfm4_pmus.count == 0) {
        print_label("libpfm4 PMUs");
        fprintf(out, "%s\n", "not asked, since nothing counts");
        return;
    }
    print_names("libpfm4 PMUs", &tried->libpfm4_pmus);
    if (machine->forced_pmu)
        fprintf(out, "%*sforced by LIBPFM_FORCE_PMU=%s\n", LABEL_WIDTH, "", machine->forced_pmu);
    else if (!libpfm4_model(tried))
        fprintf(out, "%*sit does not know this CPU; use presets, or names like pmu/event/\n", LABEL_WIDTH, "");
}

static void print_permissions(const struct surroundings *machine, const struct trials *tried)
{
    print_label("Permissions");
    if (machine->has_paranoid)
        fprintf(out, "perf_event_paranoid is %lld", machine->paranoid);
    else
        fprintf(out, "there is no perf_event_paranoid");
    fprintf(out, "; the process %s CAP_PERFMON\n", machine->perfmon ? "has" : "lacks");
    if (*tried->software.refusal)
        return;
    print_label("");
    fprintf(out, "kernel mode: %s; whole CPUs: %s\n", tried->kernel_mode ? "yes" : "no (needs 1)",
            tried->whole_cpus ? "yes" : "no (needs 0)");
}

static void print_live_count(const char *label, const struct live_count *count)
{
    print_label(label);
    if (*count->refusal)
        fprintf(out, "%s cannot be counted\n", count->what);
    else if (count->expected == 0)
        fprintf(out, "%lld %s, in work of unknown length\n", count->measured, count->what);
    else
        fprintf(out, "%lld %s, for %lld expected: %s\n", count->measured, count->what, count->expected,
                count_is_right(count) ? "right" : "WRONG");
}

static void print_counters(const struct surroundings *machine, const struct trials *tried)
{
    print_label("Counters");
    for (int i = 0; i == 0 || i < tried->kind_count; i++) {
        const struct kind_counters *kind = &tried->kinds[i];

        fprintf(out, "%s%d free of %d", i ? ", " : "", kind->free, kind->total);
        if (tried->kind_count > 1)
            fprintf(out, " on %s", kind->pmu);
    }
    fprintf(out, "; the NMI watchdog is %s\n", machine->watchdog ? "on" : "off");
}

static void print_trials(const struct surroundings *machine, const struct trials *tried)
{
    print_libpfm4(machine, tried);
    print_permissions(machine, tried);
    print_counters(machine, tried);
    print_label("Presets");
    fprintf(out, "%d available\n", tried->presets);
    if (tried->withheld.count > 0)
        print_names("Withheld", &tried->withheld);
    print_label("Reads");
    fprintf(out, "%s\n", tried->fast_read ? "in user space" : "by system call");
    print_live_count("Live count", &tried->software);
    print_live_count("", &tried->hardware);
}

static const char *cause_name(PAPIX_cause_t cause)
{
    static const char *const names[] = {
        [PAPIX_CAUSE_NO_PERF_EVENTS] = "no perf events",
        [PAPIX_CAUSE_OLD_KERNEL] = "old kernel",
        [PAPIX_CAUSE_NO_PMU] = "no PMU",
        [PAPIX_CAUSE_HYPERVISOR] = "hypervisor",
        [PAPIX_CAUSE_NOT_ON_THIS_CPU] = "not on this CPU",
        [PAPIX_CAUSE_PARANOID] = "permission",
        [PAPIX_CAUSE_SANDBOX] = "sandbox",
        [PAPIX_CAUSE_SECURITY_MODULE] = "permission",
        [PAPIX_CAUSE_FORBIDDEN] = "permission",
        [PAPIX_CAUSE_NO_DEVICE] = "no device",
        [PAPIX_CAUSE_TURNED_OFF] = "turned off",
    };

    return (size_t)cause < sizeof names / sizeof *names && names[cause] ? names[cause] : "other";
}

/* Each reason stays on one line, so that a command in it can be copied. */
static void print_components(const struct trials *tried)
{
    static struct name_list working;
    const struct component_state *end = tried->components + tried->component_count;

    for (const struct component_state *state = tried->components; state < end; state++)
        if (!state->reason)
            names_add(&working, state->name);
    print_names("Components", &working);
    for (const struct component_state *state = tried->components; state < end; state++)
        if (state->reason)
            printf("  %s is off (%s): %s\n", state->name, cause_name(state->cause), state->reason);
}

void print_findings(FILE *stream, const struct checkup *checkup)
{
    out = stream;
    print_machine(&checkup->machine);
    print_trials(&checkup->machine, &checkup->tried);
}

void print_checkup(const struct checkup *checkup)
{
    static const char *const verdicts[] = {"Hardware events count.", "Only software events count.", "Nothing counts."};

    print_findings(stdout, checkup);
    print_components(&checkup->tried);
    for (const struct problem *problem = checkup->problems; problem < checkup->problems + checkup->problem_count;
         problem++) {
        printf("\nProblem: %s.\n    %s\n", problem->sentence, problem->remedy.command);
        if (problem->remedy.conditions)
            print_wrapped("  ", problem->remedy.conditions, LINE_WIDTH - 2, "");
    }
    printf("\n%s\n", verdicts[checkup->verdict]);
}

#ifdef HAVE_JANSSON
static json_t *names_json(const struct name_list *names)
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

static json_t *kinds_json(const struct trials *tried)
{
    json_t *list = json_array();

    for (const struct kind_counters *kind = tried->kinds; kind < tried->kinds + tried->kind_count; kind++)
        json_array_append_new(list, json_pack("{so si si si}", "pmu", json_text(kind->pmu), "total", kind->total,
                                              "free", kind->free, "real", kind->real));
    return list;
}

static json_t *components_json(const struct trials *tried)
{
    json_t *list = json_array();

    for (const struct component_state *state = tried->components; state < tried->components + tried->component_count;
         state++)
        json_array_append_new(list, json_pack("{so sb so so}", "name", json_text(state->name), "works", !state->reason,
                                              "cause", json_text(state->reason ? cause_name(state->cause) : NULL),
                                              "reason", json_text(state->reason)));
    return list;
}

static json_t *problem_json(const struct problem *problem)
{
    return json_pack("{so ss so}", "cause", json_text(problem->sentence), "command", problem->remedy.command,
                     "conditions", json_text(problem->remedy.conditions));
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
             json_pack("{si si sb so}", "total", tried->kinds->total, "free", tried->kinds->free, "nmi_watchdog",
                       machine->watchdog, "kinds", kinds_json(tried)));
    json_put(document, "presets", json_integer(tried->presets));
    json_put(document, "withheld_presets", names_json(&tried->withheld));
    json_put(document, "components", components_json(tried));
    json_put(document, "fast_read", json_boolean(tried->fast_read));
    json_put(document, "live_counts",
             json_pack("[oo]", live_count_json(&tried->software), live_count_json(&tried->hardware)));
    for (int i = 0; i < checkup->problem_count; i++)
        json_array_append_new(problems, problem_json(&checkup->problems[i]));
    json_put(document, "problems", problems);
    json_put(document, "verdict", json_string(verdicts[checkup->verdict]));
    json_print(stdout, document);
}
#endif
