#!/bin/sh
# Usage: undo.sh IDS
# Pauses merges, and undoes the merges with those ids, which spaces or commas separate. HOVER_BACKUP_DIR must hold the newest history.
set -euf
. ci/accounts.sh
ids="$(printf %s "$*" | tr , ' ')"
merges="$HOVER_BACKUP_DIR/merges"

# A journal that cannot be read makes history fail, but it lists the rest.
history="$(terraform-provider-hover history --json || true)"
runs_of() { printf %s "$history" | jq -r --arg id "$1" '.[] | select(.origin == "terraform" and .label == $id) | .id'; }

runs=
for id in $ids; do
  found="$(runs_of "$id")"
  if [ -n "$found" ]; then
    runs="$runs $found"
  elif grep -Fxq "began $id" "$merges"; then
    echo "Merge $id wrote nothing."
  else
    echo "Nothing was changed, since the history has no merge $id. Check the id in the merge's summary." >&2
    exit 1
  fi
done

# Failed merges and the merge that follows them make one change, unless an undo came between.
# This prints the other merges of the changes that were given, if they are not undone.
# shellcheck disable=SC2016 # the $ signs are awk's
rest_of_change='
  BEGIN { current = 1; split(ENVIRON["IDS"], ids); for (i in ids) given[ids[i]] = 1 }
  $1 == "began" { change[$2] = current; if (given[$2]) wanted[current] = 1 }
  $1 == "undone" { undone[$2] = 1 }
  $1 != "began" { current++ }
  END { for (id in change) if (wanted[change[id]] && !given[id] && !undone[id]) print id }'
others="$(IDS="$ids" awk "$rest_of_change" "$merges")"
left=
for id in $others; do
  [ -z "$(runs_of "$id")" ] || left="$left $id"
done

if [ -z "$runs$left" ]; then
  echo "There is nothing to undo. Give the id of a merge that wrote something." >&2
  exit 1
fi

status=0
if [ -n "$runs" ]; then
  # This comes first, so that merges also stop after an undo that fails halfway.
  sh ci/pause.sh begin

  # The runner signals only this script. Pass that on, and wait for the undo to finish its write and note it.
  cancelled='' undo=''
  trap 'cancelled=true; [ -z "$undo" ] || kill -s TERM "$undo" 2>/dev/null || true' INT TERM

  # Each undo fails until every account's domains are undone, so only the last status counts.
  for account in $accounts; do
    [ -z "$cancelled" ] || exit 130
    # shellcheck disable=SC2086 # one word for each run
    exec_hover "$account" undo $runs --yes &
    undo=$!
    [ -z "$cancelled" ] || kill -s TERM "$undo"
    status=0
    wait "$undo" || status=$?
    until wait; do :; done # a signal ends a wait early
    undo=
  done
  [ -z "$cancelled" ] || exit 130
  if [ "$status" -eq 0 ]; then
    for id in $ids; do echo "undone $id" >>"$merges"; done
    echo "Undone in every account: $ids."
  fi
  echo "Merges are paused. Revert the configuration as the recovery guide shows, since a plain revert can delete records. Then start a merge by hand."
fi

if [ -n "$left" ]; then
  echo "A failed merge and its retry each wrote part of this change, and these are not undone:$left." \
    "To undo all of it, start this job again with the ids:$left $ids" >&2
  exit 1
fi
exit "$status"
