/* Turning records into the parts of a profile. */
#ifndef UTILS_PAPI_RECORD_DIGEST_H
#define UTILS_PAPI_RECORD_DIGEST_H

#include "utils/papi_record/records.h"

/* Takes all that the collector has. The profile has one run. */
void digest_records(struct profile *profile, bool with_stacks);

struct recording_progress *progress_of(struct profile *profile);

#endif
