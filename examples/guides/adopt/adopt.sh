#!/bin/sh
set -eu

terraform-provider-hover export >hover.tf
terraform init
terraform plan -out=adopt.plan
terraform apply adopt.plan
