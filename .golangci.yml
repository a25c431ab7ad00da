version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - unconvert
    - unparam
    - usetesting
  settings:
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
