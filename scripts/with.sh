#!/bin/sh
# Runs a command that needs something of the machine, installing it first where that is possible.
# Where it is not, the command is skipped with a notice; with CI=true that is a failure.
# Usage: with.sh cc|chromium|firefox|jsc|redis|qemu|amd64v3 COMMAND...
set -eu

need=$1
shift

on_path() { command -v "$1" >/dev/null; }

case $need in
cc)
	what="a C compiler" package=gcc
	present() { [ "$(go env GOOS)" = darwin ] || on_path "$(go env CC)"; }
	;;
chromium)
	what="Chromium, on PATH or named by CHROMIUM" package=chromium
	present() { on_path "${CHROMIUM:-chromium}"; }
	;;
firefox)
	what="Firefox, on PATH as firefox-esr or named by FIREFOX" package=firefox-esr
	present() { on_path "${FIREFOX:-firefox-esr}"; }
	;;
jsc)
	what="jsc, the shell of JavaScriptCore, on PATH" package=libjavascriptcoregtk-4.0-bin
	present() { on_path jsc; }
	;;
redis)
	what="redis-server, on PATH" package=redis-server
	present() { on_path redis-server; }
	;;
qemu)
	what=qemu-aarch64-static package=qemu-user-static
	present() { on_path qemu-aarch64-static; }
	;;
amd64v3)
	what="an x86-64 processor with AVX2 and FMA" package=
	present() { { cat /proc/cpuinfo || sysctl -n machdep.cpu.leaf7_features; } 2>/dev/null | grep -qiw avx2; }
	;;
*)
	echo "with.sh: unknown need \"$need\"; choose from cc, chromium, firefox, jsc, redis, qemu, amd64v3" >&2
	exit 2
	;;
esac

if ! present && [ -n "$package" ] && [ "$(id -u)" -eq 0 ] && on_path apt-get; then
	{ apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$package"; } ||
		echo "Could not install $package." >&2
fi

if present; then
	exec "$@"
fi

outcome=SKIPPED status=0
if [ "${CI:-}" = true ]; then
	outcome=FAILED status=1
fi
echo "$outcome: $*" >&2
echo "  It needs $what.${package:+ On Debian: sudo apt-get install $package}" >&2
exit $status
