"""Uses papi_report's web page in Chromium, through its debugging pipe: browser.py CASE [SCREENSHOT]."""

import base64
import fcntl
import json
import math
import os
import subprocess
import sys

TREE = [
    ("setup", -1, 0.9),
    ("read_mesh", 0, 0.6),
    ("solve", -1, 8),
    ("assemble", 2, 1.7),
    ("integrate", 3, 1.3),
    ("iterate", 2, 6),
    ("multiply", 5, 3.1),
    ("halo", 6, 0.7),
    ("precondition", 5, 1.9),
    ("reduce", 5, 0.8),
    ("write", -1, 1.1),
]


def write_run(folder, ranks, threads, slower="", last="write"):
    """A made-up job. Rank 42 is slow, in its last thread most of all."""
    os.mkdir(folder)

    def entries(rank, thread):
        load = 0.8 + 0.08 * math.sin(rank / 9) + 0.01 * thread + (0.3 if rank == 42 else 0)
        for index, (name, parent, seconds) in enumerate(TREE):
            nsec = int(seconds * 1e9 * load * (1.5 if name == slower else 1))
            yield (
                str(index),
                {
                    "name": last if name == "write" else name,
                    "parent_region_id": parent,
                    "real_time_nsec": nsec,
                    "PAPI_TOT_CYC": 2 * nsec,
                    "PAPI_TOT_INS": int(nsec * (1 + index * 7 % 5)),
                },
            )

    for rank in range(ranks):
        with open(f"{folder}/rank_{rank}.json", "w") as file:
            json.dump(
                {
                    "tally_format": 2,
                    "command": ["./solver"],
                    "event_definitions": {"PAPI_TOT_INS": {}, "PAPI_TOT_CYC": {}},
                    "threads": {thread: {"regions": dict(entries(rank, thread))} for thread in range(threads)},
                },
                file,
            )


class Browser:
    KEYS = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}

    def __init__(self):
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in os.pipe() + os.pipe()]
        self.process = subprocess.Popen(
            [
                "chromium",
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--remote-debugging-pipe",
                "--no-first-run",
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=profile",
            ],
            preexec_fn=lambda: (os.dup2(ends[0], 3), os.dup2(ends[3], 4)),
            close_fds=False,
            stderr=subprocess.DEVNULL,
        )
        self.to, self.back = os.fdopen(ends[1], "wb", 0), ends[2]
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = {"sessionId": self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        for domain in "Page", "Runtime", "Network":
            self.call(domain + ".enable")
        self.call("Emulation.setDeviceMetricsOverride", width=1366, height=768, deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += os.read(self.back, 1 << 16)
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.to.write(json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0")
        while "id" not in self.receive():
            pass
        return self.events[-1]["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def show(self, *arguments):
        with open("page.html", "w") as page:
            subprocess.run(["papi_report", "--html", *arguments], stdout=page, check=True)
        self.events = []
        self.call("Page.navigate", url="file://" + os.path.abspath("page.html"))
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def ask(self, expression):
        result = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def expect(self, expression, expected):
        value = self.ask(expression)
        assert value == expected, f"{expression} is {value!r}, not {expected!r}"

    def press(self, *keys):
        for key in keys:
            self.call(
                "Input.dispatchKeyEvent",
                type="keyDown",
                key=key,
                windowsVirtualKeyCode=self.KEYS[key],
                text="\r" if key == "Enter" else "",
            )
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=self.KEYS[key])

    def tab_to(self, selector):
        for _ in range(60):
            self.press("Tab")
            if self.ask(f"document.activeElement.matches({selector!r})"):
                return
        raise AssertionError(f"Tab does not reach {selector}")

    def use_scheme(self, scheme):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])


ROWS = (
    "[...document.querySelectorAll('details[open] tbody tr:not([hidden])')].map(row => row.cells[0].textContent).join()"
)
BOXES = "[...document.querySelectorAll('#icicle button')]"
NAMES = BOXES + ".map(box => box.firstChild.textContent).join()"
READOUT = "document.getElementById('readout').textContent"


def the_keyboard_works_the_charts(browser):
    write_run("run", 1000, 4)
    browser.show("run")
    browser.expect(READOUT, "rank 42 thread 3: 8.4 s")
    browser.tab_to("#colour")  # from Time to IPC
    browser.press(*["ArrowDown"] * 6)
    browser.expect(f"[0, 2].map(at => {BOXES}[at].title)", ["setup: 0.500", "solve: 2.50"])
    browser.expect(f"{BOXES}[0].style.background === {BOXES}[2].style.background", False)
    browser.tab_to("#icicle button")
    browser.press("ArrowDown", "ArrowRight", "Enter")
    browser.expect(NAMES, "iterate,multiply,halo,precondition,reduce")
    browser.press("Escape")
    browser.expect(BOXES + ".length", len(TREE))
    browser.tab_to("#heat")
    browser.expect(READOUT, "rank 42 thread 3: 6.3 s")
    browser.press("ArrowUp", "ArrowLeft")
    browser.expect(READOUT + ".split(':')[0]", "rank 41 thread 2")


def the_table_folds_filters_and_sorts(browser):
    write_run("run", 1, 1, last="<img src=x onerror=alert(1)>")
    browser.show("run")
    browser.expect("document.images.length", 0)
    browser.tab_to("#filter")
    browser.call("Input.insertText", text="HAL")
    browser.expect(ROWS, "solve,iterate,multiply,halo")
    browser.ask("filter.value = ''; filter.oninput()")
    browser.tab_to("th:nth-child(3) button")
    browser.press("Enter")
    browser.tab_to(".fold")
    browser.press("Enter")
    browser.expect(ROWS, "solve,<img src=x onerror=alert(1)>,setup,read_mesh")


def a_comparison_is_coloured_by_its_change(browser):
    write_run("a", 2, 1)
    write_run("b", 2, 1, slower="precondition", last="dump")
    browser.show("--diff", "a", "b")
    browser.expect(
        BOXES + ".map(box => box.title).filter(title => !title.endsWith(' 0%'))",
        ["solve/iterate/precondition: +50.0%", "write: -", "dump: -"],
    )
    browser.tab_to("#colour")
    browser.press("ArrowDown", "ArrowDown")
    browser.expect(
        "[...document.querySelectorAll('details[open] summary')].map(title => title.textContent)", ["PAPI_TOT_INS"]
    )


def it_follows_the_colour_scheme(browser):
    write_run("run", 128, 4)
    browser.show("run")
    for scheme, ink in ("dark", "rgb(255, 255, 255)"), ("light", "rgb(0, 0, 0)"):
        browser.use_scheme(scheme)
        browser.expect("getComputedStyle(document.body).color", ink)


def main(case, screenshot=None):
    browser = Browser()
    try:
        globals()[case](browser)
        browser.expect("document.documentElement.scrollWidth <= 1366", True)
        assert not browser.seen("Runtime.exceptionThrown"), browser.seen("Runtime.exceptionThrown")
        assert len(browser.seen("Network.requestWillBeSent")) == 1, "the page asks for another file"
    finally:
        if screenshot:
            with open(screenshot, "wb") as file:
                file.write(base64.b64decode(browser.call("Page.captureScreenshot")["data"]))
        browser.session = {}
        browser.call("Browser.close")
        browser.process.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
