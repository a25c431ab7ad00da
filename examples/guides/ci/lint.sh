#!/bin/sh
# Prints a plan, and fails if the lint has a finding.
# Even in strict mode some findings are only warnings, such as the removal of the last MX. So this fails on those warnings too.
set -eu

status=0
output="$(HOVER_LINT=strict terraform plan -input=false -lock=false -no-color 2>&1)" || status=$?
printf '%s\n' "$output"
[ "$status" -eq 0 ] || exit "$status"

# A second address or MX at a name is often meant, so beside-live stays a warning.
if printf '%s\n' "$output" | grep -E '^Warning: [a-z-]+: [^ ]+ [A-Z]+$' | grep -v '^Warning: beside-live:'; then
  echo "Nothing was applied, because of the findings above. Correct them, or allow them in the workflow's HOVER_LINT_IGNORE."
  echo "If one resource replaces another, as with a new for_each key, add a moved block. The record is then edited, and never missing."
  exit 1
fi
