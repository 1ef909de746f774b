/* Makes the region calls that its arguments spell, so that a shell test can look at the report.
 *
 *   +NAME -NAME ?NAME   begin, end, read; the name NULL is a null pointer. Names pass through one reused buffer
 *   =CODE               after a call: it must give this, not PAPI_OK
 *   WORD[=N] [ STEPS ]  repeat=N, threads=N (four at a time), background, fork, atexit,
 *                       dismissed (a child that then gets SIGTERM)
 *   WORD[=N]            see actions[] */
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/fixtures.h"

enum { THREADS_AT_ONCE = 4, NAME_SIZE = 1 << 17 };

static _Thread_local int own_set = PAPI_NULL;
static char **at_exit_steps;
static sem_t ready, second;

static char **run_steps(char **step, bool live);

static void touch(long long pages)
{
    touch_pages((size_t)pages);
}

static void sleep_ms(long long milliseconds)
{
    usleep((useconds_t)milliseconds * 1000);
}

static void post_ready(long long unused)
{
    (void)unused;
    CHECK_OK(sem_post(&ready));
}

static void await_ready(long long posts)
{
    while (posts-- > 0)
        CHECK_OK(sem_wait(&ready));
}

static void post_second(long long unused)
{
    (void)unused;
    CHECK_OK(sem_post(&second));
}

static void await_second(long long unused)
{
    (void)unused;
    CHECK_OK(sem_wait(&second));
}

static void nest(long long depth)
{
    long long begun = 0;

    for (long long i = 0; i < depth; i++)
        begun += PAPI_hl_region_begin("level") == PAPI_OK;
    for (long long i = 0; i < depth; i++)
        begun -= PAPI_hl_region_end("level") == PAPI_OK;
    CHECK_EQ(begun, 0);
}

static void use_names(long long count)
{
    char name[32];

    for (long long i = 0; i < count; i++) {
        snprintf(name, sizeof name, "name %lld", i);
        CHECK_OK(PAPI_hl_region_begin(name));
        CHECK_OK(PAPI_hl_region_end(name));
    }
}

static void end_strays(long long count)
{
    char name[32];

    for (long long i = 0; i < count; i++) {
        snprintf(name, sizeof name, "stray %lld", i);
        CHECK_EQ(PAPI_hl_region_end(name), PAPI_EINVAL);
    }
}

/* Counts the event in OWN_EVENT. */
static void start_own_set(long long unused)
{
    (void)unused;
    own_set = SET_OF(getenv("OWN_EVENT"));
    CHECK_OK(PAPI_start(own_set));
}

static void stop_own_set(long long least)
{
    long long count;

    CHECK_OK(PAPI_stop(own_set, &count));
    CHECK_RANGE(count, least, least + least / 10);
}

static void shut_down(long long unused)
{
    (void)unused;
    PAPI_shutdown();
}

static void exit_on_errors(long long unused)
{
    (void)unused;
    CHECK_OK(PAPI_set_debug(PAPI_VERB_ESTOP));
}

static void print_usage(long long unused)
{
    struct rusage usage;

    (void)unused;
    getrusage(RUSAGE_SELF, &usage);
    printf("%d %ld\n", open_descriptors(), usage.ru_maxrss);
}

static void close_descriptors(long long below)
{
    for (int fd = STDERR_FILENO + 1; fd < below; fd++)
        close(fd);
}

static void take_locale(long long unused)
{
    (void)unused;
    CHECK(setlocale(LC_ALL, ""));
    printf("%.1f\n", 0.5);
}

static void limit_file_size(long long bytes)
{
    CHECK_OK(setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)bytes, (rlim_t)bytes}));
}

static void go_to_root(long long unused)
{
    (void)unused;
    CHECK_OK(chdir("/"));
}

static void exit_now(int unused)
{
    (void)unused;
    exit(0); // NOLINT(bugprone-signal-handler,cert-sig30-c): programs do this
}

static void exit_on_alarm(long long microseconds)
{
    signal(SIGALRM, exit_now);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = (suseconds_t)microseconds}, NULL);
}

static void move_to_cpu(long long cpu)
{
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only);
    CHECK_OK(sched_setaffinity(0, sizeof only, &only));
}

static void use_cpu_ms(long long milliseconds)
{
    for (long long end = PAPI_get_virt_usec() + milliseconds * 1000; PAPI_get_virt_usec() < end;)
        continue;
}

static void become_user(long long id)
{
    CHECK_OK(setgid((gid_t)id));
    CHECK_OK(setuid((uid_t)id));
}

/* Runs STEP_COMMAND. */
static void run_shell(long long unused)
{
    (void)unused;
    CHECK_OK(system(getenv("STEP_COMMAND"))); // NOLINT(cert-env33-c)
}

static void send_signal(long long number)
{
    CHECK_OK(kill(getpid(), (int)number));
}

/* The tests may run in the background, where SIGINT is ignored. */
static void default_signal(long long number)
{
    signal((int)number, SIG_DFL);
}

static void ignore_signal(long long number)
{
    signal((int)number, SIG_IGN);
}

static struct sigaction earlier_action;

static void call_earlier_handler(int number, siginfo_t *info, void *context)
{
    if (earlier_action.sa_handler != SIG_DFL)
        earlier_action.sa_sigaction(number, info, context);
}

static void handle_signal(long long number)
{
    struct sigaction action = {.sa_sigaction = call_earlier_handler, .sa_flags = SA_SIGINFO};

    CHECK_OK(sigaction((int)number, &action, &earlier_action));
}

static void terminate_after(long long microseconds)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGTERM};
    timer_t timer;

    CHECK_OK(timer_create(CLOCK_MONOTONIC, &event, &timer));
    CHECK_OK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = (long)microseconds * 1000}, NULL));
}

