/* From the findings to a list of problems. A refusal keeps the library's own sentence. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "utils/common/command.h"
#include "utils/papi_doctor/checkup.h"

#define RUN(text) ((struct remedy){.command = (text)})

static void add_problem(struct checkup *checkup, struct remedy remedy, const char *format, ...) PRINTF_LIKE(3, 4);

static void add_problem(struct checkup *checkup, struct remedy remedy, const char *format, ...)
{
    struct problem *problem = &checkup->problems[checkup->problem_count++];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(problem->sentence, sizeof problem->sentence, format, arguments);
    va_end(arguments);
    problem->remedy = remedy;
}

static bool counts(const struct live_count *count)
{
    return !*count->refusal && count->measured > 0;
}

static void diagnose_count(struct checkup *checkup, const struct live_count *count)
{
    const struct surroundings *machine = &checkup->machine;

    /* The library's sentence for this cause sends its reader here. */
    if (count->cause == PAPIX_CAUSE_NO_PMU && machine->platform != PLATFORM_BARE)
        add_problem(checkup, remedy_for_refusal(count, machine), "this virtual machine has no PMU that counts (%s)",
                    platform_setting(machine->platform));
    else if (count->cause == PAPIX_CAUSE_NO_PMU)
        add_problem(checkup, remedy_for_refusal(count, machine), "the kernel has no PMU that counts for this CPU");
    else if (*count->refusal)
        add_problem(checkup, remedy_for_refusal(count, machine), "%s", count->refusal);
    else if (!count_is_right(count))
        add_problem(checkup, RUN("papi_validate  # shows which presets can be trusted"),
                    "%s opens, but counted %lld %s in work that has %lld", count->event, count->measured, count->what,
                    count->expected);
}

/* What holds a counter holds it on every kind of core, so the worst kind speaks for all. */
static void diagnose_counters(struct checkup *checkup)
{
    const struct trials *tried = &checkup->tried;
    const struct kind_counters *worst = tried->kinds;

    for (int i = 1; i < tried->kind_count; i++)
        if (tried->kinds[i].total - tried->kinds[i].free > worst->total - worst->free)
            worst = &tried->kinds[i];
    int held = worst->total - worst->free;
    if (held == 1 && checkup->machine.watchdog)
        add_problem(checkup, RUN("sudo sysctl kernel.nmi_watchdog=0"), "the NMI watchdog holds a counter");
    else if (held > 0)
        add_problem(checkup, RUN(FIND_HOLDERS), "%d of the %d counters are in use", held, worst->total);
    if (worst->real < worst->free)
        add_problem(checkup,
                    (struct remedy){"sudo sysctl kernel.nmi_watchdog=0  # on the host; and stop its own profilers",
                                    "A guest gets only the counters that its host does not use."},
                    "only %d of the %d free counters are real; an event on another would read 0", worst->real,
                    worst->free);
}

/* A switch is prescribed only while the kernel's page says that it is off. */
static void diagnose_reads(struct checkup *checkup)
{
    static const char sentence[] = "each read is a system call, which costs many times more than a read in user space";
    const char *setting = getenv("PAPI_FAST_READ");
    const struct surroundings *machine = &checkup->machine;

    if (checkup->tried.fast_read || !ARCH_USER_READS)
        return;
    if (setting && strcmp(setting, "0") == 0)
        add_problem(checkup, RUN("unset PAPI_FAST_READ"), sentence);
    else if (machine->user_access_off && checkup->tried.kind_count == 1)
        add_problem(checkup, RUN("sudo sysctl kernel.perf_user_access=1"), sentence);
    else if (machine->rdpmc_switch && !checkup->tried.page_allows_reads)
        add_problem(checkup, RUN("echo 1 | sudo tee " PMU_FOLDER "/cpu*/rdpmc"), sentence);
}

static void diagnose_events(struct checkup *checkup)
{
    int withheld = checkup->tried.withheld.count;

    if (withheld > 0)
        add_problem(checkup, remedy_for_withheld(checkup->machine.platform),
                    "the hypervisor withholds the events of %d preset%s", withheld, withheld == 1 ? "" : "s");
    if (checkup->machine.generic_driver)
        add_problem(checkup, RUN("install a newer kernel"),
                    "the kernel is older than this CPU, so only architectural events are sure to count rightly");
}

static void diagnose_settings(struct checkup *checkup)
{
    if (checkup->machine.forced_pmu)
        add_problem(checkup, RUN("unset LIBPFM_FORCE_PMU"),
                    "the PMU is forced by LIBPFM_FORCE_PMU=%s, so events and counts may not be this CPU's",
                    checkup->machine.forced_pmu);
    if (*checkup->tried.file_faults)
        add_problem(checkup, RUN("unset PAPI_USER_EVENTS_FILE PAPI_CSV_EVENT_FILE  # or mend the file"), "%s",
                    checkup->tried.file_faults);
}

void diagnose(struct checkup *checkup)
{
    const struct trials *tried = &checkup->tried;

    checkup->verdict = counts(&tried->software) ? SOFTWARE_COUNTS : NOTHING_COUNTS;
    diagnose_count(checkup, &tried->software);
    if (!*tried->software.refusal) /* else hardware events are refused for the same cause */
        diagnose_count(checkup, &tried->hardware);
    if (counts(&tried->hardware)) {
        checkup->verdict = HARDWARE_COUNTS;
        diagnose_counters(checkup);
        diagnose_events(checkup);
        diagnose_reads(checkup);
    }
    diagnose_settings(checkup);
}
