#include "regions/launch.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The first that is set wins: mpirun may be started from inside a Slurm step, whose variables it passes on. */
static const struct launcher {
    const char *rank, *ranks;
} launchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"ALPS_APP_PE", NULL},
    {"PMI_RANK", "PMI_SIZE"},
    {"PMIX_RANK", NULL},
    {"PALS_RANKID", NULL},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

static const struct job_name {
    const char *prefix, *job, *step;
} job_names[] = {
    {"pmix", "PMIX_NAMESPACE", NULL},
    {"pals", "PALS_APID", NULL},
    {"alps", "ALPS_APP_ID", NULL},
    {"slurm", "SLURM_JOB_ID", "SLURM_STEP_ID"},
};

/* -1 unless the variable holds a whole number. */
static int number_in(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;
    char *end;
    long long number;

    if (!text)
        return -1;
    number = strtoll(text, &end, 10);
    return end == text || *end || number < 0 || number > INT_MAX ? -1 : (int)number;
}

static bool find_rank(struct launch *launch)
{
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        int rank = number_in(launchers[i].rank), ranks = number_in(launchers[i].ranks);

        if (rank >= 0) {
            launch->rank = rank;
            launch->ranks = ranks > rank ? ranks : 0;
            return true;
        }
    }
    return false;
}

static void name_after_job(struct launch *launch)
{
    for (size_t i = 0; i < sizeof job_names / sizeof *job_names; i++) {
        const struct job_name *name = &job_names[i];
        const char *job = getenv(name->job), *step = name->step ? getenv(name->step) : "";

        if (job && *job && step) {
            snprintf(launch->run, sizeof launch->run, "%s-%.96s%s%.16s", name->prefix, job, *step ? "." : "", step);
            return;
        }
    }
}

static void keep_plain_characters(char *text)
{
    while (*(text += strspn(text, RUN_CHARACTERS)))
        *text = '_';
}

bool launch_read_status(pid_t pid, struct process_status *status)
{
    enum { STATE = 3, THREADS = 20, START = 22 };
    char text[512];
    const char *at;
    ssize_t size;
    int file;

    snprintf(text, sizeof text, "/proc/%d/stat", (int)pid);
    if ((file = open(text, O_RDONLY | O_CLOEXEC)) < 0)
        return false;
    size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    at = strrchr(text, ')');
    for (int field = STATE; at && (at = strchr(at + 1, ' ')); field++) {
        if (field == STATE)
            status->state = at[1];
        if (field == THREADS)
            status->threads = strtol(at, NULL, 10);
        if (field == START) {
            status->start = strtoull(at, NULL, 10);
            return true;
        }
    }
    return false;
}

void launch_identify(struct launch *launch, pid_t pid, struct timespec start)
{
    struct process_status status = {.start = (unsigned long long)start.tv_nsec};
    struct tm date = {0};
    char stamp[24] = "";

    *launch = (struct launch){.pid = getpid(), .program_pid = pid, .is_forked = getpid() != pid};
    gethostname(launch->host, sizeof launch->host - 1);
    launch_read_status(launch->pid, &status);
    snprintf(launch->process, sizeof launch->process, "%s-%d-%llu", launch->host, (int)launch->pid, status.start);
    keep_plain_characters(launch->process);
    gmtime_r(&start.tv_sec, &date);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", &date);
    snprintf(launch->started, sizeof launch->started, "%s.%06dZ", stamp, (int)(start.tv_nsec / 1000));

    /* A job of one rank may be an interactive shell, in which each program is a run of its own. */
    if (find_rank(launch) && launch->ranks != 1) {
        name_after_job(launch);
    } else {
        launch->ranks = 1;
        strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", &date);
        snprintf(launch->run, sizeof launch->run, "%s-%s-%d", stamp, launch->host, (int)pid);
    }
    keep_plain_characters(launch->run);
}
