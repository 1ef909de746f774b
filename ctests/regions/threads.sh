#!/bin/sh
# Regions in a program of several threads: whose work they count, where workers' regions go, and the report's size.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

PAPI_EVENTS=perf::PAGE-FAULTS
export PAPI_EVENTS

# Each worker's outermost entries, as PLACE/NAME, with their number.
# shellcheck disable=SC2016
PLACES='.threads."0".regions as $main | [.threads | del(."0")[] | .under as $under | .regions | to_entries[] |
    select(.value.parent_region_id == "-1") | "\($main[$under[.key] // ""].name // "")/\(.value.name)"] |
    group_by(.) | map("\(.[0]):\(length)") | join(" ")'

process_scope_counts_old_and_new_threads() {
    export PAPI_HL_SCOPE=Process
    measure background [ await=1 touch=20000 second ] +all ready threads=4 [ touch=5000 ] await-second -all
    expect_range "$(query 'named("all")."perf::PAGE-FAULTS"')" 40000 49000
    expect_query '[.region_scope, (.threads."0".begins | length), has("unwatched")]' '["process",1,false]'
}

a_region_around_threads_without_regions_is_marked() {
    measure +serial burn=10 -serial +parallel threads=4 [ burn=10 ] -parallel
    expect_query '.threads."0".unwatched | keys' '["1"]'
    expect_range "$(query '.threads."0".unwatched."1"')" 30000000 400000000
    expect_query '.unwatched.cpu_nsec | tonumber >= 40000000' true
}

a_region_that_mostly_sleeps_is_marked_too() {
    need_papi_report
    need_plain_build
    measure +waiting threads=1 [ burn=15 ] sleep=300 -waiting
    run_ok papi_report
    expect_out '^waiting .* partial$'
}

a_region_around_threads_with_regions_is_not_marked() {
    need_plain_build
    measure +parallel threads=4 [ +work burn=20 -work ] -parallel
    expect_query '(.threads."0".unwatched."0" // 0 | tonumber) * 10 < (named("parallel").real_time_nsec | total)' true
}

workers_go_under_the_main_threads_place() {
    measure +predict threads=2 [ +kernel +inner -inner -kernel ] -predict \
        +correct +deep threads=3 [ +kernel -kernel ] -deep -correct threads=1 [ +kernel -kernel ]
    expect_query "$PLACES" '/kernel:1 deep/kernel:3 predict/kernel:2'
}

a_region_that_workers_have_too_is_no_place() {
    measure +solve +sweep threads=2 [ +sweep -sweep ] -sweep +late threads=1 [ +early -early +late -late ] -late -solve
    expect_query "$PLACES" 'solve/early:1 solve/late:1 solve/sweep:2'
}

a_folding_worker_follows_the_main_thread() {
    export PAPI_HL_CALLS=0
    measure background [ repeat=6 [ await=1 repeat=5 [ +kernel -kernel ] second ] ] \
        repeat=3 [ +a ready await-second -a +b ready await-second -b ]
    expect_query "$PLACES" 'a/kernel:1 b/kernel:1'
    expect_query '[named("kernel").region_count]' '["15","15"]'
}

the_budget_is_the_processs_and_loses_no_call() {
    need_plain_build
    measure threads=4 [ repeat=1000 [ names=40 ] ]
    expect_range "$(wc -c <"$report")" 1000000 13000000
    expect_query '[entries | .region_count // 1 | tonumber] | [length < 100000, add]' '[true,160000]'
}

run_cases process_scope_counts_old_and_new_threads a_region_around_threads_without_regions_is_marked \
    a_region_around_threads_with_regions_is_not_marked workers_go_under_the_main_threads_place \
    a_region_that_workers_have_too_is_no_place a_folding_worker_follows_the_main_thread \
    the_budget_is_the_processs_and_loses_no_call a_region_that_mostly_sleeps_is_marked_too
