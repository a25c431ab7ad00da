#!/bin/sh
set -eu

# What Hover cannot hold is under left_out.
terraform init
terraform plan

terraform-provider-hover check --file example.com.zone example.com

# Apply to a copy of what Hover holds now, with a state of its own.
copy="$(mktemp -d)"
trap 'rm -rf "$copy"' EXIT
cp main.tf versions.tf example.com.zone "$copy"
terraform-provider-hover export --format zone --dir "$copy/hover" example.com
terraform -chdir="$copy" init
terraform-provider-hover sandbox --from "$copy/hover" -- terraform -chdir="$copy" apply -auto-approve
