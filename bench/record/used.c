/* used FILE COMMAND...: runs the command, and appends its CPU time in ms and its largest memory in KiB to the file. */
#include <stdio.h>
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
    if (fork() == 0) {
        execvp(argv[2], argv + 2);
        _exit(127);
    }

    FILE *file = wait4(-1, &status, 0, &usage) > 0 ? fopen(argv[1], "a") : NULL;

    if (!file)
        return 1;
    fprintf(file, "%.1f %ld\n", milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime), usage.ru_maxrss);
    return fclose(file) != 0 || status != 0;
}
