"""What the tests share. Each runs in an empty folder."""

import functools
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
import warnings
from pathlib import Path

import tally

from pages import FAULTS

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ["TALLY_BUILD"])
PRELUDE = "import os, sys, tally\nfrom pages import FAULTS, touch\n"


@functools.cache
def ask_kernel(ability):
    return subprocess.run([BUILD / "obj/ctests/support/bin/kernel_can", ability], capture_output=True, text=True)


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        warnings.simplefilter("error")

    def need_software_events(self):
        if ask_kernel("count-software").returncode != 0:
            self.skipTest(ask_kernel("count-software").stdout.strip())

    def need_papi_report(self):
        if not (BUILD / "bin/papi_report").exists():
            self.skipTest("built without jansson")

    def assert_range(self, value, low, high):
        self.assertTrue(low <= value <= high, f"{value} is not from {low} to {high}")

    def assert_refused(self, cause, pattern, action):
        with self.assertRaisesRegex(tally.Error, pattern) as caught:
            action()
        self.assertEqual(caught.exception.cause, cause)
        self.assertLess(caught.exception.code, 0)
        self.assertEqual(caught.exception.remedy, str(caught.exception))
        return caught.exception

    def run_program(self, source, *arguments, status=0, prelude=PRELUDE, package=None, **variables):
        Path("program.py").write_text(prelude + textwrap.dedent(source))
        path = f"{package or Path(tally.__file__).parent.parent}:{HERE}"
        done = subprocess.run(
            [sys.executable, "program.py", *arguments],
            env={**os.environ, "PYTHONPATH": path, "PAPI_EVENTS": FAULTS, **variables},
            capture_output=True,
            text=True,
            timeout=60,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done


class RegionCase(Case):
    def setUp(self):
        super().setUp()
        self.need_software_events()
        self.need_papi_report()

    def fault_rows(self, path):
        return [row for row in tally.read_report("papi_hl_output") if row["path"] == path and row["event"] == FAULTS]

    def assert_region(self, path, calls, pages, slack=30):
        rows = self.fault_rows(path)
        self.assertEqual(sum(row["calls"] for row in rows), calls)
        self.assert_range(sum(row["value"] for row in rows), pages, pages + slack)
        return rows
