package release

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionIsThatOfTheEngineThatWasBuilt(t *testing.T) {
	game, other := debug.Module{Path: "example.com/game", Version: "v7.0.0"}, &debug.Module{Path: "example.com/other", Version: "v8.0.0"}
	requiring := func(replacement *debug.Module) debug.BuildInfo {
		return debug.BuildInfo{Main: game, Deps: []*debug.Module{other, {Path: Module, Version: "v1.2.3", Replace: replacement}}}
	}
	for name, c := range map[string]struct {
		info debug.BuildInfo
		want string
	}{
		"installed":            {debug.BuildInfo{Main: debug.Module{Path: Module, Version: "v1.2.3"}}, "v1.2.3"},
		"built without git":    {debug.BuildInfo{Main: debug.Module{Path: Module, Version: "(devel)"}}, ""},
		"required":             {requiring(nil), "v1.2.3"},
		"replaced by a folder": {requiring(&debug.Module{Path: "../sametick", Version: "(devel)"}), ""},
		"replaced by a fork":   {requiring(&debug.Module{Path: "example.com/fork", Version: "v1.2.4"}), "v1.2.4"},
	} {
		if got := versionIn(&c.info); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
