/* A program with regions, for papi_stat --regions: "small" once and "large" twice, each with a fixed amount of work. */
#include <sys/mman.h>
#include <unistd.h>

#include "papi.h"

static int work_in(const char *region, size_t pages)
{
    size_t page = (size_t)getpagesize();
    volatile char *memory = mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        return 1;
    madvise((void *)memory, pages * page, MADV_NOHUGEPAGE);
    if (PAPI_hl_region_begin(region) != PAPI_OK)
        return 1;
    for (size_t i = 0; i < pages; i++)
        memory[i * page] = 1;
    for (volatile size_t left = 1000 * pages; left > 0; left--)
        continue;
    return PAPI_hl_region_end(region) != PAPI_OK;
}

int main(void)
{
    return work_in("small", 200) || work_in("large", 400) || work_in("large", 400);
}
