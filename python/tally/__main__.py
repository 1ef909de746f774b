"""`python -m tally ARGUMENTS` is papi_report, for those who have installed only this package."""

import os
import sys

from ._files import PAPI_REPORT

if __name__ == "__main__":
    os.execv(PAPI_REPORT, ["papi_report", *sys.argv[1:]])
