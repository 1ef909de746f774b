#!/bin/sh
# papi_hl_output_writer.py.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"
PATH=$TALLY_SOURCE/utils/papi_report:$PATH

# expect_written FILE FILTER EXPECTED FLAG...
expect_written() {
    need python3 jq
    need_json
    file=$1 filter=$2 expected=$3
    shift 3
    run_ok papi_hl_output_writer.py "$@"
    expect cmp "$file" "$out"
    expect_equal "$(jq -c "$filter" "$file")" "$expected"
}

sums_up_by_name() {
    variant run/rank_0.json .
    expect_written papi_sum.json '.sweep | [.region_count, .PAPI_TOT_INS, ."energy:::node".total, ."Number of threads per rank"]' \
        '[2,{"total":7000,"min":1000,"median":3500,"max":6000},400,2]' --source_dir run --notation raw
    expect_equal "$(jq -c '[.write.real_time_nsec, .halo.PAPI_TOT_INS, .solve.PAPI_TOT_CYC]' papi_sum.json)" \
        '[{"total":1000,"min":50,"median":100,"max":300},null,6000]'
    expect_written papi_sum.json '.sweep | [keys_unsorted[:3], .IPC]' '[["Region count","Real time in s","IPC"],1.4]' \
        --source_file run/rank_0.json
}

lists_every_call() {
    variant run/rank_3.json '.threads."0".regions."1" += {PAPI_TOT_INS: {region_value: "6000", read_1: "100"},
        PAPI_TOT_CYC: {region_value: "2000", read_1: "200"}}'
    expect_written papi.json '.ranks."3".threads."0".regions."1".IPC' '{"region_value":3,"read_1":0.5}' \
        --source_dir run --type detail
    expect_written papi.json '.ranks."3".threads."1".regions."0".PAPI_TOT_INS' '"1000"' \
        --source_dir run --type detail --notation raw
}

a_failure_keeps_the_last_result() {
    need python3
    need_json
    echo kept >papi_sum.json
    run papi_hl_output_writer.py --source_dir missing
    expect_status 1
    expect_err missing
    expect_in papi_sum.json kept
}

tells_its_version() {
    need python3
    need_json
    run_ok papi_hl_output_writer.py --version
    expect_out '^papi_hl_output_writer.py \(Tally\) [0-9]'
}

run_cases sums_up_by_name lists_every_call a_failure_keeps_the_last_result tells_its_version
