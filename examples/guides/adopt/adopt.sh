#!/bin/sh
set -eu

terraform-provider-hover export --dir .
terraform init
terraform plan -out=adopt.plan
terraform apply adopt.plan
