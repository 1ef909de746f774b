#include "components/perf_common/pages.h"

#include <stdlib.h>

#include "components/perf_common/groups.h"
#include "os/files.h"

/* On a hybrid CPU the page of a group that was lost looks like that of one whose kind of core the thread has left. To
 * lose it the thread must have been switched out, which changes a lock, so one read() after each switch tells. */
static bool verify(struct perf_counters *set, unsigned locks)
{
    struct sample sample;

    for (struct group *group = set->groups; group < set->groups + set->group_count; group++)
        if (group->is_mapped && group_sample(set, group, &sample) != PAPI_OK)
            return false;
    STORE_RELAXED(set->verified_locks, locks);
    return true;
}

/* Without user access, an event that counts has no index either. So one event must be seen to have one. */
bool pages_are_current(struct perf_counters *set)
{
    unsigned locks = 0, mapped = 0;
    bool is_live = false;

    if (set->thread != arch_thread())
        return false;
    for (const struct group *group = set->groups; group < set->groups + set->group_count; group++)
        if (group->is_mapped) {
            mapped++;
            locks += group->legs->page->lock;
            is_live |= group->legs->page->index != 0;
        }
    return is_live && (mapped == 1 || !set->pinned || locks == LOAD_RELAXED(set->verified_locks) || verify(set, locks));
}

static bool count_on_or_off(const volatile struct perf_event_mmap_page *page, uint64_t *count)
{
    uint32_t lock;

    if (page_count(page, count))
        return true;
    const struct perf_event_mmap_page *fields = page_begin(page, &lock);
    *count = (uint64_t)fields->offset;
    return fields->cap_user_rdpmc && fields->index == 0 && !page_changed(page, lock);
}

bool pages_sample(const struct perf_counters *set, const struct group *group, struct sample *sample)
{
    const volatile struct perf_event_mmap_page *leader = group->legs->page;
    struct counts counts = {0};
    bool is_live;

    if (set->multiplexed || set->has_clock ? !page_counts(leader, page_clock(leader), &counts, &is_live)
                                           : !count_on_or_off(leader, &counts.value))
        return false;
    sample->legs[0].value = counts.value;
    sample->enabled = counts.enabled;
    sample->running = counts.running;
    for (int i = 1; i < group->leg_count; i++)
        if (!count_on_or_off(group->legs[i].page, &sample->legs[i].value))
            return false;
    return true;
}

/* Before Linux 5.17 such a page could be left as it was when the thread woke, so that sleep passed for waiting. */
bool pages_time_waiting_events(void)
{
    char release[PAPI_MAX_STR_LEN], *rest;

    if (!file_text(release, sizeof release, "/proc/sys/kernel/osrelease"))
        return false;
    long major = strtol(release, &rest, 10);
    return major > 5 || (major == 5 && *rest == '.' && strtol(rest + 1, NULL, 10) >= 17);
}
