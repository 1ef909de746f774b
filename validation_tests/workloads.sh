#!/bin/sh
# The counts that the workloads claim, against those of valgrind's simulated CPU.
# shellcheck source=ctests/support/check.sh
. "$(dirname "$0")/../ctests/support/check.sh"

run_workload=$TALLY_BUILD/obj/validation_tests/run_workload

# Turns callgrind's output into lines of a preset and its count.
simulated_counts() {
    awk '/^events:/ { for (i = 2; i <= NF; i++) column[i] = $i }
         /^totals:/ { for (i = 2; i <= NF; i++) n[column[i]] = $i }
         /^jcnd=/ { split($1, parts, "[=/]"); taken += parts[2] }
         /^jump=/ { split($1, parts, "="); jumps += parts[2] }
         function show(preset, count) { printf "PAPI_%s %d\n", preset, count }
         END {
             show("TOT_INS", n["Ir"]); show("LD_INS", n["Dr"]); show("SR_INS", n["Dw"])
             show("LST_INS", n["Dr"] + n["Dw"]); show("L1_LDM", n["D1mr"]); show("L1_STM", n["D1mw"])
             show("L1_DCM", n["D1mr"] + n["D1mw"]); show("BR_INS", n["Bc"] + jumps); show("BR_CN", n["Bc"])
             show("BR_UCN", jumps); show("BR_TKN", taken); show("BR_NTK", n["Bc"] - taken)
             show("L1_ICM", n["I1mr"]); show("BR_MSP", n["Bcm"]); show("BR_PRC", n["Bc"] - n["Bcm"])
         }' "$1"
}

# agrees WORKLOAD SLACK PRESET...: each claim is within SLACK of valgrind's count, which includes the call.
agrees() {
    workload=$1 slack=$2
    shift 2
    need valgrind
    case $CC in i?86-*) skip "there are no workloads for 32-bit x86" ;; esac
    case $CFLAGS in *-fsanitize*) skip "valgrind cannot run a build with sanitizers" ;; esac
    run valgrind -q --tool=callgrind --cache-sim=yes --branch-sim=yes --collect-jumps=yes --dump-instr=yes \
        --toggle-collect=measured_run --callgrind-out-file=profile "$run_workload" "$workload"
    [ "$status" -ne 77 ] || skip "$(cat "$out")"
    ! grep -Eq 'debuginfo reader|unhandled instruction' "$err" || skip "this valgrind is too old for the compiler"
    expect_status 0
    simulated_counts profile >simulated
    for preset; do
        claimed=$(sed -n "s/^PAPI_$preset //p" "$out")
        expect [ -n "$claimed" ]
        expect_range "$(sed -n "s/^PAPI_$preset //p" simulated)" $((claimed - slack)) $((claimed + slack))
    done
}

instructions() { agrees additions 100 TOT_INS BR_INS; }
taken_branches() { agrees taken_branches 1000 BR_INS BR_CN BR_UCN BR_TKN BR_NTK BR_MSP; }
untaken_branches() { agrees untaken_branches 1000 BR_INS BR_CN BR_UCN BR_TKN BR_NTK BR_MSP LST_INS; }
jumps() { agrees jumps 1000 BR_INS BR_CN BR_UCN BR_TKN BR_NTK; }
mispredictions() { agrees random_branch 2000 BR_MSP BR_PRC; }
loads() { agrees loads 100 TOT_INS LD_INS SR_INS LST_INS; }
stores() { agrees stores 100 LD_INS SR_INS LST_INS; }
load_hits() { agrees loads_in_l1 100 L1_LDM L1_DCM; }
load_misses() { agrees loads_past_l1 100 L1_LDM L1_STM L1_DCM; }
store_misses() { agrees stores_past_l1 100 L1_LDM L1_STM; }
fetch_misses() { agrees calls_past_l1 2000 L1_ICM; }

# The larger walks differ from the smaller only in size.
each_runs_or_says_why_not() {
    run_ok "$run_workload"
    expect_out '^double_512$'
    for workload in $("$run_workload" | grep -Ev '_l3|past_l2|stores_past_tlb|calls_past'); do
        run "$run_workload" "$workload"
        if [ "$status" -eq 77 ]; then expect_out 'CPU lacks|cache|memory|written for'; else expect_out '^ran$'; fi
    done
}

run_cases instructions taken_branches untaken_branches jumps mispredictions loads stores load_hits load_misses \
    store_misses fetch_misses each_runs_or_says_why_not
