#!/bin/sh
set -eu
. ./job.sh

status=0
terraform plan -input=false -detailed-exitcode || status=$?
terraform-provider-hover check || status=$?
exit "$status"
