"""Runs the test_*.py beside it, with verdicts as ctests/run reads them. Arguments are parts of the cases' names."""

import os
import sys
import textwrap
import unittest


def name(test):
    return "python/" + test.id().rpartition(".")[2].removeprefix("test_")


class Verdicts(unittest.TestResult):
    def addSuccess(self, test):
        print("PASS", name(test), flush=True)

    def addSkip(self, test, reason):
        print(f"SKIP {name(test)}: {reason}", flush=True)

    def addError(self, test, error):
        super().addError(test, error)
        print(textwrap.indent(self.errors[-1][1], "    ") + "FAIL", name(test), flush=True)

    addFailure = addError


loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:]] or None
sys.exit(not loader.discover(os.path.dirname(__file__)).run(Verdicts()).wasSuccessful())
