#!/bin/sh
# The Fortran headers, the module and the exported names.
. "$(dirname "$0")/../support/check.sh"

include=$TALLY_BUILD/obj/include

# shellcheck disable=SC2086 # FC may hold flags
compile() {
    need "$FC"
    run $FC -I"$include" -c "$@"
}

calls() {
    sed -n 's/^ *interface \(PAPIF_[a-z_]*\).*/\1/p' "$include/papi.f90"
}

each_call_is_exported_in_four_spellings() {
    need nm
    expect_equal "$(calls | wc -l)" 94
    for name in $(calls | tr '[:upper:]' '[:lower:]'); do
        printf '%s\n' "$name" "${name}_" "${name}__" "$(echo "$name" | tr '[:lower:]' '[:upper:]')"
    done >wanted
    printf '%s\n' PAPIF_num_cmp_hwctrs PAPIF_num_hwctrs PAPIF_unlock papif_unregster_thread_ >>wanted
    for library in "$TALLY_BUILD"/lib/libpapi.so "$TALLY_BUILD"/lib/libpapi.a; do
        [ -f "$library" ] || continue
        nm -g "$library" | awk '$2 ~ /^[TWD]$/ { print $3 }' >exported
        expect_equal "$(grep -vxFf exported wanted || true)" ''
    done
}

each_call_is_tested_and_in_the_manual_with_its_arguments() {
    for name in $(calls); do
        expect_in "$TALLY_SOURCE/ctests/fortran/calls.f90" "call $name\("
    done
    tr -d ' &\n' <"$include/papi.f90" | grep -o 'subroutinePAPIF_[a-z_]*([^)]*)' | sed s/subroutine// >headings
    sed 's/\\f[BIRP]//g' "$TALLY_SOURCE/man/man3/PAPIF.3" | tr -d ' \n' >manual
    while read -r heading; do
        grep -qF "$heading" manual || fail "PAPIF.3 lacks $heading"
    done <headings
}

# A program in the subset that both forms share, which gets its constants from the line $1.
uses_constants() {
    cat <<END
      program constants
      implicit none
$1
      integer events(2)
      data events /PAPI_TOT_CYC, PAPI_TOT_INS/
      integer, parameter :: a = 1/(PAPI_L1_ICM - (PAPI_L1_DCM))
      integer, parameter :: b = PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA
      print *, events, a, b, PAPI_VER_CURRENT, PAPIF_DMEM_MAXVAL
      end
END
}

headers_are_valid_in_both_forms() {
    for file in fixed.F free.F90; do
        for line in '#include "fpapi.h"' '#include "f77papi.h"' \
            "      include 'f77papi.h'" "      include 'f90papi.h'"; do
            uses_constants "$line" >"$file"
            compile "$file"
            expect_status 0
            expect_empty "$err"
        done
    done
}

reads_into() {
    printf '%s\n' 'use papi' "integer($1) :: values(2)" 'integer :: check' 'call PAPIF_read(0, values, check)' end
}

module_rejects_the_wrong_integer_kind() {
    reads_into 8 >right.f90
    compile right.f90
    expect_status 0
    reads_into 4 >wrong.f90
    compile wrong.f90
    expect_failure
}

each_extension_has_a_fortran_call() {
    calls >known
    sed -n 's/^[a-zA-Z].*[ *]PAPIX_\([a-z_]*\)(.*/PAPIF_\1/p' "$TALLY_SOURCE/src/include/papi_ext.h" >wanted
    expect_in wanted PAPIF_read_raw
    expect_equal "$(grep -vxFf known wanted || true)" ''
}

module_serves_default_integers_of_eight_bytes() {
    printf '%s\n' 'use papi' 'integer :: set, check, values(2)' 'call PAPIF_add_event(set, PAPI_TOT_INS, check)' \
        'call PAPIF_add_events(set, [PAPI_TOT_CYC], 1, check)' 'call PAPIF_read(set, values, check)' end >wide.f90
    echo end >empty.f90
    compile -fdefault-integer-8 empty.f90
    [ "$status" = 0 ] || skip "$FC has no -fdefault-integer-8"
    compile -fdefault-integer-8 wide.f90
    expect_status 0
}

constants_have_the_values_of_papi_h() {
    need "$CC"
    sed -n 's/^#define \([^ ]*\) \(.*\)/_Static_assert((int)\1 == \2, "\1");/p' "$include/fpapi.h" >constants.c
    expect_in constants.c 'PAPI_REF_CYC == -2147483541,'
    expect_in constants.c 'PAPI_PRESET_ENUM_AVAIL == 3,'
    # shellcheck disable=SC2086 # CC may hold flags
    run_ok $CC -fsyntax-only -include "$TALLY_SOURCE/src/include/papi_ext.h" constants.c
}

run_cases each_call_is_exported_in_four_spellings each_call_is_tested_and_in_the_manual_with_its_arguments \
    headers_are_valid_in_both_forms module_rejects_the_wrong_integer_kind \
    each_extension_has_a_fortran_call module_serves_default_integers_of_eight_bytes constants_have_the_values_of_papi_h
