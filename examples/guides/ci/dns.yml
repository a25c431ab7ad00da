# Copy this to .github/workflows, and the scripts beside it to ci.
name: DNS

on:
  pull_request:
    branches: [main]
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      job:
        description: The job to start
        type: choice
        options: [nightly, merge, undo]
      overwrite_drift:
        description: "For merge: the domains whose outside changes may be overwritten, such as example.com,example.org"
        type: string
      merge_id:
        description: "For undo: the ids in the merges' summaries, separated by spaces"
        type: string

env:
  # The release's zip for the runner, and its checksum from the release's SHA256SUMS.
  PROVIDER_URL: https://github.com/terraformproviderhover/terraform-provider-hover/releases/download/v0.5.0/terraform-provider-hover_0.5.0_linux_amd64.zip
  PROVIDER_SHA256: fill-this-in
  HOVER_BACKUP_DIR: ${{ github.workspace }}/history
  HOVER_LINT_IGNORE: "" # The findings to allow, such as mail-stops:example.com,spf-open:example.org
  TF_CLI_ARGS: -no-color

permissions: {}

defaults:
  run:
    shell: bash # Naming it turns on pipefail.

jobs:
  pull-request:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # To tell which artifacts come from main.
          persist-credentials: false
      - &install-terraform
        uses: hashicorp/setup-terraform@v4
        with:
          terraform_version: "~1.15.0"
          terraform_wrapper: false # The wrapper hides a plan's exit status 2.
      - &install-provider
        name: Install the provider
        run: |
          sh ci/install.sh "$RUNNER_TEMP/hover"
          echo "$RUNNER_TEMP/hover/bin" >>"$GITHUB_PATH"
          echo "TF_CLI_CONFIG_FILE=$RUNNER_TEMP/hover/cli.tfrc" >>"$GITHUB_ENV"
          echo "HOVER_SESSION_DIR=$RUNNER_TEMP/hover/sessions" >>"$GITHUB_ENV"
      - name: Download the newest copy
        run: sh ci/github-download.sh copy copy
        env: &github
          GH_TOKEN: ${{ github.token }}
      - name: Plan against the copy
        run: sh ci/plan.sh 2>&1 | tee plan.txt
        # Add an env here, with credentials that can read your state but cannot write it.
      - name: Show the plan
        if: ${{ !cancelled() && hashFiles('plan.txt') != '' }}
        run: sed 's/^/    /' plan.txt >>"$GITHUB_STEP_SUMMARY"

  merge:
    if: github.event_name == 'push' || inputs.job == 'merge'
    runs-on: ubuntu-latest
    environment: hover
    concurrency: &one-at-a-time
      group: dns
      queue: max # actionlint does not know this key yet. Run it with: -ignore 'unexpected key "queue"'
    permissions:
      actions: read
      contents: write # To delete the branch dns-paused.
    env:
      HOVER_RUN_LABEL: ${{ github.run_id }}-${{ github.run_attempt }}
      # A rerun is not by hand: it must not end a pause, or overwrite newer drift.
      BY_HAND: ${{ github.event_name == 'workflow_dispatch' && github.run_attempt == '1' }}
      OVERWRITE_DRIFT: ${{ inputs.overwrite_drift }}
    steps:
      - &check-out-main
        uses: actions/checkout@v7
        with:
          ref: refs/heads/main # Its tip, so that a rerun cannot apply old code.
          fetch-depth: 0
      - &stop-unless-private
        name: Check that the repository is private
        run: sh ci/github-private.sh
        env: *github
      - *install-terraform
      - *install-provider
      - &download-history
        name: Download the history
        id: history
        run: sh ci/github-history.sh "${MERGE_IDS:-}"
        env: *github
      - name: Show this merge's id
        run: |
          echo "This applies commit $(git rev-parse HEAD). To undo it, start the undo job with the id $HOVER_RUN_LABEL." |
            tee -a "$GITHUB_STEP_SUMMARY"
      - name: Plan and apply
        run: exec sh ci/merge.sh # With exec, Terraform hears when the job is cancelled.
        env: &credentials
          HOVER_USERNAME: ${{ secrets.HOVER_USERNAME }}
          HOVER_PASSWORD: ${{ secrets.HOVER_PASSWORD }}
          HOVER_TOTP_SECRET: ${{ secrets.HOVER_TOTP_SECRET }}
          # HOVER_SESSION_COOKIE: ${{ secrets.HOVER_SESSION_COOKIE }}
          # Add the credentials that can write your state here. For a second account, also add:
          # OTHER_ACCOUNTS: shop
          # TF_VAR_shop_username: ${{ secrets.SHOP_USERNAME }}
          # TF_VAR_shop_password: ${{ secrets.SHOP_PASSWORD }}
          # TF_VAR_shop_totp_secret: ${{ secrets.SHOP_TOTP_SECRET }}
          # TF_VAR_shop_session_cookie: ${{ secrets.SHOP_SESSION_COOKIE }}
      - name: Note that the merge succeeded
        run: echo "applied $HOVER_RUN_LABEL" >>"$HOVER_BACKUP_DIR/merges"
      # The steps below also run after a failure, but only if the job got as far as the history.
      - &upload-history
        name: Upload the history
        if: always() && steps.history.outcome == 'success'
        uses: actions/upload-artifact@v7
        with:
          name: dns-history
          path: history
          if-no-files-found: ignore
          overwrite: true
      - name: Let merges run again
        if: env.BY_HAND == 'true'
        run: sh ci/pause.sh end
      - &save-copy
        name: Save a new copy
        id: copy
        if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        run: sh ci/copy.sh
        env: *credentials
      - &upload-copy
        name: Upload the copy
        if: ${{ !cancelled() && steps.copy.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: copy
          path: copy
          overwrite: true
      - &sign-out
        name: Sign out
        if: always() && env.HOVER_SESSION_DIR != ''
        run: terraform-provider-hover logout --all

  nightly:
    if: github.event_name == 'schedule' || inputs.job == 'nightly'
    runs-on: ubuntu-latest
    environment: hover
    concurrency: *one-at-a-time
    permissions:
      actions: read
      contents: read
    steps:
      - *check-out-main
      - *stop-unless-private
      - *install-terraform
      - *install-provider
      - *download-history
      - name: Look for drift and check the domains
        run: sh ci/nightly.sh
        env: *credentials
      - *upload-history # So that it does not expire while there are no merges.
      - *save-copy
      - *upload-copy
      - *sign-out

  undo:
    if: inputs.job == 'undo'
    runs-on: ubuntu-latest
    environment: hover
    concurrency: *one-at-a-time
    permissions:
      actions: read
      contents: write # To create the branch dns-paused.
    env:
      MERGE_IDS: ${{ inputs.merge_id }}
    steps:
      - *check-out-main
      - *stop-unless-private
      - *install-provider
      - *download-history
      - name: Pause merges and undo
        run: exec sh ci/undo.sh "$MERGE_IDS"
        env: *credentials
      - *upload-history
      - *save-copy
      - *upload-copy
      - *sign-out
