#!/bin/sh
# Plans against the folder that copy.sh saved. It needs no Hover credentials, and only reads the state.
set -eu

saved="$(cat copy/saved-at)"
minutes=$((($(date +%s) - saved) / 60))
echo "This plan is against a copy of the account that is $((minutes / 60)) h $((minutes % 60)) min old."

terraform init -input=false -lockfile=readonly -lock=false >/dev/null
output="$(mktemp)"
trap 'rm -f "$output"' EXIT
status=0
HOVER_ON_DRIFT=warn terraform-provider-hover sandbox --from copy -- sh ci/lint.sh >"$output" 2>&1 || status=$?
cat "$output"
if grep -q 'is not in this Hover account' "$output"; then
  echo "If you have just bought that domain, the copy may be older than it. Start the nightly job by hand to make a new copy, and then rerun this job."
fi
exit "$status"
