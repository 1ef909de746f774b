"""Checks papi_import and the built-in top-down groups against the vendors' own files, which are not in this tree.

    vendor_files.py EVALUATE intel EVENTS.json METRICS.json     Intel's perfmon files
    vendor_files.py EVALUATE arm TELEMETRY.json
    vendor_files.py EVALUATE kernel tools/perf/pmu-events/arch

An event's count is a random function of its encoding, which is worked out here from the vendor's fields. So two
formulas agree only if their events encode alike too."""

import glob
import json
import math
import random
import re
import subprocess
import sys
import tempfile

SHARES = dict(
    zip(
        "retiring bad-spec fe-bound be-bound heavy-ops br-mispredict fetch-lat mem-bound".split(),
        range(0x8000, 0x8800, 0x100),
    ),
    slots=0x400,
    tsc=-1,
)
INTEL_SHARES = (
    "RETIRING BAD_SPECULATION FRONTEND_BOUND BACKEND_BOUND HEAVY_OPERATIONS BRANCH_MISPREDICTS "
    "FETCH_LATENCY MEMORY_BOUND".split()
)
SHIFTS = {"umask": 8, "edge": 18, "any": 21, "inv": 23, "cmask": 24, "eq": 36}
faults = {}
GENERIC = {"intel": (0x3C, 0xC0), "amd": (0x76, 0xC0), "arm": (0x11, 0x08)}


def count(terms, domain, seed):
    config = terms.get("config", 0) | terms.get("event", 0) & 0xFF | terms.get("event", 0) >> 8 << 32
    config |= sum(terms.get(name, 0) << shift for name, shift in SHIFTS.items())
    return random.Random(f"{config} {terms.get('config1', 0)} {domain} {seed}").randrange(10**6, 10**9)


def count_of_spelling(name, vendor, seed):
    if name in ("PAPI_TOT_CYC", "PAPI_TOT_INS"):
        return count({"config": GENERIC[vendor][name == "PAPI_TOT_INS"]}, "", seed)
    body, domain = name.split("/")[1:] if "/" in name else (name, "")
    if re.fullmatch("r[0-9a-f]+", body):
        return count({"config": int(body[1:], 16)}, domain, seed)
    if "=" not in body:
        return count({"config": SHARES[body.replace("topdown-", "")]}, domain, seed)
    terms = {key: int(value or "1", 0) for key, _, value in (term.partition("=") for term in body.split(","))}
    if vendor == "arm":
        terms = {"config": terms["event"]}
    return count(terms, domain, seed)


def ours(machine, wanted, files, vendor, seed):
    def run(counts):
        done = subprocess.run(
            [sys.argv[1], machine, wanted, *files], input=counts, text=True, stdout=subprocess.PIPE, check=True
        )
        return [line.split(" ", 2) for line in done.stdout.splitlines()]

    events = [line[1] for line in run("") if line[0] == "event"]
    lines = run("".join(f"{name} {count_of_spelling(name, vendor, seed)}\n" for name in events))
    return {line[1]: float(line[2]) if line[0] == "metric" else line[2] for line in lines if line[0] != "event"}


def imported(*files):
    folder = tempfile.mkdtemp(dir=".")
    subprocess.run(["papi_import", "-o", folder, *files], capture_output=True, check=True)
    return [folder + "/metrics.txt"]


def head(machine, smt=0, revision=3):
    family, model, pmus, vendor = machine.split()
    machine = vendor + "".join(f", {family} {model} {pmu} -" for pmu in pmus.split(","))
    return (
        f"# machine {machine}\nlet smt_on = {smt}\nlet threads_per_core = {1 + smt}\nlet sockets = 2\n"
        f"let cpus = 8\nlet nominal_hz = 2000000000\nlet cpu_revision = {revision}\n"
    )


def expect(name, got, value):
    if not isinstance(got, float) or not math.isclose(got, value, rel_tol=1e-9, abs_tol=1e-9):
        faults.setdefault(name, f"{name} is {got}, not {value}")


def intel_count(name, events, seed):
    base, *suffixes = name.split(":")
    if base == "TSC" or base.startswith("PERF_METRICS."):
        return count({"config": -1 if base == "TSC" else 0x8000 + 0x100 * INTEL_SHARES.index(base[13:])}, "", seed)
    fields = dict(
        event="EventCode", umask="UMask", edge="EdgeDetect", inv="Invert", cmask="CounterMask", config1="MSRValue"
    )
    terms, domain = {key: int(events[base][field].split(",")[0], 0) for key, field in fields.items()}, ""
    if terms["event"] == 0 and terms["umask"] < 3:
        terms.update(event=[0xC0, 0x3C][terms["umask"] - 1], umask=0)
    for suffix in suffixes:
        domain = {"SUP": "k", "USER": "u"}.get(suffix, domain)
        if found := re.fullmatch(r"(c|e|i|ocr_msr_val=)(\d\w*)", suffix):
            terms[dict(c="cmask", e="edge", i="inv").get(found[1], "config1")] = int(found[2], 0)
    return count(terms, domain, seed)


