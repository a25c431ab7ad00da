#!/bin/sh
set -eu

# The records, while the old host still answers.
terraform plan -out=records.plan
terraform apply records.plan

# Last, the nameservers. The file keeps the switch on in later runs.
echo 'switch = true' >switch.auto.tfvars
terraform plan -out=switch.plan
terraform apply switch.plan
