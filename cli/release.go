package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/sametick/sametick/internal/release"
)

type versionCommand struct{}

type versionLine struct {
	Event    string `json:"event"`
	Sametick string `json:"sametick"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// Run names the engine's version, which is not a game's own.
func (*versionCommand) Run(p *program) error {
	version := cmp.Or(strings.TrimPrefix(release.Version(), "v"), "devel")
	line := versionLine{"version", version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	return p.result(line, fmt.Sprintf("Sametick %s (%s, %s)", line.Sametick, line.Go, line.Platform))
}
