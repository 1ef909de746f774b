#include "components/perf_common/pmu.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "os/array.h"
#include "os/ascii.h"
#include "os/kernel.h"

static struct names pmu_names;
static struct pmu *pmus;
static int users;

struct listing {
    struct names *names;
    bool (*wanted)(const char *name);
    bool out_of_memory;
};

static bool collect(const char *name, void *context)
{
    struct listing *listing = context;
    struct names *names = listing->names;

    if (listing->wanted && !listing->wanted(name))
        return true;
    char **items = array_with_room(names->items, names->count, sizeof *items);
    if (items)
        names->items = items;
    listing->out_of_memory = !items || !(items[names->count] = strdup(name));
    names->count += !listing->out_of_memory;
    return !listing->out_of_memory;
}

/* Orders names without regard to case. */
static int compare_text(const char *one, size_t one_length, const char *other)
{
    for (size_t i = 0;; i++) {
        unsigned char left = i < one_length ? (unsigned char)ascii_lower(one[i]) : 0;
        unsigned char right = (unsigned char)ascii_lower(other[i]);

        if (left != right || !left)
            return left - right;
    }
}

static int compare_names(const void *one, const void *other)
{
    const char *name = *(char *const *)one;

    return compare_text(name, strlen(name), *(char *const *)other);
}

int names_find(const struct names *names, const char *name, size_t length)
{
    for (int low = 0, high = names->count; low < high;) {
        int middle = low + (high - low) / 2, order = compare_text(name, length, names->items[middle]);

        if (order == 0)
            return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}

static int list_some(const char *folder, bool (*wanted)(const char *name), struct names *names)
{
    struct listing listing = {.names = names, .wanted = wanted};
    unsigned mark = files_mark();

    *names = (struct names){0};
    int error = kernel_list_folder(folder, collect, &listing);
    files_note(listing.out_of_memory ? -ENOMEM : error);
    int status = files_confirm(mark, PAPI_OK);
    if (status != PAPI_OK) {
        names_free(names);
        return status;
    }
    if (names->count)
        qsort(names->items, (size_t)names->count, sizeof *names->items, compare_names);
    return PAPI_OK;
}

int names_list(const char *folder, struct names *names)
{
    return list_some(folder, NULL, names);
}

void names_free(struct names *names)
{
    for (int i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    *names = (struct names){0};
}

int pmus_acquire(void)
{
    if (users == 0) {
        int status = names_list(PMU_FOLDER, &pmu_names);

        if (status != PAPI_OK)
            return status;
        pmus = calloc((size_t)pmu_names.count + 1, sizeof *pmus);
        if (!pmus) {
            names_free(&pmu_names);
            return fail_no_memory();
        }
    }
    users++;
    return PAPI_OK;
}

void pmus_release(void)
{
    if (--users > 0)
        return;
    for (int i = 0; i < pmu_names.count; i++)
        names_free(&pmus[i].events);
    names_free(&pmu_names);
    free(pmus);
    pmus = NULL;
}

int pmus_count(void)
{
    return pmu_names.count;
}

const char *pmu_name_at(int index)
{
    return pmu_names.items[index];
}

struct pmu *pmu_at(int index)
{
    struct pmu *pmu = &pmus[index];
    long long type;
    char cpumask[2];
    unsigned mark = files_mark();

    if (pmu->known)
        return pmu;
    pmu->name = pmu_names.items[index];
    if (!file_number(&type, PMU_FOLDER "/%s/type", pmu->name))
        return NULL;
    pmu->type = (uint32_t)type;
    pmu->system_wide = file_text(cpumask, sizeof cpumask, PMU_FOLDER "/%s/cpumask", pmu->name);
    pmu->known = files_mark() == mark;
    return pmu->known ? pmu : NULL;
}

int pmu_index(const char *name)
{
    return names_find(&pmu_names, name, strlen(name));
}

/* Only these end in an address. Elsewhere letters are a word, as in amd_df. */
static bool is_named_by_address(const char *name, size_t stem)
{
    static const char *const stems[] = {"smmuv3_pmcg", "arm_dmc620", "ali_drw", "dwc_rootport"};

    for (size_t i = 0; i < sizeof stems / sizeof *stems; i++)
        if (ascii_spells(name, stem, stems[i]))
            return true;
    return false;
}

size_t pmu_stem_length(const char *name)
{
    const char *underscore = strrchr(name, '_');

    if (!underscore || !underscore[1])
        return 0;
    size_t stem = (size_t)(underscore - name);
    const char *digits = is_named_by_address(name, stem) ? "0123456789abcdef" : "0123456789";
    return underscore[1 + strspn(underscore + 1, digits)] ? 0 : stem;
}

/* A file such as energy-pkg.scale describes an event, and is not one. */
static bool is_event(const char *name)
{
    return !strchr(name, '.');
}

const struct names *pmu_events(struct pmu *pmu)
{
    char folder[sizeof PMU_FOLDER + 2 * PAPI_2MAX_STR_LEN];

    if (!pmu->listed) {
        snprintf(folder, sizeof folder, PMU_FOLDER "/%s/events", pmu->name);
        pmu->listed = list_some(folder, is_event, &pmu->events) == PAPI_OK;
    }
    return &pmu->events;
}

int pmu_event_index(struct pmu *pmu, const char *name, size_t length)
{
    return names_find(pmu_events(pmu), name, length);
}
