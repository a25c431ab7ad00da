#!/bin/sh
# Fails unless the repository is private. It asks GitHub, which works for every event that starts a job.
set -eu

private="$(gh api "repos/$GITHUB_REPOSITORY" --jq .private)"
if [ "$private" != true ]; then
  echo "This job stops because the repository is not private. Its logs and artifacts would show anyone every domain and record" \
    "of your Hover accounts. Make the repository private, and delete any artifacts that it has." >&2
  exit 1
fi
