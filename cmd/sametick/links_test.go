package main

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAGoGamesMainLinksNoJavaScriptEngine(t *testing.T) {
	for pkg, want := range map[string]bool{"../../cli": false, "../../examples": false, ".": true} {
		imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", pkg).Output()
		if got := strings.Contains(string(imports), "quickjs"); err != nil || got != want {
			t.Errorf("%s links QuickJS: %v, %v; want %v", pkg, got, err, want)
		}
	}
}

func TestTheLibrariesLinkQUICOnlyWhenAsked(t *testing.T) {
	for pkg, want := range map[string]bool{
		"../../server": false, "../../client": false, "../../roomtest": false,
		"../../server/webtransport": true, "../../client/webtransport": true,
	} {
		imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", pkg).Output()
		if got := strings.Contains(string(imports), "quic-go"); err != nil || got != want {
			t.Errorf("%s links QUIC: %v, %v; want %v", pkg, got, err, want)
		}
	}
}

func TestAGoGamesMainLinksNoRedis(t *testing.T) {
	for pkg, want := range map[string]bool{"../../cli": false, "../../examples": false, ".": true} {
		imports, err := exec.CommandContext(t.Context(), "go", "list", "-deps", pkg).Output()
		if got := strings.Contains(string(imports), "go-redis"); err != nil || got != want {
			t.Errorf("%s links Redis: %v, %v; want %v", pkg, got, err, want)
		}
	}
}
