#include "support/scenes.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

void in_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;

    CHECK_EQ(pthread_create(&thread, NULL, work, argument), 0);
    CHECK_EQ(pthread_join(thread, NULL), 0);
}

void check_child(pid_t child)
{
    int status = -1;

    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
}

int code_of(const char *name)
{
    int code = 0;

    CHECK_OK(PAPI_event_name_to_code(name, &code));
    return code;
}

static long long cpu_milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

void burn(int milliseconds)
{
    for (long long end = cpu_milliseconds() + milliseconds; cpu_milliseconds() < end;)
        for (volatile int i = 0; i < 50000; i++)
            continue;
}

void become_restricted_user(void)
{
    char setting[16] = "";
    FILE *file = fopen("/proc/sys/kernel/perf_event_paranoid", "r");

    if (file) {
        CHECK(fgets(setting, sizeof setting, file));
        fclose(file);
    }
    if (strcmp(setting, "2\n") != 0)
        skip("perf_event_paranoid is not 2");
    if (geteuid() == 0 && setuid(NOBODY) != 0)
        skip("there is no other user to become");
}

void skip_under_tsan(const char *reason)
{
#ifdef __SANITIZE_THREAD__
    skip("ThreadSanitizer %s", reason);
#else
    (void)reason;
#endif
}

void need_any_emulator(void)
{
    if (!getenv("TALLY_GUEST"))
        skip("it needs an emulated PMU of 'make test-guest'");
}

void need_emulator(void)
{
    need_any_emulator();
#ifndef __aarch64__
    skip("it needs the events and counters of the arm64 guest");
#endif
}

bool linux_is_at_least(int major, int minor)
{
    struct utsname system;
    char *rest;

    CHECK_OK(uname(&system));
    long running = strtol(system.release, &rest, 10);
    return running > major || (running == major && strtol(rest + 1, NULL, 10) >= minor);
}

void capture_errors(void)
{
    FILE *file = tmpfile();

    CHECK(file && dup2(fileno(file), STDERR_FILENO) == STDERR_FILENO);
    fclose(file);
}

const char *captured_errors(void)
{
    static char text[8192];
    ssize_t length = pread(STDERR_FILENO, text, sizeof text - 1, 0);

    CHECK(length >= 0);
    text[length] = '\0';
    return text;
}
