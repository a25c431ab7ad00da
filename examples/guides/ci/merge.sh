#!/bin/sh
# Plans and applies. HOVER_BACKUP_DIR must hold the newest history. Afterwards keep it, even if this fails.
# After a success, the caller must add the line "applied LABEL" to the file named merges there, which undo.sh reads.
# BY_HAND=true applies while merges are paused. With it, OVERWRITE_DRIFT lists the domains whose drift may be overwritten.
set -eu
: "${HOVER_RUN_LABEL:?must be an id that no other merge has}" "${HOVER_BACKUP_DIR:?must be the folder for the history}"

# This comes before anything that can fail, so that undo.sh can tell a merge that wrote nothing from one whose history is lost.
mkdir -p "$HOVER_BACKUP_DIR"
echo "began $HOVER_RUN_LABEL" >>"$HOVER_BACKUP_DIR/merges"
. ci/accounts.sh

export HOVER_ON_DRIFT=error HOVER_LINT=strict HOVER_OVERWRITE_DRIFT=
if [ "${BY_HAND:-}" = true ]; then
  HOVER_OVERWRITE_DRIFT="${OVERWRITE_DRIFT:-}"
else
  sh ci/pause.sh check
fi

terraform init -input=false -lockfile=readonly
if ! plan="$(sh ci/lint.sh)"; then
  printf '%s\n' "$plan"
  exit 1
fi
exec terraform apply -input=false -auto-approve
