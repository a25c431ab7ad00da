#!/bin/sh
# Further options, such as --server, go to lego.
EXEC_PATH=terraform-provider-hover LEGO_DISABLE_CNAME_SUPPORT=true \
  lego run --accept-tos --email you@example.com --dns exec \
  --dns.propagation.disable-rns \
  --domains example.com --domains '*.example.com' "$@"
