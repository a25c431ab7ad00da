#!/bin/sh
# Usage: github-download.sh NAME DIR
# Unpacks the newest artifact of that name from a run on main. It exits with 3 if there is none.
set -eu

api="repos/$GITHUB_REPOSITORY/actions"
work="$(mktemp -d)"
trap 'rm -rf "$work"' EXIT
ask() { gh api "$@" || exit 1; }

if [ "$(git rev-parse --is-shallow-repository)" != false ]; then
  echo "This needs all the commits of main. Give the checkout step fetch-depth: 0." >&2
  exit 1
fi
git rev-list refs/remotes/origin/main -- >"$work/commits"

# A fork can have a branch named main too, so the repository must match.
ask --method GET --paginate "$api/artifacts" -f "name=$1" -f per_page=100 --jq '
  .artifacts[]
  | select((.expired | not) and (.workflow_run | .head_branch == "main" and .head_repository_id == .repository_id))
  | "\(.created_at) \(.id) \(.workflow_run.id) \(.workflow_run.head_sha)"' >"$work/found"
sort -r -o "$work/found" "$work/found"

while read -r _ artifact run commit <&3; do
  # A pull request from main into another branch passes the test above, and so does a tag named main.
  event="$(ask "$api/runs/$run" --jq .event)"
  case "$event" in
  push | schedule | workflow_dispatch) ;;
  *) continue ;;
  esac
  if grep -Fxq "$commit" "$work/commits"; then
    ask "$api/artifacts/$artifact/zip" >"$work/artifact.zip"
    unzip -q -o "$work/artifact.zip" -d "$2" || exit 1
    exit
  fi
  echo "The artifact $1 of run $run is not used, since its commit is not on main." >&2
  # For the copy, try an older artifact. For the history, stop, since an older one lacks the latest merges.
  if [ "$1" != copy ]; then
    echo "If a force-push removed that commit, run the command below, push, and start this job again. It changes no file." \
      "Or delete the artifact, after which you cannot undo the merges that only it has." >&2
    echo "  git fetch origin $commit && git merge -s ours --allow-unrelated-histories $commit" >&2
    exit 1
  fi
done 3<"$work/found"

echo "No run on main has an artifact named $1, or it has expired." >&2
[ "$1" != copy ] || echo "Start the nightly job by hand to make one." >&2
exit 3
