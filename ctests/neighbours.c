/* What else may be in the library's process: a seccomp filter, and the program's own use of libpfm4. */
#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <linux/filter.h>
#include <linux/seccomp.h>

#include "support/scenes.h"

static void block_perf_event_open(unsigned error)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};

    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0)
        skip("this kernel has no seccomp filters");
}

static void check_filter_is_recognised(unsigned error, const char *words)
{
    int set = SET_OF(FAULTS);

    /* First a filter that comes after init, then one that was there before. */
    block_perf_event_open(error);
    CHECK_EQ(PAPI_add_named_event(set, "perf::TASK-CLOCK"), PAPI_EPERM);
    CHECK_REASON(words);
    PAPI_shutdown();
    init_library();
    CHECK_CONTAINS(PAPI_get_component_info(0)->disabled_reason, words);
    CHECK_EQ(PAPI_query_event(PAPI_TOT_INS), PAPI_EPERM);
    CHECK_REASON(words);
}

static void a_filter_that_gives_eperm_is_recognised(void)
{
    check_filter_is_recognised(EPERM, "a seccomp filter blocks");
}

static void a_filter_that_gives_eacces_is_the_second_suspect(void)
{
    check_filter_is_recognised(EACCES, "and then whether the process's seccomp filter");
}

static void a_filter_that_gives_enosys_is_recognised(void)
{
    check_filter_is_recognised(ENOSYS, "a seccomp filter blocks");
}

static void the_program_may_use_libpfm4_too(void)
{
    void *addresses[] = {dlsym(RTLD_DEFAULT, "pfm_initialize"), dlsym(RTLD_DEFAULT, "pfm_find_event")};
    int (*initialize)(void), (*find_event)(const char *name);

    if (!addresses[0] || !addresses[1])
        skip("libpfm4 is linked statically");
    memcpy(&initialize, &addresses[0], sizeof initialize);
    memcpy(&find_event, &addresses[1], sizeof find_event);
    CHECK_EQ(initialize(), 0);
    for (int life = 0; life < 3; life++) {
        CHECK_OK(PAPI_start(SET_OF(FAULTS)));
        PAPI_shutdown();
        CHECK(find_event(FAULTS) >= 0);
    }
}

TEST_MAIN(CASE(a_filter_that_gives_eperm_is_recognised), CASE(a_filter_that_gives_eacces_is_the_second_suspect),
          CASE(a_filter_that_gives_enosys_is_recognised), CASE(the_program_may_use_libpfm4_too))
