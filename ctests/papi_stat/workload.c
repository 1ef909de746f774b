/* What papi_stat's tests count, and the surroundings in which they start it.
 *
 *   workload pages N             causes N page faults
 *   workload family N            causes N in a thread and N in a child
 *   workload spin N              runs a loop of N rounds, and then sleeps for a fifth of a second
 *   workload daemon THREADS N    obeys the lines of its input, and answers each: see obey()
 *   workload odd COMMAND...      runs it with some signals blocked and others ignored
 *   workload terminal COMMAND... runs it on a terminal, and types Ctrl-C when it has printed "Ctrl-C" */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t pages;
static pthread_barrier_t round_edge;

static void require(bool condition)
{
    if (!condition) {
        perror("workload");
        exit(99);
    }
}

static void *touch(void *unused)
{
    size_t page = (size_t)getpagesize();
    volatile char *memory = mmap(NULL, (pages + 1) * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    require(memory != MAP_FAILED);
    madvise((void *)memory, pages * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++)
        memory[i * page] = 1;
    munmap((void *)memory, (pages + 1) * page);
    return unused;
}

static pthread_t start(void *(*work)(void *))
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 256 * 1024);
    require(pthread_create(&thread, &attributes, work, NULL) == 0);
    return thread;
}

static void raise_family(void)
{
    pthread_join(start(touch), NULL);
    if (fork() == 0) {
        touch(NULL);
        _exit(0);
    }
    wait(NULL);
}

static void *work_in_rounds(void *unused)
{
    for (;;) {
        pthread_barrier_wait(&round_edge);
        touch(unused);
        pthread_barrier_wait(&round_edge);
    }
    return unused;
}

static void *live_briefly(void *unused)
{
    usleep(2000);
    return unused;
}

static void *churn(void *unused)
{
    for (;; usleep(200))
        pthread_detach(start(live_briefly));
    return unused;
}

static void *obey(void *unused)
{
    char order[32];

    while (fgets(order, sizeof order, stdin)) {
        if (!strcmp(order, "work\n")) {
            pthread_barrier_wait(&round_edge);
            pthread_barrier_wait(&round_edge);
        } else if (!strcmp(order, "family\n")) {
            raise_family();
        } else if (!strcmp(order, "churn\n")) {
            start(churn);
        } else if (!strcmp(order, "quit\n")) {
            break;
        }
        puts("done");
        fflush(stdout);
    }
    exit(0);
    return unused;
}

/* The first thread does nothing, and with ORPHANS in the environment it exits. */
static _Noreturn void serve(unsigned workers)
{
    pthread_barrier_init(&round_edge, NULL, workers + 1);
    while (workers--)
        start(work_in_rounds);
    start(obey);
    if (getenv("ORPHANS"))
        pthread_exit(NULL);
    for (;;)
        pause();
}

static void make_signals_odd(void)
{
    sigset_t blocked;

    sigemptyset(&blocked);
    sigaddset(&blocked, SIGUSR1);
    sigaddset(&blocked, SIGWINCH);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGCHLD, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
}

static int run_on_terminal(char **command)
{
    static char seen[1 << 16];
    int terminal = posix_openpt(O_RDWR | O_NOCTTY), status;
    bool typed = false;

    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0 || access(ptsname(terminal), F_OK) != 0)
        return 77;
    if (fork() == 0) {
        setsid();
        int side = open(ptsname(terminal), O_RDWR);
        for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
            require(side >= 0 && dup2(side, fd) == fd);
        signal(SIGINT, SIG_DFL);
        require(execvp(command[0], command) == 0);
    }
    for (ssize_t size = 0, more; (more = read(terminal, seen + size, sizeof seen - 1 - (size_t)size)) > 0; size += more)
        if (!typed && strstr(seen, "Ctrl-C"))
            typed = write(terminal, "\003", 1) == 1;
    fputs(seen, stdout);
    wait(&status);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 99;
}

int main(int argc, char **argv)
{
    require(argc >= 3);
    pages = strtoul(argv[argc - 1], NULL, 10);
    if (!strcmp(argv[1], "pages")) {
        touch(NULL);
    } else if (!strcmp(argv[1], "family")) {
        raise_family();
    } else if (!strcmp(argv[1], "spin")) {
        for (volatile size_t left = pages; left > 0; left--)
            ;
        usleep(200000);
    } else if (!strcmp(argv[1], "daemon")) {
        serve((unsigned)strtoul(argv[2], NULL, 10));
    } else if (!strcmp(argv[1], "terminal")) {
        return run_on_terminal(argv + 2);
    } else {
        make_signals_odd();
        require(execvp(argv[2], argv + 2) == 0);
    }
    return 0;
}
