/* One thread's part of a report: its entries, and the tables beside them. See docs/report-format.md. */
#ifndef REGIONS_ENTRIES_H
#define REGIONS_ENTRIES_H

#include "regions/json.h"
#include "regions/view.h"

void region_write_thread(struct json_output *out, const struct region_view *view, const struct region_thread *thread);

#endif
