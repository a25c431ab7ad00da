#!/bin/sh
# Further options, such as --server, go to lego.
EXEC_PATH=terraform-provider-hover LEGO_DISABLE_CNAME_SUPPORT=true \
  lego --accept-tos --email you@example.com --dns exec \
  --domains example.com --domains '*.example.com' "$@" run
