#!/bin/sh
# The pipeline sets HOVER_USERNAME, HOVER_PASSWORD and HOVER_TOTP_SECRET from its secret store.
set -eu

# Plan and apply share one session, which ends with the job.
HOVER_SESSION_DIR="$(mktemp -d)"
export HOVER_SESSION_DIR
trap 'terraform-provider-hover logout || true; rm -rf "$HOVER_SESSION_DIR"' EXIT

terraform init -input=false
terraform plan -input=false -out=dns.plan
terraform apply -input=false dns.plan
