/* The kernel takes the counters from a program that gains privilege at its exec. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/scenes.h"

enum { BUSY_MS = 150 };

/* To the kernel, a program that starts with a real user other than its effective one is set-uid. This test's own
 * program would not find its library then, so a shell does the work, until it has used enough CPU time. */
static _Noreturn void run_busy_program(bool privileged, bool in_a_child)
{
    char script[256];

    if (in_a_child && fork() != 0)
        _exit(wait(NULL) < 0);
    if (privileged)
        CHECK_OK(setreuid(NOBODY, 0));
    snprintf(script, sizeof script,
             "while read -r a a a a a a a a a a a a a user system a </proc/$$/stat && [ $((user + system)) -lt %ld ]; "
             "do :; done",
             BUSY_MS * sysconf(_SC_CLK_TCK) / 1000);
    execl("/bin/sh", "sh", "-c", script, (char *)NULL);
    _exit(127);
}

static int inherited_set(void)
{
    FILE *setting = fopen("/proc/sys/fs/suid_dumpable", "r");

    if (geteuid() != 0)
        skip("only root can start a program as a set-uid one starts");
    if (!setting || fgetc(setting) == '1')
        skip("fs.suid_dumpable lets the counters follow");
    fclose(setting);
    if (access("/proc/thread-self/children", R_OK) != 0)
        skip("this kernel does not list a process's children");
    int set = SET_OF(FAULTS);
    CHECK_OK(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, PAPI_INHERIT_ALL}}));
    capture_errors();
    return set;
}

static void check_stop(int set, bool is_marked)
{
    PAPIX_reading_t reading = {.size = sizeof reading};
    double coverage;

    CHECK_OK(PAPI_stop(set, NULL));
    if (is_marked)
        CHECK_CONTAINS(captured_errors(), "set-uid");
    CHECK_OK(PAPIX_read_raw(set, &reading));
    CHECK_EQ(reading.flags, is_marked ? PAPIX_READING_UNFOLLOWED : 0);
    CHECK_OK(PAPIX_read_coverage(set, &coverage));
    CHECK_EQ(coverage < 1, is_marked);
}

static void check_own_child(bool privileged)
{
    int set = inherited_set();

    CHECK_OK(PAPI_start(set));
    pid_t child = fork();
    if (child == 0)
        run_busy_program(privileged, false);
    check_child(child);
    check_stop(set, privileged);
}

static void a_privileged_child_lowers_the_coverage(void)
{
    skip_under_tsan("has a thread of its own, whose children would not be counted");
    check_own_child(true);
}

static void an_ordinary_child_does_not(void)
{
    check_own_child(false);
}

static void check_target(bool in_a_child, bool is_reaped)
{
    int set = inherited_set(), gate[2];
    char go = 0;

    skip_under_tsan("has a thread of its own, whose children would not be counted");
    CHECK_OK(pipe(gate));
    pid_t target = fork();
    if (target == 0) {
        CHECK_EQ(read(gate[0], &go, 1), 1);
        run_busy_program(true, in_a_child);
    }
    CHECK_OK(PAPI_attach(set, (unsigned long)target));
    CHECK_OK(PAPI_start(set));
    CHECK_EQ(write(gate[1], &go, 1), 1);
    CHECK_OK(waitid(P_PID, (id_t)target, &(siginfo_t){0}, WEXITED | (is_reaped ? 0 : WNOWAIT)));
    check_stop(set, true);
}

static void so_does_an_attached_process_that_becomes_privileged(void)
{
    check_target(false, false);
}

static void and_its_privileged_child_even_after_both_are_gone(void)
{
    check_target(true, true);
}

TEST_MAIN(CASE(a_privileged_child_lowers_the_coverage), CASE(so_does_an_attached_process_that_becomes_privileged),
          CASE(and_its_privileged_child_even_after_both_are_gone), CASE(an_ordinary_child_does_not))
