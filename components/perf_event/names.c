#include "components/perf_event/names.h"

#include <string.h>

#include "components/perf_common/refusal.h"
#include "components/perf_common/tracepoints.h"
#include "components/perf_common/walk.h"
#include "components/perf_event/cores.h"
#include "libpfm4/adapter.h"
#include "os/ascii.h"
#include "os/nearest.h"

enum { REMEMBERED = 32, LONGEST_REMEMBERED = 128 };

/* A name is encoded again at each change of a set, and for each thread's set. */
static struct {
    char text[LONGEST_REMEMBERED];
    struct meaning meaning;
} remembered[REMEMBERED];
static unsigned remembered_count;

static unsigned all_kinds(void)
{
    return (1U << cores_count()) - 1;
}

bool covers_all_kinds(const struct meaning *meaning)
{
    return meaning->encoding.family != FAMILY_CORE || meaning->kinds == all_kinds();
}

/* libpfm4 describes the first CPU, unless it has found the PMU of another kind. */
static unsigned kinds_of_table_event(uint32_t type)
{
    unsigned kinds = 0;

    for (int i = 1; i < cores_count(); i++)
        if (core_at(i)->pmu->type == type)
            return 1U << i;
    for (int i = 0; i < cores_count(); i++)
        if (i == 0 || (cores_are_arm() && core_at(i)->model.model == core_at(0)->model.model))
            kinds |= 1U << i;
    return kinds;
}

static enum family family_of_type(uint32_t type)
{
    if (type == PERF_TYPE_SOFTWARE || type == PERF_TYPE_TRACEPOINT || type == PERF_TYPE_BREAKPOINT)
        return FAMILY_SOFTWARE;
    return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW ? FAMILY_CORE
                                                                                             : FAMILY_OTHER;
}

static int from_tables(struct meaning *meaning, enum table_role role)
{
    int status = table_encode(meaning->name.body, &meaning->encoding.attr);

    if (status != PAPI_OK)
        return status;
    meaning->from_tables = true;
    meaning->encoding.family = role == TABLE_KERNEL ? family_of_type(meaning->encoding.attr.type) : FAMILY_CORE;
    meaning->kinds = role == TABLE_CORE ? kinds_of_table_event(meaning->encoding.attr.type) : all_kinds();
    return PAPI_OK;
}

static int from_terms(struct meaning *meaning, int index)
{
    struct pmu *pmu = pmu_at(index);
    const char *terms = meaning->name.body;
    int kind = core_of_pmu(pmu), status = terms_encode(pmu, terms, &meaning->encoding.attr, &meaning->unit);

    if (status != PAPI_OK)
        return status;
    meaning->named_by = pmu;
    meaning->encoding.family = kind >= 0 ? FAMILY_CORE : family_of_type(pmu->type);
    meaning->encoding.attr.exclude_guest = kind >= 0;
    meaning->kinds = kind >= 0 ? 1U << kind : all_kinds();
    meaning->cursor = walk_position(index, pmu->listed ? pmu_event_index(pmu, terms, strcspn(terms, ",")) : -1);
    return PAPI_OK;
}

static int refuse_pmu(const char *text, const char *name)
{
    struct nearest nearest;

    if ((strncmp(name, "cpu", 3) == 0 || strncmp(name, "armv", 4) == 0) && explain_missing_pmu(text) != PAPI_OK)
        return PAPI_ENOEVNT;
    nearest_begin(&nearest, name, strlen(name));
    for (int i = 0; i < pmus_count(); i++)
        nearest_offer(&nearest, pmu_name_at(i), pmu_name_at(i));
    error_set_because(PAPIX_CAUSE_UNKNOWN_NAME, "%s: the kernel has no PMU '%s'", text, name);
    if (!nearest_suggest(&nearest))
        error_append("; " PMU_FOLDER " lists those that it has");
    return PAPI_ENOEVNT;
}

static int refuse_system_wide(const char *text)
{
    return fail_because(PAPIX_CAUSE_TURNED_OFF, PAPI_ENOEVNT,
                        "%s is system-wide, and needs the perf_event_uncore component", text);
}

