#!/bin/sh
# Prints the path of a tool, and installs it into .tools if the machine lacks it.
# Usage: tool.sh cli|terraform|terraform-oldest|tofu|goreleaser|shellcheck
# "cli" is either CLI, "terraform" is Terraform 1.15 or later, and
# "terraform-oldest" is 1.11, the oldest that the manual claims.
set -eu

tools="$(cd "$(dirname "$0")/.." && pwd)/.tools"
tofu_module=github.com/opentofu/opentofu@v1.10.10
conda="$(command -v micromamba || command -v mamba || command -v conda || true)"

installed() {
  program="$tools/$1/bin/${1%-oldest}"
  [ -x "$program" ] && echo "$program"
}

from_conda() {
  [ -n "$conda" ] || return 1
  echo "Installing $2 from conda-forge into .tools" >&2
  "$conda" create -y -q -p "$tools/$1" -c conda-forge "$2" >&2 && installed "$1"
}

# This way needs nothing but Go. Its go.mod has replacements, which rule out "go install".
tofu_from_source() {
  echo "Building $tofu_module into .tools, which takes some minutes" >&2
  (cd / && go mod download "$tofu_module") >&2 &&
    go build -C "$(go env GOMODCACHE)/$tofu_module" -o "$tools/tofu/bin/tofu" \
      -ldflags '-X github.com/opentofu/opentofu/version.dev=no' ./cmd/tofu >&2 && installed tofu
}

# Takes a pattern for the minor version.
terraform_on_path() {
  CHECKPOINT_DISABLE=1 terraform version 2>/dev/null | grep -Eq "^Terraform v1\.($1)\." && command -v terraform
}

find_tool() {
  case "$1" in
  cli)
    if [ -n "${TF_ACC_TERRAFORM_PATH:-}" ]; then
      command -v "$TF_ACC_TERRAFORM_PATH"
    else
      command -v terraform || command -v tofu || installed terraform || find_tool tofu
    fi
    ;;
  terraform) terraform_on_path '1[5-9]|[2-9][0-9]' || installed terraform || from_conda terraform terraform=1.15 ;;
  terraform-oldest) terraform_on_path 11 || installed terraform-oldest || from_conda terraform-oldest terraform=1.11 ;;
  tofu) command -v tofu || installed tofu || from_conda tofu opentofu=1.11 || tofu_from_source ;;
  goreleaser | shellcheck) command -v "$1" || installed "$1" || from_conda "$1" "$1" ;;
  *) return 1 ;;
  esac
}

find_tool "$1" || {
  echo "Could not find or install $1. Put it on PATH, or install micromamba." >&2
  exit 1
}
