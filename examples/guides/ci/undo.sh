#!/bin/sh
# Usage: undo.sh IDS
# Pauses merges, and undoes the merges with those ids, which spaces or commas separate. HOVER_BACKUP_DIR must hold the newest history.
set -euf
. ci/accounts.sh
ids="$(printf %s "$*" | tr , ' ')"
# This file has a line such as "began ID" for each thing that happened to a merge: began, applied, undone or lost.
merges="$HOVER_BACKUP_DIR/merges"

# A journal that cannot be read makes history fail, but it lists the rest.
is_whole=true
history="$(terraform-provider-hover history --json)" || is_whole=false
runs_of() { printf %s "$history" | jq -r --arg id "$1" '.[] | select(.origin == "terraform" and .label == $id) | .id'; }
wrote_nothing() { "$is_whole" && [ -z "$(runs_of "$1")" ] && grep -Fxq "began $1" "$merges" && ! grep -Fxq "lost $1" "$merges"; }

runs=
for id in $ids; do
  found="$(runs_of "$id")"
  if [ -n "$found" ]; then
    runs="$runs $found"
  elif wrote_nothing "$id"; then
    echo "Merge $id wrote nothing, or is over 90 days old."
  else
    echo "Nothing was changed, since the history has no merge $id. Check the id. If it is right, that merge's history" \
      "was lost or has expired, so reverse it in Hover's control panel." >&2
    exit 1
  fi
done

# A failed merge and its retries count as one change. This prints those of its merges that were not given and are not yet undone.
# shellcheck disable=SC2016 # the $ signs are awk's
rest_of_change='
  BEGIN { current = 1; split(ENVIRON["IDS"], ids); for (i in ids) given[ids[i]] = 1 }
  $1 == "began" { change[$2] = current; if (given[$2]) wanted[current] = 1 }
  $1 == "applied" { current++ }
  $1 == "undone" { undone[$2] = 1 }
  END { for (id in change) if (wanted[change[id]] && !given[id] && !undone[id]) print id }'
others="$(IDS="$ids" awk "$rest_of_change" "$merges")"
left='' lost=''
for id in $others; do
  if [ -n "$(runs_of "$id")" ]; then
    left="$left $id"
  elif ! wrote_nothing "$id"; then
    lost="$lost $id"
  fi
done

if [ -z "$runs$left$lost" ]; then
  echo "There is nothing to undo. Give the id of a merge that wrote something." >&2
  exit 1
fi

if [ -n "$runs" ]; then
  # This comes first, so that merges also stop after an undo that fails halfway.
  sh ci/pause.sh begin

  # The runner signals only this script. Pass that on, and wait for the undo to finish its write and note it.
  cancelled='' undo=''
  trap 'cancelled=true; [ -z "$undo" ] || kill -s TERM "$undo" 2>/dev/null || true' INT TERM

  # Each undo fails until every account's domains are undone, so only the last status counts.
  for account in $accounts; do
    [ -z "$cancelled" ] || break
    # shellcheck disable=SC2086 # one word for each run
    exec_hover "$account" undo $runs --yes &
    undo=$!
    [ -z "$cancelled" ] || kill -s TERM "$undo"
    status=0
    wait "$undo" || status=$?
    until wait; do :; done # a signal ends a wait early
    undo=
  done
  if [ -n "$cancelled" ] || [ "$status" -ne 0 ]; then
    echo "The undo did not finish, and merges are paused. To finish it, start a new undo job with: $ids" >&2
    [ -z "$cancelled" ] || exit 130
    exit "$status"
  fi
  for id in $ids; do echo "undone $id" >>"$merges"; done
fi

if [ -n "$lost" ]; then
  echo "These merges belong to the same change, but their history is lost:$lost." \
    "Read their logs, and reverse in Hover's control panel whatever they wrote." >&2
fi
if [ -n "$left" ]; then
  echo "This change was made by a failed merge and its retry, and these merges are not undone:$left." \
    "To undo all of it, start a new undo job with:$left $ids" >&2
fi
[ -z "$left$lost" ] || exit 1
echo "Undone in every account. Merges are paused. Revert the configuration as the recovery guide shows," \
  "since a plain revert can delete records. Then start a merge by hand."
