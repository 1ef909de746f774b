#include "utils/papi_record/spans.h"

#include "os/array.h"
#include "utils/common/command.h"

void spans_add(struct spans *spans, struct address_span span)
{
    spans->list = allocated(array_with_room(spans->list, spans->count, sizeof span));
    spans->list[spans->count++] = span;
}

static int by_start(const void *first, const void *second)
{
    const struct address_span *a = first, *b = second;

    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->rank != b->rank ? a->rank - b->rank : b->index - a->index;
}

void spans_sort(struct spans *spans)
{
    if (spans->count)
        qsort(spans->list, (size_t)spans->count, sizeof *spans->list, by_start);
}

int spans_search(const struct spans *spans, uint64_t address)
{
    int low = 0, high = spans->count;

    while (low < high) {
        int middle = low + (high - low) / 2;

        if (spans->list[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}
