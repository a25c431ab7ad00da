version: 2

updates:
  - package-ecosystem: gomod
    directories: ["/", "/tools", "/tools/actionlint"]
    schedule:
      interval: weekly
    groups:
      # They share types, so one alone may not compile.
      terraform:
        patterns: ["github.com/hashicorp/terraform-plugin-*"]
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: weekly
