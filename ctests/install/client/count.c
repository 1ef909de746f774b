/* A user's program, in C and C++ alike. Prints the page faults of touching 1000 pages, or its argument's count. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <papi.h>

enum { PAGES = 1000 };

static void check(int status)
{
    if (status >= 0)
        return;
    PAPI_perror("count");
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    size_t page = (size_t)getpagesize();
    char *memory = (char *)mmap(NULL, PAGES * page, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int set = PAPI_NULL;
    long long count = 0;

    check(memory == MAP_FAILED ? PAPI_ENOMEM : PAPI_OK);
    madvise(memory, PAGES * page, MADV_NOHUGEPAGE);
    check(PAPI_library_init(PAPI_VER_CURRENT));
    check(PAPI_create_eventset(&set));
    check(PAPI_add_named_event(set, argc > 1 ? argv[1] : "perf::PAGE-FAULTS"));
    check(PAPI_start(set));
    for (size_t i = 0; i < PAGES; i++)
        memory[i * page] = 1;
    check(PAPI_stop(set, &count));
    printf("%lld\n", count);
    return EXIT_SUCCESS;
}