def intel(event_file, metric_file):
    events = {event["EventName"]: event for event in json.load(open(event_file))["Events"]}
    files, checked = imported(event_file, metric_file), set()
    for seed in range(4):
        smt = seed % 2
        got = ours(head("6 143 cpu GenuineIntel", smt), "", files, "intel", seed)
        constants = {
            "HYPERTHREADING_ON": smt,
            "THREADS_PER_CORE": 1 + smt,
            "DURATIONTIMEINMILLISECONDS": 2000,
            "SYSTEM_TSC_FREQ": 2e9,
            "SOCKET_COUNT": 2,
            "20": 20,
        }
        for metric in json.load(open(metric_file))["Metrics"]:
            names = [event["Name"] for event in metric["Events"]]
            if any(name.startswith(("UNC_", "FREERUN_")) or smt and ":percore" in name for name in names):
                continue
            values = {event["Alias"]: intel_count(event["Name"], events, seed) for event in metric["Events"]}
            values |= {constant["Alias"]: constants.get(constant["Name"], 8) for constant in metric["Constants"]}
            name = metric["MetricName"]
            try:
                expect(name, got.get(name), eval(metric["Formula"], {"DURATIONTIMEINSECONDS": 2}, values))
                checked.add(name)
            except ZeroDivisionError:
                assert got[name] == "it divides by zero", name
    print(len(checked), "metrics agree")


def arm(path):
    document = json.load(open(path))
    machine = head(f"65 {int(document['product_configuration']['part_num'], 0)} cpu arm")
    for seed in range(4):
        got = ours(machine, "", imported(path), "arm", seed)
        values = {
            name: count({"config": int(event["code"], 0)}, "", seed) for name, event in document["events"].items()
        }
        for name, metric in document["metrics"].items():
            expect(name, got.get(name), eval(metric["formula"], {}, values))
        built_in = ours(machine, "topdown1", [], "arm", seed)
        for our, their in ARM.items():
            expect(our, built_in["topdown_" + our], got[their])
    print(len(document["metrics"]), "metrics agree")


ARM = dict(frontend="frontend_bound", bad_speculation="bad_speculation", backend="backend_bound", retiring="retiring")
INTEL = dict(
    {our: "tma_" + their for our, their in ARM.items()},
    fetch_latency="tma_fetch_latency tma_ifetch_latency",
    fetch_bandwidth="tma_fetch_bandwidth tma_ifetch_bandwidth",
    mispredicts="tma_branch_mispredicts",
    machine_clears="tma_machine_clears",
    memory="tma_memory_bound",
    core="tma_core_bound",
    resources="tma_resource_bound",
    heavy="tma_heavy_operations",
    light="tma_light_operations",
)
AMD = dict(
    ARM,
    smt_contention="smt_contention",
    **{
        our: " ".join(f"{whole}{joint}{part}" for joint in ("_", "_by_", "_from_"))
        for our, whole, part in [
            ("fetch_latency", "frontend_bound", "latency"),
            ("fetch_bandwidth", "frontend_bound", "bandwidth"),
            ("mispredicts", "bad_speculation", "mispredicts"),
            ("machine_clears", "bad_speculation", "pipeline_restarts"),
            ("memory", "backend_bound", "memory"),
            ("core", "backend_bound", "cpu"),
            ("heavy", "retiring", "microcode"),
            ("light", "retiring", "fastpath"),
        ]
    },
)
MODELS = dict(
    sandybridge=0x2A,
    jaketown=0x2D,
    ivybridge=0x3A,
    haswellx=0x3F,
    broadwellx=0x4F,
    skylake=0x5E,
    cascadelakex=0x55,
    icelakex=0x6A,
    tigerlake=0x8C,
    sapphirerapids=0x8F,
    emeraldrapids=0xCF,
    graniterapids=0xAD,
    alderlaken=0xBE,
    sierraforest=0xAF,
    clearwaterforest=0xDD,
)
HYBRIDS = dict(alderlake=0x97, meteorlake=0xAA, lunarlake=0xBD, arrowlake=0xC5, pantherlake=0xCC)


def kernel(root):
    cpus = [(f"x86/{name}", f"6 {model} cpu GenuineIntel", "intel", INTEL) for name, model in MODELS.items()]
    cpus += [
        (f"x86/{name}", f"6 {model} cpu_core,cpu_atom{',cpu_lowpower' * (model == 0xC5)} GenuineIntel", "intel", INTEL)
        for name, model in HYBRIDS.items()
    ]
    cpus += [
        (f"x86/amdzen{n}", f"{cpu} cpu AuthenticAMD", "amd", AMD)
        for n, cpu in [(4, "25 17"), (5, "26 2"), (6, "26 80")]
    ]
    cpus += [
        (f"arm64/arm/neoverse-{name}", f"65 {part} cpu arm", "arm", ARM)
        for name, part in [("n2-v2", 0xD4F), ("v1", 0xD40), ("n3", 0xD8E), ("v3", 0xD84)]
    ]
    for folder, machine, vendor, names in cpus:
        paths = glob.glob(f"{root}/{folder}/*.json") + glob.glob(f"{root}/arm64/*.json") * (vendor == "arm")
        files, agreed = imported(*[path for path in paths if "uncore" not in path]), set()
        defined = set(re.findall(r"^metric (\S+)", open(files[0]).read(), re.M))
        wanted = ",".join(defined & set(" ".join(names.values()).split()))
        for seed in range(6 if wanted else 0):
            theirs = ours(head(machine, vendor == "amd" and 1 or 0), wanted, files, vendor, seed)
            for name, value in ours(head(machine, vendor == "amd" and 1 or 0), "topdown", [], vendor, seed).items():
                share, kind = (
                    re.fullmatch(r"topdown_(\w+?)(_cpu_\w+)?", name).groups("") if "topdown" in name else ("", "")
                )
                for their in names.get(share, "").split():
                    if their + kind in theirs:
                        # The second of a pair is never below 0 here, where some vendors' formulas are.
                        if not (value == 0 and isinstance(theirs[their + kind], float) and theirs[their + kind] < 0):
                            expect(f"{folder} {name}", value, theirs[their + kind])
                        agreed.add(name)
        print(folder, len(agreed), "shares agree")


{"intel": intel, "arm": arm, "kernel": kernel}[sys.argv[2]](*sys.argv[3:])
sys.exit("\n".join(faults.values()) or 0)
