#!/bin/sh
# Usage: run.sh BUILD_FOLDER [SECONDS]. New inputs and failures stay in the build folder.
set -eu
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
cd "$1"

for source in "$here"/fuzz-*.c; do
  name=${source##*/fuzz-}
  name=${name%.c}
  ninja "tests/fuzz/fuzz-$name"
  mkdir -p "corpus/$name"
  G_SLICE=always-malloc UBSAN_OPTIONS=halt_on_error=1 "tests/fuzz/fuzz-$name" -max_total_time="${2:-60}" \
    -timeout=20 -verbosity=0 -print_final_stats=1 "corpus/$name" "$here/$name"
done
