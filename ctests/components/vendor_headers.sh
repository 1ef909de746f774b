#!/bin/sh
# The GPU tests again, with stand-ins that are built against the vendors' own headers. NVML_INCLUDE and ROCM_INCLUDE
# name the folders that hold nvml.h and rocm_smi/.
# shellcheck disable=SC2086 # CC may hold flags
. "$(dirname "$0")/../support/check.sh"

# try_with_header HEADER FOLDER SOURCE LIBRARY CASE...
try_with_header() {
    need "$CC"
    [ -f "$2/$1" ] || skip "$2/$1 is missing"
    mkdir lib
    run_ok $CC -DVENDOR_HEADER -I"$2" -fPIC -shared "$TALLY_SOURCE/ctests/components/$3" -o "$4"
    shift 4
    run_ok env STAND_INS="$PWD" "$TALLY_BUILD/obj/ctests/components/gpus" "$@"
    expect_equal "$(grep -c '^PASS' "$out")" $#
}

nvml_agrees_with_nvidias_header() {
    try_with_header nvml.h "${NVML_INCLUDE:-/usr/local/cuda/include}" nvml_stand_in.c libnvidia-ml.so.1 \
        nvml_reads_each_level_from_its_own_place nvml_offers_only_what_each_gpu_answers \
        nvml_energy_is_a_total_until_the_gpu_is_lost
}

rocm_smi_agrees_with_amds_header() {
    folder=${ROCM_INCLUDE:-/usr/include}
    ! grep -qs has_deep_sleep "$folder/rocm_smi/rocm_smi.h" || skip "the case expects the header of ROCm 5"
    try_with_header rocm_smi/rocm_smi.h "$folder" rocm_stand_in.c lib/librocm_smi64.so \
        rocm_reads_each_level_from_its_own_place rocm_energy_is_scaled_and_summed
}

run_cases nvml_agrees_with_nvidias_header rocm_smi_agrees_with_amds_header
