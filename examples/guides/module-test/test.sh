#!/bin/sh
set -eu

export HOVER_ALLOW_DELETIONS=shop.example:100
terraform init
terraform-provider-hover sandbox --domain shop.example -- terraform test
