/* The site's event files, and the user's list after them. The linker sends the search for the former to another folder.
 */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/scenes.h"

static char folder[] = "/tmp/site_files.XXXXXX";
static const char *const files[] = {"site/1.csv", "site/2.csv", "mine.csv", "more.csv", "a:b.csv"};

/* Its name with large files. */
#ifdef __GLIBC__
#define __real_glob __real_glob64
#define __wrap_glob __wrap_glob64
#endif

int __real_glob(const char *pattern, int flags, int (*failed)(const char *, int), glob_t *found);

int __real_access(const char *path, int mode);

int __wrap_access(const char *path, int mode)
{
    return __real_access(strstr(path, "/tally/events.d") ? "site" : path, mode);
}

int __wrap_glob(const char *pattern, int flags, int (*failed)(const char *, int), glob_t *found)
{
    CHECK_CONTAINS(pattern, "/tally/events.d/*.csv");
    return __real_glob("site/*.csv", flags, failed, found);
}

static void start_with(const char *list)
{
    static const char *const texts[] = {
        "EVENT,BASE,NOT_DERIVED,perf::PAGE-FAULTS\nEVENT,SHARED,DERIVED_INFIX,N0*2,BASE",
        "EVENT,TRIPLE,DERIVED_INFIX,N0*3,BASE", "EVENT,SHARED,DERIVED_INFIX,N0*10,TRIPLE",
        "EVENT,LAST,DERIVED_ADD,SHARED,BASE", "EVENT,ODD,NOT_DERIVED,BASE"};

    need_kernel(CAN_COUNT_SOFTWARE);
    CHECK(mkdtemp(folder) && chdir(folder) == 0 && mkdir("site", 0700) == 0);
    for (int i = 0; i < 5; i++) {
        FILE *file = fopen(files[i], "w");

        CHECK(file && fputs(texts[i], file) >= 0 && fclose(file) == 0);
    }
    setenv("PAPI_USER_EVENTS_FILE", list, 1);
    capture_errors();
    init_library();
    for (int i = 0; i < 5; i++)
        unlink(files[i]);
    CHECK(rmdir("site") == 0 && rmdir(folder) == 0);
}

static void a_users_files_add_to_the_sites_and_go_first(void)
{
    long long values[2];

    start_with("mine.csv::more.csv:");
    CHECK(!*captured_errors());
    int set = SET_OF(FAULTS);
    CHECK_OK(PAPI_add_named_event(set, "LAST"));
    CHECK_OK(PAPI_start(set));
    touch_pages(100);
    CHECK_OK(PAPI_stop(set, values));
    CHECK(values[0] >= 100 && values[1] == 31 * values[0]);
}

static void a_path_with_a_colon_is_one_file(void)
{
    start_with("a:b.csv");
    CHECK_OK(PAPI_query_named_event("ODD"));
}

static void a_missing_file_is_named_and_the_others_are_read(void)
{
    start_with("mistyped.csv:more.csv");
    CHECK_CONTAINS(captured_errors(), "mistyped.csv");
    CHECK_OK(PAPI_query_named_event("LAST"));
}

static void a_misspelt_component_to_turn_off_is_named(void)
{
    setenv("PAPI_DISABLE_COMPONENTS", "cuda,perf_evnt", 1);
    start_with("");
    CHECK_CONTAINS(captured_errors(), "'perf_evnt'");
    CHECK(!strstr(captured_errors(), "cuda"));
}

TEST_MAIN(CASE(a_users_files_add_to_the_sites_and_go_first), CASE(a_path_with_a_colon_is_one_file),
          CASE(a_missing_file_is_named_and_the_others_are_read), CASE(a_misspelt_component_to_turn_off_is_named))
