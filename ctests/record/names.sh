#!/bin/sh
# Functions get their names and lines whichever tools built them, and never another's.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/support.sh"

# _build COMPILER FLAG...: the workload, as ./program.
_build() {
    need "$1"
    run_ok "$@" -D_GNU_SOURCE -O2 -fomit-frame-pointer -I"$TALLY_SOURCE/ctests" "$TALLY_SOURCE/ctests/record/workload.c" \
        "$TALLY_SOURCE/ctests/record/work.c" -ldl -lpthread -o program
}

_expect_lines_and_stacks() {
    record --stack-size 4 -e "$faults" -c 37 ./program faults 40
    expect_three_to_one
    expect_range "$(cell total_percent function light line "$(line_of 'inlined call')")" 23 27
    expect_range "$(cell total_percent function main)" 98 100
}

compilers_linkers_and_debug_formats_agree() {
    for flags in '-g -no-pie' '-gdwarf-4 -static' '-g -flto' '-g -gz' '-g -gsplit-dwarf'; do
        # shellcheck disable=SC2086 # a list of words
        _build gcc $flags
        _expect_lines_and_stacks
    done
    need ld.lld
    _build clang -g -fuse-ld=lld
    _expect_lines_and_stacks
}

two_programs_at_one_address_keep_their_names() {
    _build gcc -g -no-pie -Dheavy=other
    mv program first
    _build gcc -g -no-pie
    record --stack-size 4 -e "$faults" -c 37 sh -c './first faults 20; ./program faults 20'
    run_ok papi_report --csv p.prof
    expect_range "$(cell self function other)" 5600 6400
    expect_range "$(cell self function heavy)" 5600 6400
}

a_separate_debug_file_is_found() {
    need objcopy
    _build gcc -g
    objcopy --only-keep-debug program program.debug
    objcopy --strip-all --add-gnu-debuglink=program.debug program
    _expect_lines_and_stacks
}

code_without_a_symbol_is_not_named_after_its_neighbour() {
    need objcopy
    _build gcc
    objcopy --strip-symbol=heavy program
    record -e "$faults" -c 37 ./program faults 40
    run_ok papi_report p.prof
    expect_out '^7[3-7]\.[0-9]% .* program\+0x[0-9a-f]+$'
    expect_out '^2[3-7]\.[0-9]% .* light$'
    run_ok papi_report --lines p.prof
    expect_no_out 'work\.c'
}

a_program_that_was_replaced_lends_no_names() {
    need_recording
    _build gcc -g -Dheavy=other
    mv program next
    _build gcc -g
    papi_record -e "$faults" -c 37 -o p.prof sh -c 'until [ -e go ]; do sleep 0.02; done
        ./program faults 10; cat next >program; touch done' 2>"$err" &
    await p.prof
    kill -STOP $!
    touch go
    await 'done'
    kill -CONT $!
    wait $! || fail "papi_record failed"
    run_ok papi_report p.prof
    expect_no_out ' other$'
    expect_out 'program has no names'
}

cpp_names_are_readable() {
    need g++
    cat >grid.cpp <<'C'
namespace grid {
template <class T> struct Field {
    volatile T cell;
    __attribute__((always_inline)) void add(T amount) { cell = cell + amount; }
    __attribute__((noinline)) void relax(int times) { for (int i = 0; i < times; i++) add(1); }
};
}
int main() { grid::Field<double>{}.relax(50000000); }
C
    run_ok g++ -O2 -g grid.cpp -o program
    record -g ./program
    run_ok papi_report --folded p.prof
    expect_out ';main;grid::Field<double>::relax\(int\);grid::Field<double>::add\(double\) [0-9]+$'
    run_ok papi_report --callers 'grid::Field<double>::relax' p.prof
    expect_out 'grid\.cpp:8 +main$'
}

fortran_names_are_readable() {
    need gfortran
    cat >heat.f90 <<'F'
module heat
contains
  subroutine relax(x)
    real, volatile :: x
    do i = 1, 50000000
      x = x + 1
    end do
  end subroutine
end module
subroutine driver(x)
  use heat
  call relax(x)
  print *, x
end subroutine
program simulate
  x = 0
  call driver(x)
  print *, x
end program
F
    run_ok gfortran -O2 -fno-inline -g heat.f90 -o program
    record -g ./program
    run_ok papi_report --folded p.prof
    expect_out ';simulate;driver;heat::relax [0-9]+$'
}

# Both sample one run, so they differ by chance alone. Each of perf's first ten is within three times our error.
a_real_program_agrees_with_perf() {
    need perf python3
    python=$(python3 -c 'import sys; print(sys.executable)')
    perf record -q -e cpu-clock:u -o perf.data true >/dev/null 2>&1 || skip "perf cannot record here"
    record -e perf::CPU-CLOCK -F 2003 perf record -q -N --no-bpf-event -e cpu-clock:u -F 1999 -o perf.data \
        "$python" -c 'import json
for i in range(12): sorted(json.loads(json.dumps({str(k): [k, k / 3] for k in range(30000)})).items(), key=str)'
    perf report -i perf.data --stdio --no-demangle --sort dso,sym -t "$(printf '\t')" 2>/dev/null >theirs
    [ "$(grep -v '^#' theirs | head -n 10 | grep -c ' 0x')" = 0 ] || skip "this Python has no symbol table"
    run_ok papi_report --json --no-inline p.prof
    "$python" - "$out" theirs >compared <<'P' || fail "$(cat compared)"
import collections, json, sys
rows = [r for r in json.load(open(sys.argv[1]))["events"][0]["functions"] if "python" in (r["object"] or "").split("/")[-1]]
theirs = collections.Counter()
for share, dso, symbol in (l.split("\t")[:3] for l in open(sys.argv[2]) if l.count("\t") >= 2 and l[0] != "#"):
    if "python" in dso:
        theirs[symbol.split()[-1].split(".")[0]] += float(share.strip(" %"))
whole, their_whole, wrong = sum(r["self_percent"] for r in rows), sum(theirs.values()), 0
top = [(n, s) for n, s in theirs.most_common() if not n.startswith("0x")][:10]
for name, share in top:
    mine = [r for r in rows if r["function"] == name]
    ours, error = (100 / whole * sum(r[k] for r in mine) for k in ("self_percent", "self_error"))
    share *= 100 / their_whole
    print(f"{name}: {ours:.1f} +-{error:.1f}, perf {share:.1f}")
    wrong += abs(ours - share) > 3 * error + 0.5
sys.exit(wrong or len(top) < 10)
P
}

run_cases compilers_linkers_and_debug_formats_agree two_programs_at_one_address_keep_their_names \
    a_separate_debug_file_is_found code_without_a_symbol_is_not_named_after_its_neighbour \
    a_program_that_was_replaced_lends_no_names cpp_names_are_readable fortran_names_are_readable \
    a_real_program_agrees_with_perf
