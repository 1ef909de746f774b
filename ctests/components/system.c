/* io, net and stealtime, on the machine that runs the tests. */
#include <arpa/inet.h>
#include <fcntl.h>
#include <net/if.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "components/readings.h"

static char block[10000];

static void need_io(void)
{
    if (access("/proc/self/io", R_OK) != 0)
        skip("this kernel has no /proc/self/io");
}

static void *write_blocks(void *count)
{
    int fd = open("/dev/null", O_WRONLY);

    for (int i = 0; i < *(const int *)count; i++)
        CHECK_EQ(write(fd, block, sizeof block), sizeof block);
    close(fd);
    return NULL;
}

static void ten_megabytes_written_by_any_thread_read_exactly_that(void)
{
    long long values[2];

    need_io();
    int set = FILLED_SET("io:::wchar", "syscw");
    CHECK_OK(PAPI_start(set));
    write_blocks(&(int){400});
    in_thread(write_blocks, &(int){600});
    CHECK_OK(PAPI_stop(set, values));
    CHECK(values[0] == 10000000 && values[1] == 1000);
    check_type("io:::wchar", PAPIX_KIND_TOTAL, PAPIX_SCOPE_PROCESS, "bytes");
}

static void *read_often(void *unused)
{
    int set = started("io:::rchar");

    for (int i = 0; i < 200; i++)
        value_of(set);
    return unused;
}

static void the_librarys_own_reads_are_not_counted(void)
{
    long long values[2];

    need_io();
    skip_under_tsan("reads files of its own");
    int fd = open("/dev/zero", O_RDONLY), other = started("io:::rchar"), net = started("net:::lo:rx:bytes");
    int set = FILLED_SET("io:::rchar", "io:::syscr");
    CHECK_OK(PAPI_start(set));
    for (int i = 0; i < 100; i++) {
        CHECK_EQ(read(fd, block, 1000), 1000);
        CHECK_OK(PAPI_read(set, values));
        CHECK_EQ(values[0], 1000 * (i + 1));
        CHECK_EQ(values[1], i + 1);
        value_of(other);
    }
    value_of(net);
    in_thread(read_often, NULL);
    CHECK_OK(PAPI_stop(set, values));
    CHECK_EQ(values[0], 100000);
}

static void a_forked_child_counts_its_own(void)
{
    need_io();
    value_of(started("io:::rchar"));
    pid_t child = fork();
    if (child == 0) {
        int set = started("io:::rchar"), fd = open("/dev/zero", O_RDONLY);

        CHECK_EQ(read(fd, block, sizeof block), sizeof block);
        CHECK_EQ(value_of(set), sizeof block);
        CHECK_EQ(flags_of(set), 0);
        _exit(0);
    }
    check_child(child);
}

static void an_attached_process_is_read_until_it_is_reaped(void)
{
    int go[2];

    need_io();
    CHECK_OK(pipe(go));
    pid_t child = fork();
    if (child == 0) {
        CHECK_EQ(read(go[0], block, 1), 1);
        write_blocks(&(int){7});
        _exit(0);
    }
    int set = FILLED_SET("io:::wchar"), before = open_descriptors();
    CHECK_OK(PAPI_attach(set, (unsigned long)child));
    CHECK_OK(PAPI_start(set));
    CHECK_EQ(write(go[1], "", 1), 1);
    CHECK_OK(waitid(P_PID, (id_t)child, &(siginfo_t){0}, WEXITED | WNOWAIT));
    CHECK_EQ(value_of(set), 7 * sizeof block);
    check_child(child);
    check_read_fails(set, "reaped");
    PAPI_shutdown();
    CHECK_EQ(open_descriptors(), before);
}

static void loopback_traffic_is_exact_in_a_namespace_of_its_own(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(4000), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    long long values[3];

    if (unshare(CLONE_NEWNET) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0)
        skip("this user may not make a network namespace");
    int fd = socket(AF_INET, SOCK_DGRAM, 0);
    CHECK_OK(ioctl(fd, SIOCSIFFLAGS, &(struct ifreq){.ifr_name = "lo", .ifr_flags = IFF_UP}));
    CHECK_OK(bind(fd, (const struct sockaddr *)&address, sizeof address));
    int set = FILLED_SET("net:::lo:rx:bytes", "lo:tx:packets", "net:::lo:tx:byte");
    CHECK_OK(PAPI_start(set));
    for (int i = 0; i < 1000; i++) {
        CHECK_EQ(sendto(fd, block, 1000, 0, (const struct sockaddr *)&address, sizeof address), 1000);
        CHECK_EQ(recv(fd, block, sizeof block, 0), 1000);
    }
    CHECK_OK(PAPI_stop(set, values));
    CHECK(values[0] == 1028000 && values[1] == 1000 && values[2] == 1028000);
    check_type("net:::lo:rx:bytes", PAPIX_KIND_TOTAL, PAPIX_SCOPE_NODE, "bytes");
}

static long long stolen_microseconds(void)
{
    FILE *file = fopen("/proc/stat", "r");
    char line[256], *next = line + strlen("cpu");
    long long ticks = 0;

    CHECK(file && fgets(line, sizeof line, file));
    fclose(file);
    for (int i = 0; i < 8; i++)
        ticks = strtoll(next, &next, 10);
    return ticks * 1000000 / sysconf(_SC_CLK_TCK);
}

static void stolen_time_lies_between_the_kernels_own_readings(void)
{
    long long before = stolen_microseconds();
    int set = started("stealtime:::TOTAL");
    long long just_after = stolen_microseconds();

    burn(30);
    long long just_before = stolen_microseconds(), value = value_of(set);
    CHECK_RANGE(value, just_before - just_after, stolen_microseconds() - before);
}

static void a_domain_that_cannot_be_told_apart_is_refused(void)
{
    int set = FILLED_SET("stealtime:::TOTAL");

    CHECK_EQ(set_domain_of(set, PAPI_DOM_USER), PAPI_ENOSUPP);
    CHECK_OK(set_domain_of(set, PAPI_DOM_USER | PAPI_DOM_KERNEL));
    CHECK_OK(multiplex(set));
}

TEST_MAIN(CASE(ten_megabytes_written_by_any_thread_read_exactly_that), CASE(the_librarys_own_reads_are_not_counted),
          CASE(a_forked_child_counts_its_own), CASE(an_attached_process_is_read_until_it_is_reaped),
          CASE(loopback_traffic_is_exact_in_a_namespace_of_its_own),
          CASE(stolen_time_lies_between_the_kernels_own_readings), CASE(a_domain_that_cannot_be_told_apart_is_refused))
