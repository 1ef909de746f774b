/* Contract tests run unchanged on every scripted machine (scripted.c) and on the real kernel (real.c). */
#ifndef CTESTS_SIM_CONTRACT_PLATFORM_H
#define CTESTS_SIM_CONTRACT_PLATFORM_H

#include "support/check.h"

/* What a machine can count. */
enum ability { NOTHING = 1, ONLY_SOFTWARE = 2, HARDWARE = 4 };
enum { SOFTWARE = ONLY_SOFTWARE | HARDWARE, ANYWHERE = NOTHING | SOFTWARE };

struct contract {
    unsigned machines; /* the abilities of those that it applies to */
    struct test_case test;
};

extern const struct contract contracts[];
extern const size_t contract_count;
#define CONTRACTS(...)                                                                                                 \
    const struct contract contracts[] = {__VA_ARGS__};                                                                 \
    const size_t contract_count = sizeof contracts / sizeof *contracts

/* Real work causes a few more events than these ask for. */
void cause_faults(long long count);
void cause_faults_in_new_thread(long long count);
void cause_switches(long long count);
void execute(long long instructions);

/* Keeps the thread on one CPU of the first kind of core and gives another CPU, or -1. */
int settle_on_one_cpu(void);

pid_t ended_process(void);

extern const bool is_risc_v;

/* Skips the case unless pages offer counts, and times that the library trusts. */
void need_pages_with_times(void);

#endif
