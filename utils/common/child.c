#include "utils/common/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "utils/common/command.h"

static struct {
    struct rlimit descriptors;
    sigset_t mask;
    struct sigaction on_child;
} inherited;

static sigset_t awaited;

void inheritance_save(void)
{
    /* The stand-ins cannot be written, and the command finds them closed again. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/", O_RDONLY | O_CLOEXEC) != fd)
            die("cannot fill the closed descriptor %d: %s", fd, strerror(errno));

    getrlimit(RLIMIT_NOFILE, &inherited.descriptors);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){inherited.descriptors.rlim_max, inherited.descriptors.rlim_max});
}

static bool is_ignored(int number)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void signals_hold(bool has_command)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (!is_ignored(endings[i]))
            sigaddset(&awaited, endings[i]);
    /* A script's background jobs ignore SIGINT, yet that is how scripts stop `papi_stat -p PID &`. */
    if (!has_command)
        sigaddset(&awaited, SIGINT);

    sigset_t blocked = awaited;
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &blocked, &inherited.mask);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &inherited.on_child);
}

/* A terminal signals the whole process group, except that only the leader of its session hears of a hang-up. */
static bool child_has_it(const struct child *child, const siginfo_t *signal)
{
    if (signal->si_code != SI_KERNEL)
        return signal->si_pid == child->pid;
    if (signal->si_signo == SIGHUP)
        return getsid(0) != getpid();
    return signal->si_signo != SIGALRM;
}

int signals_wait(const struct child *child, long long nanoseconds)
{
    struct timespec limit = {(time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    siginfo_t signal;
    int number = sigtimedwait(&awaited, &signal, &limit);

    if (number < 0 || number == SIGCHLD)
        return 0;
    if (!child->pid)
        return number;
    if (!child_has_it(child, &signal))
        kill(child->pid, number);
    return number == SIGUSR1 || number == SIGUSR2 || number == SIGALRM ? 0 : number;
}

static _Noreturn void execute_when_told(int gate, char *const *command)
{
    char go;

    /* A read would show in the command's I/O counts. */
    if (recv(gate, &go, 1, 0) != 1)
        _exit(STATUS_OWN_FAILURE);
    setrlimit(RLIMIT_NOFILE, &inherited.descriptors);
    sigaction(SIGCHLD, &inherited.on_child, NULL);
    sigprocmask(SIG_SETMASK, &inherited.mask, NULL);
    execvp(command[0], command);

    int error = errno;
    send(gate, &error, sizeof error, MSG_NOSIGNAL);
    _exit(error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN);
}

static bool cannot_fork(struct child *child)
{
    notice("cannot start a process: %s", strerror(errno));
    *child = (struct child){.status = STATUS_OWN_FAILURE};
    return false;
}

bool child_fork(struct child *child, char *const *command)
{
    int ends[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return cannot_fork(child);
    *child = (struct child){.pid = fork(), .gate = ends[0]};
    if (child->pid < 0)
        return cannot_fork(child);
    if (child->pid == 0) {
        close(ends[0]);
        execute_when_told(ends[1], command);
    }
    close(ends[1]);
    return true;
}

static bool collect(struct child *child, int flags)
{
    int status;

    if (wait4(child->pid, &status, flags, &child->usage) != child->pid)
        return false;
    child->pid = 0;
    child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->status = child->signal ? STATUS_SIGNAL_BASE + child->signal : WEXITSTATUS(status);
    return true;
}

bool child_release(struct child *child, const char *name)
{
    int error = 0;

    if (write(child->gate, "", 1) != 1 || read(child->gate, &error, sizeof error) < 0)
        error = errno;
    close(child->gate);
    if (!error)
        return true;
    notice("cannot run %s: %s", name, error == ENOENT && !strchr(name, '/') ? "command not found" : strerror(error));
    collect(child, 0);
    return false;
}

void child_abandon(struct child *child)
{
    close(child->gate);
    collect(child, 0);
}

bool child_ended(struct child *child)
{
    return !child->pid || collect(child, WNOHANG);
}

bool child_is_collectable(const struct child *child)
{
    siginfo_t found = {0};

    return !child->pid || (waitid(P_PID, (id_t)child->pid, &found, WEXITED | WNOHANG | WNOWAIT) == 0 && found.si_pid);
}
