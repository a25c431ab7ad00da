#!/bin/sh
set -eu

export HOVER_BACKUP_DIR="$PWD/restore-points"
terraform init -input=false
terraform apply -input=false -auto-approve
