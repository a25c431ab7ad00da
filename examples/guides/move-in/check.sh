#!/bin/sh
set -eu

# What Hover cannot hold is under left_out.
terraform init
terraform plan

terraform-provider-hover check --file example.com.zone example.com
