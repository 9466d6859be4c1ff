#!/bin/sh
# Usage: run.sh BUILD_FOLDER [OPTIONS]; see bench.py --help.
# GOODFIT_PEERS names an environment whose bin/ has Rscript and python with the peers in them.
set -eu
build=$1
shift
ninja -C "$build" tests/bench/make-data tests/bench/window data/gschemas.compiled >/dev/null
exec python3 -B "$(dirname "$0")/bench.py" "$build" "$@"
