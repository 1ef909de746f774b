#!/bin/sh
# papi_import on small files in each format. vendor_files.sh tries the vendors' own.
. "$(dirname "$0")/../support/check.sh"
. "$(dirname "$0")/../support/commands.sh"

samples=$TALLY_SOURCE/ctests/fuzz/import.seeds
ice_lake='GenuineIntel, 6 106 cpu -'

_import() {
    need_json
    run_ok papi_import -o out "$@"
}

# _evaluate MACHINE 'EVENT COUNT'...: works out what was imported, over 2 seconds.
_evaluate() {
    machine=$1
    shift
    printf '%s\n' "$@" >counts
    run_ok "$TALLY_BUILD/obj/ctests/metrics/evaluate" "# machine $machine
let smt_on = 1
let nominal_hz = 2e9" '' out/metrics.txt <counts
}

_has_row() {
    grep -Fq -e "EVENT,$1,NOT_DERIVED,\"$2\"" out/events.csv || fail "no row gives $1 as $2: $(cat out/events.csv)"
}

intel_events_become_terms() {
    _import "$samples/intel_events.json"
    _has_row FIXED.CYCLES cpu/event=0x3c/
    _has_row FIXED.SLOTS cpu/event=0,umask=0x4/
    _has_row FIXED.FRONT cpu/event=0x9c,umask=0x1/
    _has_row WORK.EDGES cpu/event=0xa3,umask=0x104,cmask=0xc,edge=0x1,inv=0x1/
    _has_row FAR.READS cpu/event=0x2a,umask=0x1,config1=0x73c000001/
    _has_row UNC_BOX.READS uncore_cbox/event=0x135,umask=0xc801/
    expect_in out/events.csv 'LDESC," =Says ""why"", on two lines"$'
    expect_out "^Not converted: event BAD.CODE: its EventCode, 'twelve', is not a number"
    expect_out '^Not converted: event UNC_FREE: it is a free-running counter'
    expect_err 'do not say which CPU'
    export PAPI_USER_EVENTS_FILE=out/events.csv
    on_machine ice-lake papi_command_line FIXED.CYCLES FIXED.SLOTS
    expect_status 0
    expect_out '^FIXED.SLOTS.*[1-9]'
    expect_err "events.csv:5: .*'umask' must fit 8 bits"
}

intel_metrics_keep_their_values() {
    _import "$samples/intel_metrics.json" "$samples/intel_events.json"
    expect_out '^Not converted: metric Lacking: its event NOT.LISTED is in none of the files'
    expect_out '^Not converted: metric Boxes: it needs the constant CHAS_PER_SOCKET'
    expect_out '^Not converted: metric Sampled: the kernel cannot count WORK.EDGES with .:retire_latency.'
    _evaluate "$ice_lake" 'cpu/event=0x3c,cmask=2/k 300' 'cpu/topdown-retiring/ 20' 'cpu/event=0,umask=0x4/ 80'
    expect_out '^metric Share 25$'
    expect_out '^metric Rate 0.075$'
    expect_out '^missing Both_Threads it needs a count of both threads'
    expect_in out/metrics.txt '^group Level1 = Share Rate$'
}

a_mapfile_ties_files_to_their_cores() {
    cp "$samples/intel_events.json" big.json
    sed 's/0xA3/0xA4/' big.json >small.json
    printf '%s\r\n' 'Family-model,Version,Filename,EventType,Core Type,Native Model ID,Core Role Name' \
        GenuineIntel-6-97,V1,/A/big.json,hybridcore,0x40,1,Core GenuineIntel-6-9A,V1,/A/big.json,hybridcore,0x40,1,Core \
        GenuineIntel-6-97,V1,/A/small.json,hybridcore,0x20,1,Atom >mapfile.csv
    _import big.json small.json
    expect_out '^Not converted: event WORK.EDGES: another event has that name'
    _import big.json small.json mapfile.csv
    expect_empty "$err"
    expect_in out/events.csv '^CPU,imported,GenuineIntel,6,0x97\|0x9a,cpu_core$'
    expect_in out/events.csv 'WORK.EDGES.*cpu_atom/event=0xa4'
    _import --cpu AuthenticAMD,0x1a,0-0x2f big.json
    expect_in out/events.csv '^CPU,imported,AuthenticAMD,0x1a,0-0x2f$'
    run papi_import --cpu zen big.json
    expect_status 2
}

