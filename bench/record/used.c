/* used FILE COMMAND...: runs the command, and appends its CPU time in ms and its largest memory in KiB to the file. */
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double milliseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

int main(int argc, char **argv)
{
    struct rusage usage;
    int status;

    if (argc < 3)
        return 2;
    /* perf report does not wait for its addr2line processes, which do most of its work. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t child = fork();

    if (child == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }

    if (waitpid(child, &status, 0) != child)
        return 1;
    while (wait(NULL) > 0)
        continue;
    getrusage(RUSAGE_CHILDREN, &usage);

    FILE *file = fopen(argv[1], "a");

    if (!file)
        return 1;
    fprintf(file, "%.1f %ld\n", milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime), usage.ru_maxrss);
    if (status != 0)
        fprintf(stderr, "%s failed with the wait status %#x\n", argv[2], (unsigned)status);
    return fclose(file) != 0 || status != 0;
}