static void churn_heap(long long unused)
{
    (void)unused;
    for (size_t size = 0;; size = (size + 4099) % 100000) {
        void *volatile block = malloc(2000 + size);

        free(block);
    }
}

static void exit_with(long long status)
{
    exit((int)status);
}

static void end_thread(long long unused)
{
    (void)unused;
    pthread_exit(NULL);
}

static const struct action {
    const char *word;
    void (*run)(long long number);
} actions[] = {
    {"touch", touch},
    {"spin", run_instructions},
    {"sleep", sleep_ms},
    {"nest", nest},
    {"ready", post_ready},
    {"await", await_ready},
    {"second", post_second},
    {"await-second", await_second},
    {"names", use_names},
    {"strays", end_strays},
    {"own-start", start_own_set},
    {"own-stop", stop_own_set},
    {"shutdown", shut_down},
    {"exit-on-errors", exit_on_errors},
    {"usage", print_usage},
    {"close", close_descriptors},
    {"locale", take_locale},
    {"chdir", go_to_root},
    {"file-limit", limit_file_size},
    {"alarm", exit_on_alarm},
    {"cpu", move_to_cpu},
    {"burn", use_cpu_ms},
    {"user", become_user},
    {"shell", run_shell},
    {"kill", send_signal},
    {"default", default_signal},
    {"ignore", ignore_signal},
    {"handle", handle_signal},
    {"terminate", terminate_after},
    {"churn", churn_heap},
    {"exit", exit_with},
    {"thread-exit", end_thread},
    {"die", NULL},
};

static bool is_word(const char *step, const char *word)
{
    return strcspn(step, "=") == strlen(word) && strncmp(step, word, strlen(word)) == 0;
}

static void *run_thread(void *steps)
{
    run_steps(steps, true);
    return NULL;
}

static void run_threads(char **steps, long long count)
{
    pthread_t threads[THREADS_AT_ONCE];

    for (; count > 0; count -= THREADS_AT_ONCE) {
        for (int i = 0; i < count && i < THREADS_AT_ONCE; i++)
            CHECK_OK(pthread_create(&threads[i], NULL, run_thread, steps));
        for (int i = 0; i < count && i < THREADS_AT_ONCE; i++)
            CHECK_OK(pthread_join(threads[i], NULL));
    }
}

static void run_child(char **steps)
{
    int status;
    pid_t child = fork();

    if (child == 0) {
        run_steps(steps, true);
        exit(0);
    }
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, 0);
}

static void run_and_dismiss_child(char **steps)
{
    int done[2], status;
    char byte = 0;
    pid_t child;

    CHECK_OK(pipe(done));
    if ((child = fork()) == 0) {
        run_steps(steps, true);
        CHECK_EQ(write(done[1], &byte, 1), 1);
        pause();
    }
    close(done[1]);
    CHECK_EQ(read(done[0], &byte, 1), 1);
    close(done[0]);
    CHECK_OK(kill(child, SIGTERM));
    CHECK_EQ(waitpid(child, &status, 0), child);
    CHECK_EQ(status, SIGTERM);
}

static void run_at_exit(void)
{
    run_steps(at_exit_steps, true);
}

static void run_block(const char *step, long long number, char **steps)
{
    pthread_t thread;

    if (is_word(step, "threads")) {
        run_threads(steps, number);
    } else if (is_word(step, "background")) {
        CHECK_OK(pthread_create(&thread, NULL, run_thread, steps));
        CHECK_OK(pthread_detach(thread));
    } else if (is_word(step, "fork")) {
        run_child(steps);
    } else if (is_word(step, "dismissed")) {
        run_and_dismiss_child(steps);
    } else if (is_word(step, "atexit")) {
        at_exit_steps = steps;
        CHECK_OK(atexit(run_at_exit));
    } else {
        CHECK(is_word(step, "repeat"));
        while (number-- > 0)
            run_steps(steps, true);
    }
}

static void call(const char *step, const char *next)
{
    static _Thread_local char buffer[NAME_SIZE];
    const char *name = strcmp(step + 1, "NULL") == 0 ? NULL : strcpy(buffer, step + 1);
    int status = *step == '+'   ? PAPI_hl_region_begin(name)
                 : *step == '-' ? PAPI_hl_region_end(name)
                 : *step == '?' ? PAPI_hl_read(name)
                                : PAPI_hl_stop();

    if (status == PAPI_EMISC) /* a background thread has outlived the report */
        pause();
    CHECK_EQ(status, next && *next == '=' ? atoi(next + 1) : PAPI_OK);
}

static void act(const char *step, long long number)
{
    size_t i = 0;

    while (!is_word(step, actions[i].word))
        CHECK(++i < sizeof actions / sizeof *actions);
    if (!actions[i].run)
        _exit(0);
    actions[i].run(number);
}

/* Gives the "]" or NULL that ends the steps. Unless live, it only looks for that. */
static char **run_steps(char **step, bool live)
{
    for (; *step && strcmp(*step, "]") != 0; step++) {
        const char *equals = strchr(*step, '=');
        long long number = equals ? atoll(equals + 1) : 0;

        if (step[1] && strcmp(step[1], "[") == 0) {
            if (live)
                run_block(*step, number, step + 2);
            step = run_steps(step + 2, false);
        } else if (live && (strchr("+-?", **step) || is_word(*step, "stop"))) {
            call(*step, step[1]);
        } else if (live && **step != '=') {
            act(*step, number);
        }
    }
    return step;
}

int main(int argc, char **argv)
{
    (void)argc;
    sem_init(&ready, 0, 0);
    sem_init(&second, 0, 0);
    setvbuf(stdout, NULL, _IOLBF, 0);
    run_steps(argv + 1, true);
    return 0;
}
