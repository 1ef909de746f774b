#!/bin/sh
# The vmware component's declarations against VMware's own header. OPEN_VM_TOOLS names a prefix other than /usr.
. "$(dirname "$0")/../support/check.sh"

component=$TALLY_SOURCE/components/vmware
header=${OPEN_VM_TOOLS:-/usr}/include/vmGuestLib/vmGuestLib.h

# Compiles the assertions on standard input, of which there must be at least $1.
assert_all() {
    need "$CC"
    [ -f "$header" ] || skip "$header is missing: install open-vm-tools-dev, or set OPEN_VM_TOOLS"
    sed 's/.*/_Static_assert(&, "&");/' >assertions.c
    expect_range "$(wc -l <assertions.c)" "$1" 99
    # shellcheck disable=SC2086 # CC may hold flags
    run_ok $CC -fsyntax-only -include "$header" -include "$component/guestlib.h" \
        -D'same(type, name)=__builtin_types_compatible_p(guestlib_##type, __typeof__(VMGuestLib_##name))' assertions.c
}

error_codes_match() {
    sed -n 's/^ *GUESTLIB_\([A-Z_]*\),*$/(int)GUESTLIB_\1 == (int)VMGUESTLIB_ERROR_\1/p' "$component/guestlib.h" >list
    assert_all 11 <list
}

function_types_match() {
    printf '%s\n' 'same(opener, OpenHandle)' 'same(action, CloseHandle)' 'same(action, UpdateInfo)' \
        'same(get64, GetSessionId)' >list
    grep -o 'get[0-9]* = "Get[^"]*' "$component/vmware.c" |
        sed 's/\(.*\) = "\(.*\)/same(\1, \2)/' >>list
    assert_all 23 <list
}

run_cases error_codes_match function_types_match
