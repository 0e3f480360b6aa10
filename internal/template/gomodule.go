package template

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/sametick/sametick/internal/release"
)

const (
	engine    = release.Module
	goVersion = "1.26.0"
)

// GoGame is what a Go example's package has, by the names that examples share.
type GoGame struct {
	// NewBot and Prediction say whether it has functions of those names.
	NewBot, Prediction bool
	// Engine, if set, is a clone of the engine, which takes the place of the published module.
	Engine string
}

var (
	moduleLine = regexp.MustCompile(`(?m)^module\s+` + regexp.QuoteMeta(engine) + `\s*$`)
	tag        = regexp.MustCompile(`^v\d+\.\d+\.\d+$`)
)

func modulePath(name string) string { return "example.com/" + name }

func (p Project) addGoModule(spec Spec) error {
	head := "module " + modulePath(spec.Name) + "\n"
	if spec.Go.Engine == "" {
		p["go.mod"] = fmt.Appendf(nil, "%s\ngo %s\n", head, goVersion)
		// A version that cannot be fetched would stop go get too. With none, go mod tidy takes the newest.
		if version := release.ModuleVersion(); tag.MatchString(version) {
			p["go.mod"] = fmt.Appendf(p["go.mod"], "\nrequire %s %s\n", engine, version)
		}
		return nil
	}
	clone, err := filepath.Abs(spec.Go.Engine)
	if err != nil {
		return err
	}
	// With the engine's own requirements and sums, the project builds before any go mod tidy.
	theirs, _ := os.ReadFile(filepath.Join(clone, "go.mod"))
	if p["go.sum"], err = os.ReadFile(filepath.Join(clone, "go.sum")); err != nil || !moduleLine.Match(theirs) {
		return fmt.Errorf("%s is not a clone of Sametick; it must have the go.mod and go.sum of %s", spec.Go.Engine, engine)
	}
	p["go.mod"] = fmt.Appendf(moduleLine.ReplaceAllLiteral(theirs, []byte(head)), "\nrequire %[1]s v0.0.0\n\nreplace %[1]s => %[2]q\n", engine, clone)
	return nil
}
