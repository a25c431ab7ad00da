#!/bin/sh
# Usage: github-history.sh [IDS]
# Downloads the newest history into HOVER_BACKUP_DIR. It starts a new one only if there is none at all.
set -euf

download() { sh ci/github-download.sh "$1" "$HOVER_BACKUP_DIR" || [ $? -eq 3 ]; }

mkdir -p "$HOVER_BACKUP_DIR"
download dns-history
touch "$HOVER_BACKUP_DIR/merges"

# With the workflow of release 0.4.0, each merge left an artifact of its own.
for id in $(printf %s "${1:-}" | tr , ' '); do
  grep -Fxq -e "began $id" -e "undone $id" "$HOVER_BACKUP_DIR/merges" || download "history-$id"
done
