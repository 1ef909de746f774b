/* The four exported calls. */
#include <errno.h>

#include "api/guard.h"
#include "os/error.h"
#include "papi.h"
#include "regions/process.h"

static OUT_OF_LINE int report_failure(int status)
{
    int saved = errno;

    region_say("Error", "%s", error_text());
    errno = saved;
    return api_result(status);
}

static ALWAYS_INLINE int with_record(int (*action)(struct region_record *, const char *), const char *name)
{
    struct region_thread *thread = region_enter();
    int status;

    if (UNLIKELY(!thread)) {
        if ((status = region_enter_slowly()) != PAPI_OK)
            return report_failure(status);
        thread = region_this_thread;
    }
    status = action(&thread->record, name);
    region_leave(thread);
    return LIKELY(status == PAPI_OK) ? PAPI_OK : report_failure(status);
}

int PAPI_hl_region_begin(const char *region)
{
    return with_record(region_record_begin, region);
}

int PAPI_hl_read(const char *region)
{
    return region_is_inherited(region) ? PAPI_OK : with_record(region_record_read, region);
}

int PAPI_hl_region_end(const char *region)
{
    return region_is_inherited(region) ? PAPI_OK : with_record(region_record_end, region);
}

static int not_started(void)
{
    return fail(PAPI_ENOEVNT, "this thread's regions are not counting; they start at PAPI_hl_region_begin");
}

static int stop(struct region_record *record, const char *unused)
{
    (void)unused;
    if (!record->counters.running)
        return not_started();
    region_record_stop(record);
    return PAPI_OK;
}

int PAPI_hl_stop(void)
{
    return region_this_thread ? with_record(stop, NULL) : report_failure(not_started());
}
