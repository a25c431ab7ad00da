#!/bin/sh
# Prints a plan, and fails if the lint has a finding.
# The provider only warns of one that another resource could fix, such as the removal of the last MX, so this reads the warnings too.
set -eu

status=0
output="$(HOVER_LINT=strict terraform plan -input=false -lock=false -no-color 2>&1)" || status=$?
printf '%s\n' "$output"
[ "$status" -eq 0 ] || exit "$status"

# A second address or MX at a name is often meant, so beside-live stays a warning.
if printf '%s\n' "$output" | grep -E '^Warning: [a-z-]+: [^ ]+ [A-Z]+$' | grep -v '^Warning: beside-live:'; then
  echo "Nothing was applied, because of the findings above. Correct them, or allow them in the workflow's HOVER_LINT_IGNORE."
  exit 1
fi
