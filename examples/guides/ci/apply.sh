#!/bin/sh
# First fetch the pull request's last dns.plan.
set -eu
. ./job.sh

terraform apply -input=false dns.plan
