#!/bin/sh
# The limits that docs/report-format.md states, each at the limit and past it.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

a_pipe_does_not_get_past_the_size() {
    need_json
    status=0
    { cat "$sample" && yes "$(printf '%4000s' '')" | head -c 1100000000; } | papi_report /dev/stdin >"$out" 2>"$err" || status=$?
    expect_status 1
    expect_err 'larger than 1 GiB'
    run papi_report /dev/zero
    expect_err 'NUL byte'
}

events_and_levels() {
    for count in 0:1024 1:1025; do
        simple events.json 1 1 ".event_definitions += ([range(${count#*:} - 1) | {key: \"E\\(.)\", value: {}}] | from_entries)"
        simple levels.json 1 1 ".threads[].regions = ([range(${count#*:}) | {key: tostring, value: entry(\"a\"; . - 1; 1; 1)}] |
            from_entries)"
        for file in events.json levels.json; do
            run papi_report "$file"
            expect_status "${count%:*}"
        done
    done
    expect_err 'more than 1024 deep'
}

run_cases a_pipe_does_not_get_past_the_size events_and_levels
