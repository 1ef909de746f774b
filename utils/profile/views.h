/* Adding up a profile's samples by function, line, region or caller. */
#ifndef UTILS_PROFILE_VIEWS_H
#define UTILS_PROFILE_VIEWS_H

#include "utils/profile/profile.h"

enum view_kind { VIEW_FUNCTIONS, VIEW_LINES, VIEW_REGIONS, VIEW_CALLERS, VIEW_CALLS };

/* Which samples count, and how. */
struct selection {
    const struct profile *profile;
    uint32_t event;
    const char *in_region; /* or NULL */
    const char *callee;    /* for VIEW_CALLERS */
    bool no_inline;
};

/* Whatever does not apply to the view is 0. A region's row has no function, and is the parent of its functions' rows.
 * In VIEW_CALLERS a row's children are its callers; in VIEW_CALLS, what it calls. */
struct row {
    uint32_t parent, region, function, source, line; /* the key */
    uint32_t depth;
    uint32_t last_counted; /* so that recursion counts once */
    bool is_outlined;      /* somewhere it is not inlined */
    struct tally self, total;
};

struct view {
    enum view_kind kind;
    const struct profile *profile;
    struct pool rows;
    uint32_t *order; /* of all rows: the heaviest first, and each before its children */
    struct tally whole;
};

void view_create(struct view *view, enum view_kind kind, const struct selection *selection);
void view_free(struct view *view);

static inline const struct row *view_row(const struct view *view, uint32_t position)
{
    return pool_member(&view->rows, view->order[position]);
}

const char *profile_function_name(const struct profile *profile, uint32_t function);

/* "outer/inner", to be freed. */
char *profile_region_path(const struct profile *profile, uint32_t region);

/* Half the width of the 95% confidence interval of part's share of whole. */
double share_error(const struct tally *part, const struct tally *whole);

#endif
