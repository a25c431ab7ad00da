#!/bin/sh
set -eu

HOVER_RUN_LABEL="apply-$(date +%s)-$$" # new for each apply
export HOVER_RUN_LABEL
if ! terraform apply -input=false -auto-approve; then
  terraform-provider-hover undo --label "$HOVER_RUN_LABEL" --yes
  exit 1
fi
