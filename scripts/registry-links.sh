#!/bin/sh
# Points the links that would break in a registry at the repository instead.
# A registry publishes only index.md and the subfolders of docs/. It serves the
# index with no final slash, so no relative link there works both in it and on GitHub.
# Usage: registry-links.sh DOCS
set -eu
docs="${1:?Give the folder of the generated pages, as in: sh scripts/registry-links.sh docs}"
REPOSITORY="https://$(go list -m)/blob/main"
export REPOSITORY

# Every relative link of the index.
perl -pi -e 's{\]\(\.\./}{]($ENV{REPOSITORY}/}g;
             s{\]\((?!#|\w+:)}{]($ENV{REPOSITORY}/docs/}g' "$docs/index.md"
# Links from a subfolder to a file outside docs/, and to a page directly in it.
perl -pi -e 's{\]\(\.\./\.\./}{]($ENV{REPOSITORY}/}g;
             s{\]\(\.\./(?=[^/)]+\))}{]($ENV{REPOSITORY}/docs/}g' "$docs"/*/*.md
