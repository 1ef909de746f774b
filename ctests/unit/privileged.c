/* A set-uid program takes no event file from its environment. This is a unit test because the loader would not follow
 * such a program's relative path to libpapi.so. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/fixtures.h"

enum { IGNORED_BOTH = 10, READ_BOTH = 12, NOT_PRIVILEGED = 20 };

static int report_files_read(bool should_be_privileged)
{
    int code;

    if (should_be_privileged && !getauxval(AT_SECURE))
        return NOT_PRIVILEGED;
    init_library();
    return IGNORED_BOTH + (PAPI_event_name_to_code("FROM_USER_FILE", &code) == PAPI_OK) +
           (PAPI_query_event(PAPI_CA_ITV) == PAPI_OK);
}

static void write_file(const char *variable, const char *path, const char *row)
{
    FILE *file = fopen(path, "w");

    CHECK(file && fputs(row, file) >= 0 && fclose(file) == 0 && chmod(path, 0644) == 0);
    CHECK(setenv(variable, path, 1) == 0);
}

static int status_of_rerun(const char *role)
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        execl("/proc/self/exe", "privileged", "--as", role, (char *)NULL);
        _exit(NOT_PRIVILEGED);
    }
    CHECK(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

/* To the kernel and libc, a set-uid program is one that starts with a real user other than its effective one. */
static void set_uid_programs_ignore_both_variables(void)
{
    char folder[] = "/tmp/privileged.XXXXXX";
    int ordinary, privileged = NOT_PRIVILEGED;

    if (geteuid() != 0)
        skip("only root can start a program as a set-uid one starts");
    need_event("perf::PAGE-FAULTS");
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
    write_file("PAPI_USER_EVENTS_FILE", "user.csv", "EVENT,FROM_USER_FILE,NOT_DERIVED,perf::PAGE-FAULTS\n");
    write_file("PAPI_CSV_EVENT_FILE", "table.csv", "PRESET,PAPI_CA_ITV,NOT_DERIVED,perf::PAGE-FAULTS\n");
    ordinary = status_of_rerun("ordinary");
    if (setresuid(NOBODY, 0, 0) == 0)
        privileged = status_of_rerun("privileged");
    CHECK(setresuid(0, 0, 0) == 0);
    CHECK(unlink("user.csv") == 0 && unlink("table.csv") == 0 && rmdir(folder) == 0);
    if (privileged == NOT_PRIVILEGED)
        skip("the real user cannot be changed here");
    CHECK_EQ(ordinary, READ_BOTH);
    CHECK_EQ(privileged, IGNORED_BOTH);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {CASE(set_uid_programs_ignore_both_variables)};

    if (argc == 3 && argv[1][0] == '-')
        _exit(report_files_read(argv[2][0] == 'p'));
    return run_cases(cases, 1, argc, argv);
}
