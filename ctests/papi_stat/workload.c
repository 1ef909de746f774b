/* What papi_stat's tests count, and the surroundings in which they start it.
 *
 *   workload pages N             causes N page faults
 *   workload family N            causes N in a thread and N in a child
 *   workload spin N              runs a loop of N rounds, and then sleeps for a fifth of a second
 *   workload burn N              causes N page faults, and runs on until it has used a fifth of a second
 *   workload write N             writes N bytes
 *   workload server N            is a master of worker processes, each of which causes N when told: see manage()
 *   workload daemon THREADS N    obeys the lines of its input, and answers each: see obey()
 *   workload odd COMMAND...      runs it with some signals blocked and others ignored
 *   workload terminal COMMAND... runs it on a terminal, and types Ctrl-C when it has printed "Ctrl-C" */
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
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
static _Noreturn void serve(unsigned threads)
{
    pthread_barrier_init(&round_edge, NULL, threads + 1);
    while (threads--)
        start(work_in_rounds);
    start(obey);
    if (getenv("ORPHANS"))
        pthread_exit(NULL);
    for (;;)
        pause();
}

enum { MAX_WORKERS = 64, BROOD = 30 };

static struct worker {
    pid_t pid;
    int socket;
} workers[MAX_WORKERS];
static int worker_count;

static void hire(void)
{
    int ends[2];
    char token;

    require(worker_count < MAX_WORKERS && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
    workers[worker_count] = (struct worker){fork(), ends[0]};
    if (workers[worker_count++].pid == 0) {
        while (worker_count)
            close(workers[--worker_count].socket);
        while (read(ends[1], &token, 1) == 1)
            require(write(ends[1], touch(&token), 1) == 1);
        _exit(0);
    }
    close(ends[1]);
}

static void fire_all(void)
{
    while (worker_count) {
        close(workers[--worker_count].socket);
        waitpid(workers[worker_count].pid, NULL, 0);
    }
}

static void fork_until_next_order(void)
{
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) == 0) {
        if (fork() == 0)
            _exit(0);
        wait(NULL);
    }
}

/* "breed" and "churn" are answered first, so that they go on while papi_stat attaches. */
static void manage(void)
{
    char order[32], token;

    while (fgets(order, sizeof order, stdin)) {
        if (!strcmp(order, "hire\n"))
            hire();
        if (!strcmp(order, "fire\n"))
            fire_all();
        for (int i = 0; i < worker_count && !strcmp(order, "work\n"); i++)
            require(write(workers[i].socket, "", 1) == 1 && read(workers[i].socket, &token, 1) == 1);
        puts("done");
        fflush(stdout);
        for (int i = 0; i < BROOD && !strcmp(order, "breed\n"); i++, usleep(700))
            hire();
        if (!strcmp(order, "churn\n"))
            fork_until_next_order();
    }
    fire_all();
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
    } else if (!strcmp(argv[1], "burn")) {
        for (touch(NULL); clock() < CLOCKS_PER_SEC / 5;)
            continue;
    } else if (!strcmp(argv[1], "write")) {
        void *zeros = mmap(NULL, pages, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

        require(write(STDOUT_FILENO, zeros, pages) == (ssize_t)pages);
    } else if (!strcmp(argv[1], "server")) {
        manage();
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
