# shellcheck shell=sh
# The other scripts read this. The first account is the one in the HOVER_ variables.
# OTHER_ACCOUNTS names any more, such as "shop" for the one in the TF_VAR_shop_ variables.
# shellcheck disable=SC2034
accounts="default ${OTHER_ACCOUNTS:-}"

# Without its username, an alias would use the first account.
for account in ${OTHER_ACCOUNTS:-}; do
  if [ -z "$(printenv "TF_VAR_${account}_username")" ]; then
    echo "OTHER_ACCOUNTS names $account, so set TF_VAR_${account}_username and its other credentials." >&2
    exit 1
  fi
done

# Usage: hover ACCOUNT COMMAND...
hover() (exec_hover "$@")

# The same, but the command takes this shell's place, so that it gets the shell's signals.
exec_hover() {
  if [ "$1" != default ]; then
    unset HOVER_PASSWORD_FILE HOVER_TOTP_SECRET_FILE HOVER_SESSION_COOKIE_FILE
    HOVER_USERNAME="$(printenv "TF_VAR_$1_username")"
    HOVER_PASSWORD="$(printenv "TF_VAR_$1_password" || true)"
    HOVER_TOTP_SECRET="$(printenv "TF_VAR_$1_totp_secret" || true)"
    HOVER_SESSION_COOKIE="$(printenv "TF_VAR_$1_session_cookie" || true)"
    export HOVER_USERNAME HOVER_PASSWORD HOVER_TOTP_SECRET HOVER_SESSION_COOKIE
  fi
  echo "Running $2 in the $1 account."
  shift
  exec terraform-provider-hover "$@"
}
