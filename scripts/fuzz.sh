#!/bin/sh
# Runs every property test with a random seed, every fuzz target for the time
# given, and so many seeds of the model-based test, from a random one.
# Usage: fuzz.sh TIME SEEDS
set -eu
cd "$(dirname "$0")/.."

properties="$(sh scripts/packages-testing-with.sh pgregory.net/rapid)"
# shellcheck disable=SC2086 # one word for each package
go test -count=1 -short $properties -rapid.seed=0

# go test names a package's targets, and then the package on a line that starts with "ok".
listing="$(go test -short -list '^Fuzz' ./...)"
echo "$listing" | awk '/^Fuzz/ { names[n++] = $1 } /^ok/ { while (n) print $2, names[--n] }' | while read -r package target; do
  echo "==> $target of $package"
  go test "$package" -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 20x
done

echo "==> $2 seeds of the model-based test"
go test ./internal/acceptance -count=1 -timeout 0 -run '^TestModel$' -model.seeds="$2"
