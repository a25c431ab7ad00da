name: Test

on:
  workflow_call:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        pass: [lint, terraform, opentofu, oldest, contrary, release]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v7
        with:
          # The newest patch. go.mod names the oldest, which lacks the fixes since.
          go-version: "1.26.x"
          check-latest: true
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: "~1.11.0"
          terraform_wrapper: false
      - name: Keep the oldest Terraform where scripts/tool.sh looks
        run: install -D "$(command -v terraform)" .tools/terraform-oldest/bin/terraform
      - uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: "~1.15.0"
          terraform_wrapper: false
      - uses: opentofu/setup-opentofu@v2
        with:
          tofu_version: "1.11.5"
          tofu_wrapper: false
      - uses: goreleaser/goreleaser-action@v7
        if: matrix.pass == 'release'
        with:
          install-only: true
      - run: .ci/run ${{ matrix.pass }}
