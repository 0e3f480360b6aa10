#!/bin/sh
# Runs every Go fuzz target in turn, since `go test` fuzzes one at a time.
# Usage: fuzz.sh DURATION
set -eu

listing=$(go test -list '^Fuzz' ./...) || { echo "$listing" >&2; exit 1; }
# Each package's targets come before its "ok" line.
echo "$listing" |
	awk '/^Fuzz/ { names[n++] = $1 } /^ok/ { for (i = 0; i < n; i++) print $2, names[i]; n = 0 }' |
	while read -r package target; do
		echo "$package $target"
		go test -run '^$' -fuzz "^$target\$" -fuzztime "$1" "$package"
	done
