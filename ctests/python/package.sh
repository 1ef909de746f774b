#!/bin/sh
# The Python package of this build, on the real kernel and on the scripted one. Arguments choose cases.
. "$(dirname "$0")/../support/check.sh"

packages=$TALLY_BUILD/obj/python
reason=
[ -e "$packages/real/tally/_native.so" ] || reason="needs libpapi.so, and Python 3.9 or later with its headers (python3-dev)"
case "$CFLAGS $LDFLAGS" in *-fsanitize* | *--coverage*) reason="this build is instrumented, and Python is not" ;; esac
if [ -n "$reason" ]; then
    echo "SKIP python: $reason"
    exit
fi
export TALLY_BUILD PYTHONPATH="$packages/real" PYTHONDONTWRITEBYTECODE=1
exec "${PYTHON:-python3}" "$(dirname "$0")/run.py" "$@"
