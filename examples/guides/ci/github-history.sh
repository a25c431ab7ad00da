#!/bin/sh
# Usage: github-history.sh [IDS]
# Downloads the newest history into HOVER_BACKUP_DIR. It starts a new one only if there is none at all.
set -euf

download() { sh ci/github-download.sh "$1" "$HOVER_BACKUP_DIR" || [ $? -eq 3 ]; }

mkdir -p "$HOVER_BACKUP_DIR"
download dns-history
touch "$HOVER_BACKUP_DIR/merges"

# GitHub may discard the artifacts of a merge that is rerun. Then undo.sh must not take that merge for one that wrote nothing.
if [ -n "${HOVER_RUN_LABEL:-}" ] && [ "${GITHUB_RUN_ATTEMPT:-1}" -gt 1 ]; then
  earlier="$GITHUB_RUN_ID-$((GITHUB_RUN_ATTEMPT - 1))"
  grep -Fxq "began $earlier" "$HOVER_BACKUP_DIR/merges" || printf '%s %s\n' began "$earlier" lost "$earlier" >>"$HOVER_BACKUP_DIR/merges"
fi

# With the workflow of release 0.4.0, each merge left an artifact of its own. Look for one for each id that this history lacks.
for id in $(printf %s "${1:-}" | tr , ' '); do
  grep -Fxq -e "began $id" -e "undone $id" "$HOVER_BACKUP_DIR/merges" || download "history-$id"
done
