#!/bin/sh
# The commands that describe the library and the machine.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

version_is_the_interfaces() {
    run_ok papi_version
    expect_equal "$(cat "$out")" 'PAPI Version: 7.2.0.0'
}

error_codes_are_all_there() {
    run_ok papi_error_codes
    expect_out '^Error code    0: .'
    expect_out '^Error code  -28: .'
    expect_out '^There are 29 error codes defined$'
    expect_equal "$(sed -n 's/^Error code[^:]*: //p' "$out" | sort -u | wc -l)" 29
}

components_say_why_they_are_off() {
    need_software_events
    run_ok papi_component_avail -d
    for name in $COMPONENTS; do
        expect_out "^Name:   $name +[A-Z]"
    done
    expect_out '^ {32}PMUs supported: .*perf'
    expect_out 'Fast counter read:..[01]$'
    if has_pmu; then
        expect_out '^ {32}Native: [1-9][0-9]+, Preset: [1-9][0-9]*, Counters: [1-9]'
    else
        expect_out '^ {32}Native: [1-9][0-9]+, Preset: 0, Counters: 0$'
        expect_out '^   \\-> Partially disabled: .*PMU'
    fi
    run_ok env PAPI_DISABLE_COMPONENTS=perf_event papi_component_avail
    expect_out '^   \\-> Disabled: .*PAPI_DISABLE_COMPONENTS'
    expect_equal "$(lines '^Name:   perf_event ')" 1
}

components_as_json() {
    need_json
    need_software_events
    run_ok papi_component_avail --json
    expect_out '"name": "perf_event"'
    [ -z "$TALLY_GUEST" ] || return 0
    expect_json '.components[0] | .active and .native_events > 20 and (.pmus | index("perf") != null)'
    expect_json 'all(.components[]; .active or (.reason | length > 10))'
    expect_json '(.hardware_obstacle == null) == (.counters > 0)'
}

_first_data_cache_kb() {
    sed 's/K$//' /sys/devices/system/cpu/cpu0/cache/index0/size 2>/dev/null
}

mem_info_agrees_with_the_kernel() {
    run_ok papi_mem_info
    expect_out '^TLB Information\.$'
    expect_out '^L[1-3] [A-Za-z]+ TLB:$|does not describe its TLBs'
    if size=$(_first_data_cache_kb); then
        expect_equal "$(grep -A 1 '^L1 Data Cache:$' "$out" | tail -n 1)" "$(printf '  Total size:%14s KB' "$size")"
    else
        expect_out 'Total size: +Unknown|does not describe the caches'
    fi
}

hardware_avail_lists_every_cpu() {
    run_ok papi_hardware_avail
    expect_out '^Sockets {31}: [1-9]'
    expect_out '^Numa Node 0 Memory {20}: [1-9][0-9]*MB$'
    expect_equal "$(sed -n 's/^Numa Node .* Threads *: //p' "$out" | wc -w)" "$(grep -c '^processor' /proc/cpuinfo)"
    if size=$(_first_data_cache_kb); then
        expect_out "^L1d Cache {29}: Size/LineSize/Lines/Assoc ${size}KB/"
    fi
}

cpus_keep_the_kernels_numbers() {
    on_machine server papi_hardware_avail
    expect_status 0
    expect_out '^Numa Node 1 Threads +: 9 10 11 12 13 14 15 $'
}

machine_as_json() {
    need_json
    run_ok papi_hardware_avail --json
    expect_out "\"cpus\": $(grep -c '^processor' /proc/cpuinfo),"
    [ -n "$TALLY_GUEST" ] || expect_json '([.numa_nodes[].cpus[]] | length) == .hardware.cpus'
    run_ok papi_mem_info --json
    expect_out '"tlbs": \['
    if [ -z "$TALLY_GUEST" ] && size=$(_first_data_cache_kb); then
        expect_json "any(.caches[]; .level == 1 and .type == \"Data\" and .bytes == $size * 1024)"
    fi
}

run_cases version_is_the_interfaces error_codes_are_all_there components_say_why_they_are_off \
    components_as_json mem_info_agrees_with_the_kernel hardware_avail_lists_every_cpu \
    cpus_keep_the_kernels_numbers machine_as_json
