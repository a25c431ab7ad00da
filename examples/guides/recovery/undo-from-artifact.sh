#!/bin/sh
set -eu

export HOVER_BACKUP_DIR="$PWD/downloaded-artifact"
terraform-provider-hover undo --yes