static int from_kernel_form(const char *text, struct meaning *meaning)
{
    int index = pmu_index(meaning->name.pmu);
    const struct pmu *pmu = index >= 0 ? pmu_at(index) : NULL;
    enum table_role role;

    if (!pmu)
        return refuse_pmu(text, meaning->name.pmu);
    if (pmu->system_wide)
        return refuse_system_wide(text);
    int kind = core_of_pmu(pmu), status = from_terms(meaning, index);
    /* As in perf, a core's PMU also ties any other hardware event to that kind of core. */
    if (status != PAPI_ENOEVNT || kind < 0 || !table_find(meaning->name.body, &role, &meaning->cursor) ||
        role == TABLE_UNCORE)
        return status;
    status = from_tables(meaning, role);
    if (status == PAPI_OK && (meaning->encoding.family != FAMILY_CORE || !(meaning->kinds >> kind & 1)))
        return fail_because(PAPIX_CAUSE_NOT_ON_THIS_CPU, PAPI_ENOEVNT,
                            "%s is not an event of the PMU %s; name it without that PMU", meaning->name.body,
                            pmu->name);
    meaning->kinds = 1U << kind;
    return status;
}

/* A bare name that only the kernel knows, as on a CPU that is newer than libpfm4. Each kind has its own code for it. */
static int from_core_pmus(struct meaning *meaning)
{
    const char *body = meaning->name.body;
    unsigned kinds = 0;

    for (int i = cores_count() - 1; i >= 0; i--) {
        struct pmu *pmu = core_at(i)->pmu;
        uint64_t config1 = meaning->encoding.attr.config1;
        double scale = meaning->unit.scale;

        if (!pmu || pmu_event_index(pmu, body, strlen(body)) < 0 ||
            from_terms(meaning, pmu_index(pmu->name)) != PAPI_OK)
            continue;
        kinds = 1U << i | (meaning->encoding.attr.config1 == config1 && meaning->unit.scale == scale ? kinds : 0);
        meaning->config_of_kind[i] = meaning->encoding.attr.config;
    }
    meaning->kinds = kinds;
    return kinds ? PAPI_OK : PAPI_ENOEVNT;
}

static int from_tracefs(struct meaning *meaning)
{
    meaning->encoding.family = FAMILY_SOFTWARE;
    return tracepoint_encode(meaning->name.body, &meaning->encoding.attr);
}

static int find_meaning(const char *text, struct meaning *meaning)
{
    const char *body = meaning->name.body;
    enum table_role role;
    uint64_t raw;
    int status = name_parse(text, &meaning->name);

    meaning->encoding = (struct encoding){0};
    meaning->unit = (struct unit){.scale = 1};
    meaning->named_by = NULL;
    meaning->from_tables = meaning->is_raw = false;
    memset(meaning->config_of_kind, 0, sizeof meaning->config_of_kind);
    meaning->cursor = walk_position(pmus_count(), -1);
    if (status != PAPI_OK)
        return status;
    if (meaning->name.pmu[0])
        return from_kernel_form(text, meaning);
    if (name_is_raw(body, strlen(body), &raw)) {
        meaning->encoding = (struct encoding){.attr = {.type = PERF_TYPE_RAW, .config = raw, .exclude_guest = 1},
                                              .family = FAMILY_CORE};
        meaning->kinds = all_kinds();
        meaning->is_raw = true;
        return PAPI_OK;
    }
    /* A newer libpfm4 has these too, but with the performance cores' codes for every kind. */
    if ((ascii_spells(body, strlen("topdown-"), "topdown-") || ascii_equal(body, "slots")) &&
        from_core_pmus(meaning) == PAPI_OK)
        return PAPI_OK;
    if (!table_find(body, &role, &meaning->cursor))
        return from_core_pmus(meaning) == PAPI_OK ? PAPI_OK : from_tracefs(meaning);
    if (role == TABLE_UNCORE)
        return refuse_system_wide(text);
    status = from_tables(meaning, role);
    /* A newer libpfm4 encodes nothing if the kernel's PMU has another name than it expects. */
    return status == PAPI_ENOEVNT && role == TABLE_CORE && from_core_pmus(meaning) == PAPI_OK ? PAPI_OK : status;
}

int name_meaning(const char *text, struct meaning *meaning)
{
    unsigned mark = files_mark();

    for (unsigned i = 0; i < remembered_count && i < REMEMBERED; i++)
        if (strcmp(remembered[i].text, text) == 0) {
            *meaning = remembered[i].meaning;
            return PAPI_OK;
        }
    int status = find_meaning(text, meaning);
    /* A raw code is quicker to read again, and a tracepoint's id changes when its module is loaded anew. */
    if (status == PAPI_OK && (meaning->from_tables || meaning->named_by) && files_mark() == mark &&
        strlen(text) < LONGEST_REMEMBERED) {
        memcpy(remembered[remembered_count % REMEMBERED].text, text, strlen(text) + 1);
        remembered[remembered_count++ % REMEMBERED].meaning = *meaning;
    }
    return status;
}

void meanings_forget(void)
{
    remembered_count = 0;
}
