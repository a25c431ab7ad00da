#!/bin/sh
# Afterwards post review.txt, and keep dns.plan as a private artifact.
set -eu
. ./job.sh

status=0
terraform plan -input=false -json -out=dns.plan >plan.jsonl || status=$?
{
  [ "$status" -ne 0 ] || terraform show -json dns.plan | jq -r -f drift.jq
  jq -r '.diagnostic // empty | "\(.severity): \(.summary)\n\(.detail)\n"' plan.jsonl
  [ "$status" -ne 0 ] || terraform show -no-color dns.plan
} >review.txt
cat review.txt
exit "$status"
