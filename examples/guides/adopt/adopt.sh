#!/bin/sh
set -eu

terraform-provider-hover export --format sets --dir .
terraform init
terraform plan -out=adopt.plan
terraform apply adopt.plan
