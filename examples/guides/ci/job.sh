# Each job starts with this. Its commands share one session, which ends with the job.
HOVER_SESSION_DIR="$(mktemp -d)"
export HOVER_SESSION_DIR
trap 'terraform-provider-hover logout || true; rm -rf "$HOVER_SESSION_DIR"' EXIT

terraform init -input=false
