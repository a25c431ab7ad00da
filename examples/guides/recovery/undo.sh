#!/bin/sh
set -eu

terraform-provider-hover history
terraform-provider-hover undo --yes
