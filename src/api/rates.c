/* The rate calls. A thread measures one rate at a time: asking for another begins afresh. */
#include "api/rates.h"

#include <stddef.h>

#include "api/guard.h"
#include "api/implicit.h"
#include "api/own_set.h"

/* Each kind of rate needs one more of the events than the kind before it. */
enum kind { PER_SECOND, PER_CYCLE, WITH_REFERENCE };
enum { EVENT, CYCLES, REFERENCE, ROLES };

struct interval {
    long long real_ns;
    long long cpu_ns;
    long long counts[ROLES];
};

static _Thread_local struct {
    enum kind kind;
    int code;
    int places[ROLES]; /* in the set; ROLES for an event that is not counted */
    long long real_ns;
    long long cpu_ns;
    struct interval total;
} rate;

static bool has_reference_cycles(void)
{
    static atomic_bool warned;
    bool available = PAPI_query_event(PAPI_REF_CYC) == PAPI_OK;

    if (!available)
        warn_once(&warned, "PAPI_epc gives 0 reference cycles, since PAPI_REF_CYC cannot count here");
    return available;
}

static int begin(enum kind kind, int code)
{
    int codes[ROLES] = {code}, count = 1;
    int status = implicit_init(PAPI_LOW_LEVEL_INITED);

    if (status != PAPI_OK)
        return api_result(status);
    /* A mistaken code must not end the rate that is being measured. */
    status = PAPI_query_event(code);
    if (status != PAPI_OK)
        return status;
    rate.places[EVENT] = 0;
    for (int role = CYCLES; role < ROLES; role++) {
        int helper = role == CYCLES ? PAPI_TOT_CYC : PAPI_REF_CYC;

        if (helper == code) {
            rate.places[role] = 0;
        } else if (role <= (int)kind && (role == CYCLES || has_reference_cycles())) {
            rate.places[role] = count;
            codes[count++] = helper;
        } else {
            rate.places[role] = ROLES;
        }
    }
    status = own_set_start(RATE_SET, codes, count);
    rate.kind = kind;
    rate.code = code;
    rate.total = (struct interval){0};
    rate.real_ns = PAPI_get_real_nsec();
    rate.cpu_ns = PAPI_get_virt_nsec();
    return status;
}

/* What has happened since the last call; nothing, at the first. */
static int measure(enum kind kind, int code, struct interval *interval)
{
    long long values[ROLES + 1] = {0};
    int set = own_set_handle(RATE_SET);

    *interval = (struct interval){0};
    if (set == PAPI_NULL || rate.kind != kind || rate.code != code)
        return begin(kind, code);
    int status = PAPI_accum(set, values);
    if (status != PAPI_OK)
        return status;
    interval->cpu_ns = PAPI_get_virt_nsec() - rate.cpu_ns;
    interval->real_ns = PAPI_get_real_nsec() - rate.real_ns;
    for (int role = EVENT; role < ROLES; role++)
        interval->counts[role] = values[rate.places[role]];
    rate.cpu_ns += interval->cpu_ns;
    rate.real_ns += interval->real_ns;
    rate.total.cpu_ns += interval->cpu_ns;
    rate.total.real_ns += interval->real_ns;
    rate.total.counts[EVENT] += interval->counts[EVENT];
    return PAPI_OK;
}

static float ratio(double dividend, long long divisor)
{
    return divisor > 0 ? (float)(dividend / (double)divisor) : 0;
}

static void give(const struct interval *interval, float *real_time, float *process_time, long long *count)
{
    *real_time = ratio((double)interval->real_ns, 1000000000);
    *process_time = ratio((double)interval->cpu_ns, 1000000000);
    *count = interval->counts[EVENT];
}

static int refuse_null(void)
{
    return api_result(fail(PAPI_EINVAL, "an argument is NULL; a rate call needs a place for each of its results"));
}

int rate_in_millions(int code, enum rate_span span, float *real_time, float *process_time, long long *count,
                     float *millions)
{
    struct interval last;

    if (!real_time || !process_time || !count || !millions)
        return refuse_null();
    int status = measure(PER_SECOND, code, &last);
    if (status != PAPI_OK)
        return status;
    give(span == SINCE_FIRST_CALL ? &rate.total : &last, real_time, process_time, count);
    *millions = ratio((double)last.counts[EVENT] * 1000, last.cpu_ns);
    return PAPI_OK;
}

int PAPI_flips_rate(int code, float *real_time, float *process_time, long long *instructions, float *mflips)
{
    if (code != PAPI_FP_INS && code != PAPI_VEC_SP && code != PAPI_VEC_DP)
        return api_result(fail(PAPI_ENOEVNT, "PAPI_flips_rate takes only PAPI_FP_INS, PAPI_VEC_SP or PAPI_VEC_DP"));
    return rate_in_millions(code, SINCE_LAST_CALL, real_time, process_time, instructions, mflips);
}

int PAPI_flops_rate(int code, float *real_time, float *process_time, long long *operations, float *mflops)
{
    if (code != PAPI_FP_OPS && code != PAPI_SP_OPS && code != PAPI_DP_OPS)
        return api_result(fail(PAPI_ENOEVNT, "PAPI_flops_rate takes only PAPI_FP_OPS, PAPI_SP_OPS or PAPI_DP_OPS"));
    return rate_in_millions(code, SINCE_LAST_CALL, real_time, process_time, operations, mflops);
}

int PAPI_ipc(float *real_time, float *process_time, long long *instructions, float *ipc)
{
    struct interval last;

    if (!real_time || !process_time || !instructions || !ipc)
        return refuse_null();
    int status = measure(PER_CYCLE, PAPI_TOT_INS, &last);
    if (status != PAPI_OK)
        return status;
    give(&last, real_time, process_time, instructions);
    *ipc = ratio((double)last.counts[EVENT], last.counts[CYCLES]);
    return PAPI_OK;
}

int PAPI_epc(int code, float *real_time, float *process_time, long long *reference_cycles, long long *core_cycles,
             long long *events, float *epc)
{
    struct interval last;

    if (!real_time || !process_time || !reference_cycles || !core_cycles || !events || !epc)
        return refuse_null();
    int status = measure(WITH_REFERENCE, code ? code : PAPI_TOT_INS, &last);
    if (status != PAPI_OK)
        return status;
    give(&last, real_time, process_time, events);
    *reference_cycles = last.counts[REFERENCE];
    *core_cycles = last.counts[CYCLES];
    *epc = ratio((double)last.counts[EVENT], last.counts[CYCLES]);
    return PAPI_OK;
}

int PAPI_rate_stop(void)
{
    if (own_set_handle(RATE_SET) == PAPI_NULL)
        return api_result(fail(PAPI_ENOEVNT, "this thread is measuring no rate; a call such as PAPI_ipc begins one"));
    return own_set_end(RATE_SET, NULL);
}