the_kernels_metrics_keep_their_values() {
    _import "$samples/kernel.json"
    _has_row wide.ops cpu/event=0x1a0,umask=0x1/
    _has_row STANDARD cpu/event=0x11/
    _has_row l3.all amd_l3/event=0x4,umask=0xff,enallcores=0x1/
    _has_row listed.event cpu/event=0xc1/
    expect_in out/events.csv 'STANDARD.*Its own words'
    expect_out '^Not converted: event ORPHAN: it is the architecture'
    expect_out '^Not converted: metric boxes: it calls source_count'
    expect_out '^Not converted: metric on_boxes: through boxes, it calls'
    expect_out '^Not converted: metric circle: it is defined in terms of itself'
    expect_out "^Not converted: metric remainder: it has the operator '%'"
    expect_out '^Not converted: metric broken: the formula ends'
    expect_out '^Not converted: metric joules: it takes the unscaled count'
    _evaluate "$ice_lake" 'cpu/event=0x1a0,umask=0x1/ 50' 'cpu/event=0x1a0,umask=0x1,cmask=6/u 10' 'page-faults 8' \
        'cpu/event=0x11/ 0'
    expect_out '^metric share 20$'
    expect_out '^metric rest 0.8$'
    expect_out '^metric faults_each_ms 0.004$'
    expect_out '^missing by_zero it divides by zero'
    expect_in out/metrics.txt '^group Mine = share rest$'
    expect_not_in out/metrics.txt '^group Default'
    echo '[{"EventName": "NO_MASKS", "EventCode": "0x184"}]' >arm.json
    _import arm.json
    _has_row NO_MASKS r184
}

arms_metrics_are_for_their_cpu() {
    _import "$samples/arm.json"
    expect_empty "$err"
    _has_row STALLS r3f
    _evaluate 'arm, 65 3407 cpu -' 'r3f 400' 'r11 100'
    expect_out '^metric stalled 50$'
    expect_in out/metrics.txt '^  unit: %$'
    _evaluate "$ice_lake" 'r3f 400' 'r11 100'
    expect_out '^missing stalled it has no definition for this CPU'
}

a_likwid_group_keeps_its_values() {
    sed 's/$/\r/' "$samples/likwid.txt" >WORK.txt
    _import WORK.txt
    expect_out '^Not converted: metric Memory: MBOX0C0 CAS_COUNT_RD is not on a general counter'
    expect_out '^Not converted: metric Stray: PMC7 is not a counter of its EVENTSET'
    _evaluate "$ice_lake" 'PAPI_TOT_INS 4000000' 'UOPS_ISSUED:ANY:e=1:c=0x1 6' 'energy:::package 8000000000' \
        'cpu/topdown-fe-bound/ 1' 'cpu/slots/ 4'
    expect_out '^metric Rate_retired 2$'
    expect_out '^metric Rate_retired_WORK 2000000$'
    expect_out '^metric Stalls 3e-09$'
    expect_out '^metric Power 4$'
    expect_out '^metric Front_end 25$'
    expect_in out/metrics.txt '^  label: Rate \(retired\)$'
    expect_in out/metrics.txt '^group WORK = Rate_retired '
}

bad_files_are_named() {
    need_json
    printf '[\n{"EventName": }]' >broken.json
    echo '{"other": 1}' >other.json
    echo words >words.txt
    printf 'EVENTSET\nPMC0\n' >group.txt
    printf '\377\376[\000' >wide.json
    echo '[{"EventName": "NO_CODE"}]' >useless.json
    for pair in 'broken.json:2: bad JSON' 'other.json: it is JSON, but' 'words.txt: it is neither' \
        'group.txt:2: .PMC0. is not' 'wide.json: the file is in UTF-16' 'none.json: the file cannot be read'; do
        run papi_import -o out "${pair%%:*}"
        expect_status 1
        expect_err "^papi_import: $pair"
    done
    run papi_import -o out useless.json
    expect_err 'nothing could be converted'
    expect [ ! -e out ]
}

only_its_own_files_are_replaced() {
    _import "$samples/arm.json"
    _import "$samples/kernel.json"
    echo 'mine = 1' >out/metrics.txt
    run papi_import -o out "$samples/arm.json"
    expect_failure
    expect_err 'metrics.txt is not papi_import.s own'
    expect_in out/events.csv wide.ops
    run_ok papi_import "$samples/arm.json"
    expect_err 'nothing was written'
}

run_cases intel_events_become_terms intel_metrics_keep_their_values a_mapfile_ties_files_to_their_cores \
    the_kernels_metrics_keep_their_values arms_metrics_are_for_their_cpu a_likwid_group_keeps_its_values \
    bad_files_are_named only_its_own_files_are_replaced
