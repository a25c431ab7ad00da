#!/bin/sh
# Further options, such as --test-cert, go to certbot.
certbot certonly --non-interactive --agree-tos --email you@example.com \
  --manual --preferred-challenges dns \
  --manual-auth-hook 'terraform-provider-hover present' \
  --manual-cleanup-hook 'terraform-provider-hover cleanup' \
  --domain example.com --domain '*.example.com' "$@"
