#!/bin/sh
# The emulated drive's temperature and Soft RoCE's port counters, in the guest that has them.
. "$(dirname "$0")/../support/check.sh"

the_drive_has_a_temperature() {
    need_guest
    expected=$(cat /sys/class/hwmon/hwmon0/temp1_input)
    expect_range "$expected" 20000 90000
    run_ok papi_command_line coretemp:::hwmon0:temp1_input coretemp:::nvme:Composite
    expect_equal "$(grep -Ec "^coretemp:::.*[[:space:]]$expected " "$out")" 2
}

a_ping_pong_sends_its_packets() {
    need_guest
    ping_pong='ibv_rc_pingpong -g 1 -n 100 -s 1024'
    run_ok papi_stat -e infiniband:::rxe0_1_ext:sent_pkts,infiniband:::rxe0_1_ext:rdma_sends -- \
        sh -c "$ping_pong >/dev/null & sleep 1; $ping_pong 192.0.2.1 >/dev/null; wait"
    cat "$out" "$err" >table
    expect_in table 'sent_pkts +400 '
    expect_in table 'rdma_sends +200 '
}

run_cases the_drive_has_a_temperature a_ping_pong_sends_its_packets
