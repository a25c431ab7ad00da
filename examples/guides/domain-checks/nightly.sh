#!/bin/sh
exec terraform-provider-hover check --expires-within 45 --require locked,whois_privacy
