#!/bin/sh
# Fails if any of our Go files is not formatted. With -w, formats them.
set -eu

unformatted=$(find . \( -name node_modules -o -name '.?*' \) -prune -o -name '*.go' -exec gofmt -l "$@" {} +)
if [ -n "$unformatted" ] && [ $# -eq 0 ]; then
	printf 'These files are not formatted; run "make format":\n%s\n' "$unformatted" >&2
	exit 1
fi
