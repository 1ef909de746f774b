/* What a guest can really count. A hypervisor may filter events, or present more counters than it has, and in both
 * cases the guest's kernel opens the event and reads 0 for ever. So under a hypervisor each event is tried once. One
 * that stays still is refused if the trial must have raised it, and otherwise marked as unproved. */
#ifndef PERF_EVENT_PROOF_H
#define PERF_EVENT_PROOF_H

#include "components/perf_common/counters.h"

void proofs_forget(void);

/* For each encoding of a core event, as it is added to its native. */
int prove_encoding(const struct encoding *encoding, struct native *native);

/* For a request that has opened: whether its preset counts, and whether its events all get real counters. */
int prove_request(const struct request *request, encode_native *encode);

/* How many events can count at once where some counters are not real, else 0. */
int real_counters(void);

#endif
