#!/usr/bin/env python3
"""Sums up the reports of a run, with the flags and the output of PAPI's script of this name.

papi_report does the work. The result is printed, and saved in papi_sum.json or, for --type detail, in papi.json.
"""

import argparse
import os
import subprocess
import sys


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--source_dir", "--source", metavar="FOLDER", help="the folder of a run's reports")
    source.add_argument("--source_file", metavar="FILE", help="one report")
    source.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--format", choices=["json"], default="json")
    parser.add_argument("--type", choices=["summary", "detail"], default="summary", help="by name, or every call")
    parser.add_argument("--notation", choices=["derived", "raw"], default="derived", help="rates, or the counts")
    options = parser.parse_args()

    beside = os.path.join(os.path.dirname(os.path.realpath(__file__)), "papi_report")
    command = [beside if os.path.exists(beside) else "papi_report"]
    if options.version:
        command += ["--version"]
    else:
        command += ["--papi-style", f"{options.type}-{options.notation}"]
        command += ["--", options.source_dir or options.source_file or ""]
    try:
        result = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if options.version:
            result.stdout = result.stdout.replace(b"papi_report", os.fsencode(parser.prog))
        if result.stdout.endswith(b"}\n"):
            with open("papi.json" if options.type == "detail" else "papi_sum.json", "wb") as saved:
                saved.write(result.stdout)
        sys.stdout.buffer.write(result.stdout)
    except OSError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 1
    return result.returncode


if __name__ == "__main__":
    sys.exit(main())
