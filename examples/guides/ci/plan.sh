#!/bin/sh
# Afterwards post review.txt, and keep dns.plan as a private artifact.
set -eu
. ./job.sh

status=0
terraform plan -input=false -json -out=dns.plan >plan.jsonl || status=$?
jq -r '.diagnostic // empty | "\(.severity): \(.summary)\n\(.detail)\n"' plan.jsonl >review.txt
[ "$status" -ne 0 ] || terraform show -no-color dns.plan >>review.txt
cat review.txt
exit "$status"
