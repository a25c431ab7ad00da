#!/bin/sh
set -eu

terraform-provider-hover history example.com
terraform-provider-hover restore example.com --yes
