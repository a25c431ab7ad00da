version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - lll
    - misspell
    - nilerr
    - unconvert
    - unparam
    - usetesting
  settings:
    # The import directions of docs/architecture.md.
    depguard:
      rules:
        only-provider-knows-terraform:
          files: ["**/internal/**", "!**/internal/provider/**", "!**/internal/acceptance/**"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin-
              desc: only provider imports the framework or tflog
            - pkg: github.com/terraformproviderhover/terraform-provider-hover/internal/provider
              desc: nothing below main imports provider
        only-provider-uses-tfrun:
          files: ["**/internal/**", "!**/internal/provider/**", "!**/internal/tfrun/**"]
          deny:
            - pkg: github.com/terraformproviderhover/terraform-provider-hover/internal/tfrun
              desc: the rules of a Terraform run are for provider alone
        front-ends-are-on-top:
          files: ["**/internal/**", "!**/internal/cli/**", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhover/terraform-provider-hover/internal/cli
              desc: nothing below main imports cli
        below-the-account:
          files: ["**/internal/hover/**", "**/internal/backup/**", "**/internal/domainlock/**", "**/internal/dnsclient/**"]
          deny:
            - pkg: github.com/terraformproviderhover/terraform-provider-hover/internal/account
              desc: account imports these, and not the other way
        pure:
          files: ["**/internal/record/*.go", "**/internal/reconcile/**", "**/internal/lint/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/terraformproviderhover/terraform-provider-hover/internal/record
          deny:
            - pkg: github.com/terraformproviderhover/terraform-provider-hover/internal/
              desc: a pure package imports no package of ours but record
            - pkg: net/http
              desc: a pure package does no I/O
            - pkg: os
              desc: a pure package does no I/O
        zonefile-knows-only-records:
          files: ["**/internal/zonefile/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/terraformproviderhover/terraform-provider-hover/internal/record
          deny:
            - pkg: github.com/terraformproviderhover/terraform-provider-hover/internal/
              desc: zonefile imports no package of ours but record
        the-ways-back-and-drift-are-pure:
          files: ["**/internal/restore/**", "**/internal/undo/**", "**/internal/drift/**", "!$test"]
          list-mode: strict
          allow:
            - cmp
            - errors
            - fmt
            - maps
            - slices
            - time
            - github.com/terraformproviderhover/terraform-provider-hover/internal/journal
            - github.com/terraformproviderhover/terraform-provider-hover/internal/lint
            - github.com/terraformproviderhover/terraform-provider-hover/internal/reconcile
            - github.com/terraformproviderhover/terraform-provider-hover/internal/record
            - github.com/terraformproviderhover/terraform-provider-hover/internal/zonefile
        tables-are-pure:
          files: ["**/internal/recordtable/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: net/http
              desc: a pure package does no I/O
            - pkg: os
              desc: a pure package does no I/O
        sandbox-stands-alone:
          files: ["**/internal/sandbox/*.go", "!$test"]
          deny:
            - pkg: github.com/terraformproviderhover/terraform-provider-hover/internal/
              desc: the sandbox shares no code with the client, so the two cannot agree by accident
    lll:
      line-length: 140
    staticcheck:
      # ST1005 wants lower-case errors, but many of ours are shown to users as they are.
      checks: [all, -ST1000, -ST1005, -ST1020, -ST1021, -ST1022]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
    - goimports
