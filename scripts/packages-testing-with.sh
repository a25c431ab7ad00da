#!/bin/sh
# Lists the packages whose tests import a package.
# Usage: packages-testing-with.sh END-OF-AN-IMPORT-PATH
set -eu

imports="$(go list -f '{{.ImportPath}} {{join .TestImports " "}} {{join .XTestImports " "}} ' ./...)"
found="$(echo "$imports" | grep " [^ ]*$1 " | cut -d ' ' -f 1)"
if [ -z "$found" ]; then
  echo "No test imports $1." >&2
  exit 1
fi
echo "$found" | paste -s -d ' ' -
