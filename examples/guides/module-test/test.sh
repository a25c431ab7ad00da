#!/bin/sh
set -eu

scratch="$(mktemp -d)"
terraform-provider-hover sandbox --domain shop.example >"$scratch/env" &
sandbox=$!
trap 'kill "$sandbox"; rm -rf "$scratch"' EXIT

# The sandbox prints its variables once it is ready.
until [ -s "$scratch/env" ]; do
  kill -0 "$sandbox"
  sleep 0.1
done
. "$scratch/env"
export HOVER_SESSION_DIR="$scratch"

terraform init
terraform test
