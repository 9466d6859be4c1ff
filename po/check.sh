#!/bin/sh
# Fails unless every language translates every string in the source, with the right placeholders.
set -eu
cd "$(dirname -- "$0")/.."
template=$(mktemp)
trap 'rm -f "$template"' EXIT

xgettext --files-from=po/POTFILES --from-code=UTF-8 --keyword=_ --keyword=N_ --keyword=C_:1c,2 \
  --keyword=NC_:1c,2 --keyword=g_dpgettext2:2c,3 --output="$template" 2>/dev/null
while read -r language; do
  msgfmt --check-format --output-file=/dev/null "po/$language.po"
  msgcmp "po/$language.po" "$template"
done <po/LINGUAS
